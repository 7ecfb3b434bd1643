// A file inside a session file. Text stays readable, as comment lines; any other bytes are held as base64.

import { isUtf8 } from 'node:buffer'
import { MAX_SESSION_FILES, MAX_SESSION_FILES_BYTES } from '@shared/bounds'
import { namesOf, pathProblem, type SessionFile } from '@shared/files'
import { formatCount } from '@shared/text'
import { weakMemo } from '../memo'
import { FileError } from './document'
import { type FileForm, isMarker, type Marker, PLAIN_MARKER, writeMarker } from './markers'
import { readJsonString, UNWRITABLE } from './records'

const BASE64_LINE = /.{1,116}/g

/** @param firstLine the first one's number in the session file */
export function readFileCell(path: string, form: FileForm, lines: string[], firstLine: number): SessionFile {
  const code = lines.findIndex((line) => line.trim() && !line.startsWith('#'))
  if (code >= 0)
    throw new FileError(`each line of ${path} must start with "# "; code needs "# %%" above it`, firstLine + code)
  if (path.endsWith('/') && lines.length > 0) throw new FileError(`${path} is a folder, and has no text`, firstLine)
  const plain = lines
    .map((line) => line.replace(/^# ?/, ''))
    .map((line, at) => (form.isQuoted ? readJsonString(line, firstLine + at) : line))
  if (form.isBase64) {
    const damaged = plain.findIndex((line) => !/^[A-Za-z\d+/=\s]*$/.test(line))
    if (damaged >= 0) throw new FileError(`this line of ${path} is not base64`, firstLine + damaged)
    return { path, bytes: Buffer.from(plain.join(''), 'base64') }
  }
  const lineEnd = form.isCrlf ? '\r\n' : '\n'
  return { path, bytes: Buffer.from(plain.join(lineEnd) + (form.isUnended || lines.length === 0 ? '' : lineEnd)) }
}

export const fileCellText = weakMemo(({ path, bytes }: SessionFile): string => {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const text = isUtf8(buffer) ? buffer.toString() : null
  const isCrlf = Boolean(text?.includes('\r\n') && !/(?<!\r)\n/.test(text))
  const plain = isCrlf ? text?.replaceAll('\r\n', '\n') : text
  const isText = typeof plain === 'string' && !UNWRITABLE.test(plain)
  const isQuoted = isText && /[^\S\n]$/m.test(plain)
  const textLines = () =>
    (plain ? plain.replace(/\n$/, '').split('\n') : []).map((line) => (isQuoted ? JSON.stringify(line) : line))
  const lines = (isText ? textLines() : (buffer.toString('base64').match(BASE64_LINE) ?? [])).map((line) =>
    line ? `# ${line}` : '#',
  )
  const form: FileForm = isText
    ? { isCrlf, isQuoted, isUnended: plain !== '' && !plain.endsWith('\n') }
    : { isBase64: true }
  const marker: Marker = {
    ...PLAIN_MARKER,
    kind: 'file',
    path,
    form,
    lines: lines.some(isMarker) ? lines.length : null,
  }
  return [writeMarker(marker), ...lines].join('\n')
})

const writtenBytes = weakMemo((file: SessionFile) =>
  file.bytes.length > MAX_SESSION_FILES_BYTES ? file.bytes.length : Buffer.byteLength(fileCellText(file)),
)

/** The first file that the session cannot hold beside those before it, and why. */
export function findBadFile(files: readonly SessionFile[]): { file: SessionFile; problem: string } | null {
  const isFolderAt = new Map<string, boolean>()
  for (const file of files) {
    const names = namesOf(file.path)
    let problem = pathProblem(file.path) ?? (names.length === 0 ? 'it needs a name' : null)
    for (const depth of names.keys()) {
      const path = `/${names.slice(0, depth + 1).join('/')}`
      const isFolder = depth < names.length - 1 || file.path.endsWith('/')
      const known = isFolderAt.get(path)
      if (known === false || (known && !isFolder)) problem ??= `there is already a ${known ? 'folder' : 'file'} ${path}`
      isFolderAt.set(path, isFolder)
    }
    if (problem) return { file, problem }
  }
  return null
}

/** Why the session file has no room for these files, if it has none. */
export function sizeProblem(files: readonly SessionFile[]): string | null {
  const remedy = 'Mount the folder instead: it is read from the disk'
  if (files.length > MAX_SESSION_FILES)
    return `a session holds at most ${formatCount(MAX_SESSION_FILES)} files. ${remedy}`
  const isTooLarge = files.reduce((sum, file) => sum + writtenBytes(file), 0) > MAX_SESSION_FILES_BYTES
  return isTooLarge ? `a session holds at most ${MAX_SESSION_FILES_BYTES / 1e6} MB of files. ${remedy}` : null
}
