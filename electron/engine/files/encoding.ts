// Bytes as editors really save them, to text with LF line ends.
import { MAX_FILE_BYTES } from '@shared/bounds'
import { countNewlines, normalizeSource } from '@shared/text'
import iconv from 'iconv-lite'
import { FileError } from './document'

/** What an edited file keeps of how it was saved. Its encoding becomes UTF-8. */
export interface TextStyle {
  hasBom: boolean
  lineEnd: '\n' | '\r\n'
}

export const PLAIN_STYLE: TextStyle = { hasBom: false, lineEnd: '\n' }
const CODING_LINE = /^((?:[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t]*#[^\r\n]*?coding[:=][ \t]*)([-\w.]+)/

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new FileError(`the file is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB`)
}

export function decodeText(bytes: Buffer): { text: string; style: TextStyle } {
  refuseIfTooLarge(bytes.length)
  const hasBom = bytes.subarray(0, 3).equals(Buffer.from('\uFEFF'))
  const raw = decode(bytes, hasBom ? 'utf-8' : (wideEncoding(bytes) ?? declaredEncoding(bytes)))
  if (raw.includes('\0')) throw new FileError('this is a binary file, not a session: it holds NUL bytes')
  return { text: normalizeSource(raw), style: { hasBom, lineEnd: raw.includes('\r\n') ? '\r\n' : '\n' } }
}

export function encodeText(text: string, { hasBom, lineEnd }: TextStyle): Buffer {
  const declared = text.replace(CODING_LINE, (line, start: string, name: string) =>
    /^utf-?8/i.test(name) ? line : `${start}utf-8`,
  )
  return Buffer.from((hasBom ? '\uFEFF' : '') + (lineEnd === '\n' ? declared : declared.replaceAll('\n', lineEnd)))
}

function wideEncoding(bytes: Buffer): string | null {
  const start = bytes.subarray(0, 4).toString('hex')
  if (start === 'fffe0000' || start === '0000feff') return 'utf-32'
  if (/^(fffe|([2-7].|0[9ad])00[0-7].00)/.test(start)) return 'utf-16le'
  return /^(feff|00([2-7].|0[9ad])00[0-7].)/.test(start) ? 'utf-16be' : null
}

function declaredEncoding(bytes: Buffer): string {
  const name = CODING_LINE.exec(bytes.toString('latin1', 0, 2_000))?.[2]
  if (!name || /^utf[-_]?8/i.test(name)) return 'utf-8'
  if (!iconv.encodingExists(name)) throw new FileError(`the coding line names an unknown encoding, "${name}"`, 1)
  return name
}

function decode(bytes: Buffer, encoding: string): string {
  if (encoding !== 'utf-8') return iconv.decode(bytes, encoding)
  const text = bytes.toString('utf8')
  if (text.includes('\0') || !text.includes('\uFFFD') || Buffer.from(text).equals(bytes)) return text
  throw new FileError(
    'this is not UTF-8 text. Save it as UTF-8, or name its encoding in a first line such as "# coding: cp1252"',
    countNewlines(text.slice(0, text.indexOf('\uFFFD'))) + 1,
  )
}
