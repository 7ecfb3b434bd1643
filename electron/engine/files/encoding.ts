// Bytes to text with LF line ends, and back: UTF-8, UTF-16 with a BOM, or the encoding that a `coding:` line names.
import { isUtf8 } from 'node:buffer'
import { countNewlines, normalizeSource } from '@shared/text'
import iconv from 'iconv-lite'
import { FileError } from './document'

/** What an edited file keeps of how it was saved. Its encoding becomes UTF-8. */
export interface TextStyle {
  hasBom: boolean
  lineEnd: '\n' | '\r\n'
}

export const PLAIN_STYLE: TextStyle = { hasBom: false, lineEnd: '\n' }
/** PEP 263's comment in one of the first two lines. A cell's marker is not one, and nor is anything below a marker. */
const CODING_LINE =
  /^((?:[ \t]*(?:#(?![ \t]*%%)[^\r\n]*)?(?:\r\n?|\n))??[ \t]*#(?![ \t]*%%)[^\r\n]*?coding[:=][ \t]*)([-\w.]+)/
const BOMS: Record<string, string> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' }
const UTF_8 = /^utf[-_]?8/i
/** iconv-lite takes these for encodings too. */
const NOT_FOR_TEXT = /^(base64|hex|binary)$/i

export function decodeText(bytes: Buffer): { text: string; style: TextStyle } {
  const bom = BOMS[bytes.toString('hex', 0, 2)]
  const named = bom ?? CODING_LINE.exec(bytes.toString('latin1', 0, 2_000))?.[2] ?? 'utf-8'
  const encoding = UTF_8.test(named) ? 'utf-8' : named
  if (!iconv.encodingExists(encoding) || NOT_FOR_TEXT.test(encoding))
    throw new FileError(`the coding line names "${named}", which is not a text encoding`, 1)
  const raw = iconv.decode(bytes, encoding)
  if (raw.includes('\0'))
    throw new FileError('it holds NUL bytes, so it is binary, or UTF-16 with no BOM. Save it as UTF-8')
  if (encoding === 'utf-8' && !isUtf8(bytes)) {
    throw new FileError(
      'this is not UTF-8 text. Save it as UTF-8, or name its encoding in a first line such as "# coding: cp1252"',
      countNewlines(raw.slice(0, raw.indexOf('\uFFFD'))) + 1,
    )
  }
  const style: TextStyle = { hasBom: bom === 'utf-8', lineEnd: raw.includes('\r\n') ? '\r\n' : '\n' }
  return { text: normalizeSource(raw), style }
}

export function encodeText(text: string, { hasBom, lineEnd }: TextStyle): Buffer {
  const declared = text.replace(CODING_LINE, (line, start: string, name: string) =>
    UTF_8.test(name) ? line : `${start}utf-8`,
  )
  return Buffer.from((hasBom ? '\uFEFF' : '') + (lineEnd === '\n' ? declared : declared.replaceAll('\n', lineEnd)))
}
