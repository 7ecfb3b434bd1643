import type { GrantedFolder, SessionFile } from '@shared/files'
import { DEFAULT_SETTINGS, isScripted, type Settings } from '@shared/settings'
import { NO_STUBS, type Stubs } from '@shared/stubs'
import type { Cell } from '@shared/transcript'

/** Everything that a session file holds. */
export interface SessionDocument {
  format: Format
  /** Comments above the first cell, such as a shebang or a licence. */
  preamble: string
  settings: Settings
  /** Where `random` starts, so that recorded results can be had again. */
  seed: number | null
  stubs: Stubs
  files: readonly SessionFile[]
  cells: readonly Cell[]
}

/** A document with the real folders that it may read. They come from the user, never from a file. */
export interface GrantedDocument extends SessionDocument {
  folders?: readonly GrantedFolder[]
}

/** A document, and the line of the file at which each cell's and each stub file's text starts. */
export interface LocatedDocument extends SessionDocument {
  cellLines: number[]
  stubLines: Map<string | null, number>
}

export type Format = 1 | 2

export const NEWEST_FORMAT = 2
export const EMPTY_DOCUMENT: SessionDocument = {
  format: NEWEST_FORMAT,
  preamble: '',
  settings: DEFAULT_SETTINGS,
  seed: null,
  stubs: NO_STUBS,
  files: [],
  cells: [],
}

/** The first of these settings that format 1 cannot hold, as its key in the header. */
export function newerSetting({ behaviours, answers, cwd, osPolicy, env, inputs, mounts }: Settings): string[] | null {
  const [key] = Object.entries({ answers, cwd, os_policy: osPolicy, env, inputs, mounts }).find(([, set]) => set) ?? []
  const [scripted] = Object.entries(behaviours).find(([, behaviour]) => isScripted(behaviour)) ?? []
  return key ? [key] : scripted ? ['stubs', scripted] : null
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
