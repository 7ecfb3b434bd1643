// Text for people.
import { writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Finding } from '@shared/findings'
import { clip, indent } from '@shared/text'
import { reasonOf } from '../engine/api'
import { EXIT } from './exit'

const IS_REDIRECTED_TO_FILE = !(process.stdout instanceof Socket)

/** A terminal would act on control characters, so there they are shown. A pipe gets the text as it is. */
export function write(stream: NodeJS.WriteStream, text: string, { keepsColours = false } = {}): void {
  const show = (char: string) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`
  if (stream.isTTY && !keepsColours) stream.write(text.replace(/[^\P{Cc}\t\n]/gu, show))
  else if (stream === process.stdout && IS_REDIRECTED_TO_FILE) writeToFile(text)
  else stream.write(text)
}

/** Node's own stream ignores a short write, so a full disk would give a cut file and exit status 0. */
function writeToFile(text: string): void {
  try {
    writeFileSync(process.stdout.fd, text)
  } catch (error) {
    warn(`error: the output cannot be written: ${reasonOf(error)}`)
    process.exit(EXIT.badUsage)
  }
}

export const say = (line: string) => write(process.stdout, `${line}\n`)
export const warn = (line: string) => write(process.stderr, `${line}\n`)

export function findingText(place: string, { severity, code, message, cause, help, fix }: Finding): string {
  const extras = [cause, help, fix && `Fix: ${fix.title}`].filter(Boolean).join('\n')
  return `${place}: ${severity}[${code}] ${message}${extras ? `\n${indent(extras, '  ')}` : ''}`
}

/** One line at a terminal, which the next replaces. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${clip(text, (process.stderr.columns || 80) - 1)}`)
}
