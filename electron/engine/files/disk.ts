// Session files on disk.
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { messageOf } from '@shared/text'
import writeFileAtomic from 'write-file-atomic'
import { amendSession } from './amend-session'
import { FileError, type LocatedDocument, type SessionDocument } from './document'
import { decodeText, encodeText, PLAIN_STYLE, refuseIfTooLarge, type TextStyle } from './encoding'
import { looksLikeNotebook, readNotebook } from './notebook'
import { readSession } from './read-session'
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
}

export function reasonOf(error: unknown): string {
  return (error instanceof Error && 'code' in error && REASONS[String(error.code)]) || messageOf(error)
}

/** `-` is standard input. */
export async function readBytes(path: string): Promise<Buffer> {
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

export async function readText(path: string): Promise<string> {
  return decodeText(await readBytes(path)).text
}

export async function openSessionFile(path: string): Promise<OpenedFile> {
  const bytes = await readBytes(path)
  const { text, style } = decodeText(bytes)
  const isNotebook = looksLikeNotebook(path, text)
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

/** Resolves once the bytes are on the disk. Writes to one path keep their order, and none leaves half a file. */
export async function writeBytes(path: string, bytes: Buffer | string): Promise<void> {
  try {
    await writeFileAtomic(path, bytes)
  } catch (error) {
    throw new FileError(`cannot be written: ${reasonOf(error)}`)
  }
}

export async function saveSessionFile(
  path: string,
  document: SessionDocument,
  opened: OpenedFile | null,
): Promise<Buffer> {
  const bytes = bytesOf(document, opened)
  // It could not be opened again.
  refuseIfTooLarge(bytes.length)
  await writeBytes(path, bytes)
  return bytes
}
