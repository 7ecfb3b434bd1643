// Session files on disk.
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { MAX_ANSWER_CHARS, MAX_FILE_BYTES, MAX_OUTPUT_CHARS } from '@shared/bounds'
import type { Recorded } from '@shared/results'
import { counted, messageOf } from '@shared/text'
import { amendSession } from './amend-session'
import { FileError, holdsRealAnswers, type LocatedDocument, type SessionDocument } from './document'
import { decodeText, encodeText, PLAIN_STYLE, type TextStyle } from './encoding'
import { looksLikeNotebook, readNotebook } from './notebook'
import { readSession } from './read-session'
import { cutAnswers, cutResult } from './recorded-results'
import { type Privacy, replaceFile } from './replace-file'
import { writeSession } from './write-session'

export interface OpenedFile {
  document: LocatedDocument
  bytes: Buffer
  style: TextStyle
  isNotebook: boolean
}

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of the path is not a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is full',
  EFBIG: 'the system allows no file that large',
}
const FILE_LIMIT = `${MAX_FILE_BYTES / 1e6} MB`
const MIN_KEPT_RESULT_CHARS = 64

export function reasonOf(error: unknown): string {
  return (error instanceof Error && 'code' in error && REASONS[String(error.code)]) || messageOf(error)
}

/** `-` is standard input. */
export async function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  const refuseIfTooLarge = (bytes: number) => {
    if (bytes > maxBytes) throw new FileError(`the file is larger than the limit of ${maxBytes / 1e6} MB`)
  }
  try {
    if (path !== '-') refuseIfTooLarge((await stat(path)).size)
    const chunks: Buffer[] = []
    let size = 0
    // A pipe or a device has no size to ask for.
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length
      refuseIfTooLarge(size)
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  } catch (error) {
    throw error instanceof FileError ? error : new FileError(`cannot be read: ${reasonOf(error)}`)
  }
}

export async function readText(path: string, maxBytes?: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes)).text
}

export function isJsonFile(path: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(path)
}

export async function openSessionFile(path: string): Promise<OpenedFile> {
  const bytes = await readBytes(path)
  const { text, style } = decodeText(bytes)
  const isNotebook = looksLikeNotebook(path, text)
  if (isJsonFile(path) && !isNotebook)
    throw new FileError('this is JSON, and no session. `import` makes a session of a trace or a message history')
  return { document: isNotebook ? readNotebook(text) : readSession(text), bytes, style, isNotebook }
}

/** The bytes to save: the very ones that were opened, if nothing has changed since. */
export function bytesOf(document: SessionDocument, opened: OpenedFile | null): Buffer {
  const text = writeSession(document)
  if (!opened || opened.isNotebook) return encodeText(text, opened?.style ?? PLAIN_STYLE)
  const before = writeSession(opened.document)
  if (text === before) return opened.bytes
  const original = decodeText(opened.bytes).text
  const isHandwritten = original !== before
  return encodeText((isHandwritten && amendSession(original, document)) || text, opened.style)
}

/**
 * Whether it holds what `saved` does. Running an older file's snippets gives them calls and checksums that the file
 * never recorded, which is no change.
 */
export function isUnchanged(document: SessionDocument, saved: SessionDocument): boolean {
  // Most changes show here, with no need to write a long session out twice.
  if (document.cells.length !== saved.cells.length) return false
  const cells = document.cells.map((cell, at) => {
    const [now, before] = [cell.recorded, saved.cells[at]?.recorded]
    if (!now || !before || (before.calls && !now.checksums)) return cell
    const calls = before.calls || holdsRealAnswers(document) ? now.calls : undefined
    return { ...cell, recorded: { ...now, calls, checksums: before.checksums && now.checksums } }
  })
  return writeSession({ ...document, cells }) === writeSession(saved)
}

/** Resolves once the bytes are on the disk. If it fails, the old file is whole. */
export async function writeBytes(path: string, bytes: Buffer | string, privacy: Privacy = 'as usual'): Promise<void> {
  try {
    await replaceFile(path, bytes, privacy)
  } catch (error) {
    throw new FileError(`cannot be written: ${reasonOf(error)}`)
  }
}

/**
 * The code is always saved. Until the file is small enough to open again, results are cut, the longest first, and after
 * them the answers to calls, which cannot always be had again.
 */
export async function saveSessionFile(
  path: string,
  document: SessionDocument,
  opened: OpenedFile | null,
): Promise<{ bytes: Buffer; written: SessionDocument; warning: string | null }> {
  let { cells } = document
  let bytes = bytesOf(document, opened)
  const shrink = (cut: (recorded: Recorded, maxChars: number) => Recorded, longest: number) => {
    const whole = cells
    for (let kept = longest; bytes.length > MAX_FILE_BYTES && kept >= MIN_KEPT_RESULT_CHARS; ) {
      kept = Math.floor(kept * Math.min(MAX_FILE_BYTES / bytes.length, 0.5))
      cells = whole.map((cell) => ({ ...cell, recorded: cell.recorded && cut(cell.recorded, kept + 1) }))
      bytes = bytesOf({ ...document, cells }, opened)
    }
  }
  shrink(cutResult, MAX_OUTPUT_CHARS)
  shrink(cutAnswers, MAX_ANSWER_CHARS)
  await writeBytes(path, bytes, holdsRealAnswers(document) || document.settings.env ? 'private if new' : 'as usual')
  const written = { ...document, cells }
  if (bytes.length > MAX_FILE_BYTES) {
    const warning = `It is saved, but its code alone is over ${FILE_LIMIT}. Split it before you open it again.`
    return { bytes, written, warning }
  }
  const cut = cells.filter(({ recorded }, at) => recorded !== document.cells[at]?.recorded).length
  const warning = `To keep the file under ${FILE_LIMIT}, only the start of ${counted(cut, 'result')} is saved.`
  return { bytes, written, warning: cut > 0 ? warning : null }
}
