// The exceptions that the official client gives for a file call, word for word.
import { reprString } from '../../monty/repr'

/** An exception for the snippet. */
export class OsError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message)
  }
}

const ERRORS = {
  missing: ['FileNotFoundError', '[Errno 2] No such file or directory'],
  denied: ['PermissionError', '[Errno 13] Permission denied'],
  exists: ['FileExistsError', '[Errno 17] File exists'],
  otherMount: ['OSError', '[Errno 18] Invalid cross-device link'],
  notFolder: ['NotADirectoryError', '[Errno 20] Not a directory'],
  isFolder: ['IsADirectoryError', '[Errno 21] Is a directory'],
  intoItself: ['OSError', 'Invalid argument (os error 22)'],
  intoItselfInOverlay: ['OSError', 'Invalid argument'],
  readOnly: ['PermissionError', '[Errno 30] Read-only file system'],
  tooLong: ['OSError', '[Errno 36] File name too long'],
  notEmpty: ['OSError', '[Errno 39] Directory not empty'],
  linkLoop: ['OSError', 'Too many levels of symbolic links (os error 40)'],
} as const

export function osError(kind: keyof typeof ERRORS, ...paths: string[]): OsError {
  const [type, text] = ERRORS[kind]
  return new OsError(type, `${text}: ${paths.map(reprString).join(' -> ')}`)
}

/** @param bytes not UTF-8 */
export function decodeError(bytes: Buffer): OsError {
  const text = bytes.toString()
  let start = 0
  // The text before a replacement character tells its offset. The file may also hold such a character itself.
  for (let from = 0, at = text.indexOf('\uFFFD'); at >= 0; from = at, at = text.indexOf('\uFFFD', at + 1)) {
    start += Buffer.byteLength(text.slice(from, at))
    if (bytes.toString('hex', start, start + 3) !== 'efbfbd') break
  }
  const isOneFault = (length: number) => bytes.toString('utf8', start, start + length) === '\uFFFD'
  const end = Math.min(start + ([3, 2].find(isOneFault) ?? 1), bytes.length)
  const first = bytes[start] ?? 0
  const cannotStart = first < 0xc2 || first > 0xf4
  const reason = cannotStart
    ? 'invalid start byte'
    : end === bytes.length
      ? 'unexpected end of data'
      : 'invalid continuation byte'
  const what =
    end - start > 1 ? `bytes in position ${start}-${end - 1}` : `byte 0x${first.toString(16)} in position ${start}`
  return new OsError('UnicodeDecodeError', `'utf-8' codec can't decode ${what}: ${reason}`)
}
