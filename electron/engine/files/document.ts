import type { GrantedFolder, SessionFile } from '@shared/files'
import type { Recorded } from '@shared/results'
import { DEFAULT_SETTINGS, type Settings } from '@shared/settings'
import { NO_STUBS, type Stubs } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import type { Originals } from './originals'

/** Everything that a session file holds. */
export interface SessionDocument {
  /** Comments above the first cell, such as a shebang or a licence. */
  preamble: string
  settings: Settings
  /** Where `random` starts, so that recorded results can be had again. */
  seed: number | null
  stubs: Stubs
  files: readonly SessionFile[]
  cells: readonly Cell[]
  originals?: Originals
}

/** A document with the real folders that it may read. They come from the user, never from a file. */
export interface GrantedDocument extends SessionDocument {
  folders?: readonly GrantedFolder[]
}

/** A document, and the line of the file at which each cell's and each stub file's text starts. */
export interface LocatedDocument extends SessionDocument {
  cellLines: number[]
  stubLines: Map<string | null, number>
  /** Results that stand in the middle of a snippet, by the snippet's place among the cells. */
  innerResults?: Map<number, InnerResult[]>
  /** A formatter has put a space into `#=>` and its kin. In a plain script such a line may as well be a comment. */
  spacedResults?: 'read' | 'ambiguous'
}

export interface InnerResult {
  /** Its first line within the snippet, from 1. */
  line: number
  recorded: Recorded
}

export const EMPTY_DOCUMENT: SessionDocument = {
  preamble: '',
  settings: DEFAULT_SETTINGS,
  seed: null,
  stubs: NO_STUBS,
  files: [],
  cells: [],
}

/** Whether its call lines hold what real tools or a real host answered. */
export function holdsRealAnswers({ settings }: SessionDocument): boolean {
  return settings.answers !== undefined
}

/** For a replay with no tools: what they once answered answers again. */
export function offline<D extends SessionDocument>(document: D): D {
  return holdsRealAnswers(document)
    ? { ...document, settings: { ...document.settings, answers: 'recorded' } }
    : document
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
export async function withFileNameInErrors<T>(path: string, work: () => Promise<T>): Promise<T> {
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
