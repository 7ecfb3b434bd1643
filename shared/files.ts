// The files that a session's host mounts, as the window and the command line see them.
import type { MountMode } from './settings'

/** A file that the session file holds. A path that ends in a slash is an empty folder. */
export interface SessionFile {
  path: string
  bytes: Uint8Array
}

/** A real folder that the user has granted. It is never written to. */
export interface GrantedFolder {
  /** On this computer, with links resolved. */
  diskPath: string
  mountPath: string
  /** Without one it has the mode that the session's settings give the mount, or else `ro`. */
  mode?: MountMode
}

export interface Mount {
  path: string
  mode: MountMode
  diskPath: string | null
}

/** What the snippets have done to a file. */
type FileChange = 'added' | 'changed' | 'deleted'

export interface FileEntry {
  path: string
  isFolder: boolean
  size: number
  /** For a folder, `changed` means that something in it is. */
  change: FileChange | null
  /** The session file holds it, so it can be edited, renamed and deleted. */
  isOwn: boolean
}

export interface FolderListing {
  entries: FileEntry[]
  total: number
}

export interface FileView extends FileEntry {
  /** null if it is not text, or has been deleted. */
  text: string | null
  /** Before any snippet ran, if one has changed it. This is what the session file holds. */
  textAtStart: string | null
  isCut: boolean
  /** Against the file as it was before any snippet ran. */
  diff: string | null
  /** For an SVG, a PNG, a JPEG or a GIF: a `data:` address. */
  picture: string | null
}

const MAX_NAME_BYTES = 255
const MAX_DEPTH = 63

export function isUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`)
}

export function namesOf(path: string): string[] {
  return path.split('/').filter(Boolean)
}

export function nameOf(path: string): string {
  return namesOf(path).at(-1) ?? '/'
}

export function pathIn(folder: string, name: string): string {
  return `${folder.replace(/\/$/, '')}/${name}`
}

/** Monty refuses a name that could lead elsewhere on Windows. */
export function isWindowsPath(name: string): boolean {
  return /\\|^[a-z]:/i.test(name)
}

/** Why a mount, a file or the working directory cannot have this path, if it cannot. */
export function pathProblem(path: string): string | null {
  const names = namesOf(path)
  if (!path.startsWith('/')) return 'a path in the sandbox starts with a slash, as in /data'
  if (path.includes('//') || names.some((name) => name === '.' || name === '..'))
    return 'the path must be plain, with no "//", "." or ".."'
  if (path.includes('\0') || names.some(isWindowsPath))
    return 'Monty refuses a path with a backslash, a drive letter or a NUL in it'
  const isTooLong = names.length > MAX_DEPTH || names.some((name) => new Blob([name]).size > MAX_NAME_BYTES)
  return isTooLong ? `Monty allows ${MAX_NAME_BYTES} bytes in a name, and ${MAX_DEPTH} names in a path` : null
}
