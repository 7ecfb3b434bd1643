// The files that a command's paths stand for.
import { stat } from 'node:fs/promises'
import { isBlankRecord } from '@shared/results'
import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import {
  bytesOf,
  decodeText,
  displayName,
  EMPTY_DOCUMENT,
  encodeText,
  FileError,
  findSessions,
  loadParser,
  openSessionFile,
  type SessionDocument,
  syntaxErrorInStubs,
  withFileNameInErrors,
} from '../engine/api'
import { UsageError } from './exit'

export interface UnreadableFile {
  file: string
  error: string
}

/** One unreadable file does not hide how the others do. */
export function asUnreadable(file: string): (error: unknown) => UnreadableFile {
  return (error) => {
    if (!(error instanceof UsageError || error instanceof FileError)) throw error
    return { file, error: error.message }
  }
}

export async function isFolder(path: string): Promise<boolean> {
  return Boolean((await stat(path).catch(() => null))?.isDirectory())
}

/** The paths with each folder replaced by its sessions or, if it has none, by that error. */
export async function filesAmong(
  paths: string[],
  verb: string,
): Promise<({ path: string; isNamed: boolean } | UnreadableFile)[]> {
  const inFolder = async (folder: string) => {
    const found = await findSessions(folder)
    if (found.length > 0) return found.map((path) => ({ path, isNamed: false }))
    throw new FileError(
      `${folder}: there is nothing to ${verb}: no .py file in it has a session's header or a recorded result`,
    )
  }
  const expanded = paths.map(async (path) =>
    (await isFolder(path)) ? inFolder(path).catch(asUnreadable(path)) : { path, isNamed: true },
  )
  return (await Promise.all(expanded)).flat()
}

/** A file with no cell of stubs and no result is taken for a stub file. */
export async function readStubsOrSession(
  path: string,
  { isToWrite = false },
): Promise<{ document: SessionDocument; bytesWith(stubs: Stubs): Buffer }> {
  await loadParser()
  const name = displayName(path)
  const opened = await withFileNameInErrors(path, () => openSessionFile(path))
  if (isToWrite && (path === '-' || opened.isNotebook))
    throw new UsageError(`${name}: --write cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`)
  const { stubLines, stubs, cells } = opened.document
  const isSession =
    stubLines.size > 0 ||
    stubs.some(({ source }) => source) ||
    cells.length > 1 ||
    !isBlankRecord(cells[0]?.recorded ?? null)
  const document = isSession
    ? opened.document
    : { ...EMPTY_DOCUMENT, stubs: withStubFile([], null, decodeText(opened.bytes).text) }
  const broken = syntaxErrorInStubs(document.stubs)
  if (broken) {
    const first = (isSession && stubLines.get(broken.module)) || 1
    throw new FileError(`${name}:${first + broken.line - 1}: the stubs have a syntax error`)
  }
  const bytesWith = (changed: Stubs) => {
    if (changed.every(({ module, source }) => source === stubSource(document.stubs, module))) return opened.bytes
    return isSession
      ? bytesOf({ ...document, stubs: changed }, opened)
      : encodeText(stubSource(changed, null), opened.style)
  }
  return { document, bytesWith }
}
