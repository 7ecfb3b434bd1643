import { DEFAULT_SETTINGS, type Settings } from '@shared/settings'
import { NO_STUBS, type Stubs } from '@shared/stubs'
import type { Cell } from '@shared/transcript'

/** Everything that a session file holds. */
export interface SessionDocument {
  /** Comments above the first cell, such as a shebang or a licence. */
  preamble: string
  settings: Settings
  /** Where `random` starts, so that recorded results can be had again. */
  seed: number | null
  stubs: Stubs
  cells: readonly Cell[]
}

/** A document, and the line of the file at which each cell's and each stub file's text starts. */
export interface LocatedDocument extends SessionDocument {
  cellLines: number[]
  stubLines: Map<string | null, number>
}

export const FORMAT = 1
export const EMPTY_DOCUMENT: SessionDocument = {
  preamble: '',
  settings: DEFAULT_SETTINGS,
  seed: null,
  stubs: NO_STUBS,
  cells: [],
}

/** The file cannot be read as a session. The message names the cause. */
export class FileError extends Error {
  constructor(
    message: string,
    readonly line: number | null = null,
  ) {
    super(message)
  }
}

/** Puts the file's name, and the line, in front of any `FileError` from `work`. */
export async function naming<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof FileError)) throw error
    throw new FileError(`${displayName(path)}${error.line === null ? '' : `:${error.line}`}: ${error.message}`)
  }
}

export function displayName(path: string): string {
  return path === '-' ? '<stdin>' : path
}
