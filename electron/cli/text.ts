// Text for people.
import type { Finding } from '@shared/findings'
import { indent } from '@shared/text'

/** A terminal would act on control characters, so there they are shown. A pipe gets the text as it is. */
export function write(stream: NodeJS.WriteStream, text: string): void {
  const show = (char: string) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`
  stream.write(stream.isTTY ? text.replace(/[^\P{Cc}\t\n]/gu, show) : text)
}

export const say = (line: string) => write(process.stdout, `${line}\n`)
export const warn = (line: string) => write(process.stderr, `${line}\n`)

export function findingText(place: string, { severity, code, message, help, fix }: Finding): string {
  const extras = [help, fix && `Fix: ${fix.title}`].filter(Boolean).join('\n')
  return `${place}: ${severity}[${code}] ${message}${extras ? `\n${indent(extras, '  ')}` : ''}`
}
