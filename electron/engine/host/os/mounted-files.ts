// The mounts of a session's host, and the files in them before and after its snippets.
import { type GrantedFolder, isUnder, type Mount, namesOf, type SessionFile } from '@shared/files'
import type { Settings } from '@shared/settings'
import { weakMemo } from '../../memo'
import { differences, type Folder, MemoryFile, newFolder, nodeAt, TreeEditor } from './tree'

export interface MountedFiles {
  /** The first is the working directory, unless the settings name one. */
  mounts: Mount[]
  /** The files before any snippet has run. */
  root: Folder
}

/** The files after a run, and the world's that they grew from. */
export interface FileState {
  base: Folder
  root: Folder
}

const NOTHING_MOUNTED: MountedFiles = { mounts: [], root: newFolder() }

const nodeOf = weakMemo(({ bytes }: SessionFile) => new MemoryFile(bytes))

export function mountFiles(
  { mounts: chosen = {} }: Settings,
  files: readonly SessionFile[],
  folders: readonly GrantedFolder[],
): MountedFiles {
  const mounts = new Map(
    Object.entries(chosen).map(([path, mode]): [string, Mount] => [path, { path, mode, diskPath: null }]),
  )
  for (const { mountPath: path, mode = chosen[path] ?? 'ro', diskPath } of folders)
    mounts.set(path, { path, mode, diskPath })
  for (const { path } of files) {
    const [top, ...below] = namesOf(path)
    const topFolder = below.length > 0 || path.endsWith('/') ? `/${top}` : '/'
    if (!mountOf([...mounts.values()], path)) mounts.set(topFolder, { path: topFolder, mode: 'rw', diskPath: null })
  }
  if (mounts.size === 0) return NOTHING_MOUNTED
  const editor = new TreeEditor(newFolder())
  for (const { path, diskPath } of outermostFirst([...mounts.values()])) editor.put(namesOf(path), newFolder(diskPath))
  for (const file of files) {
    const names = namesOf(file.path)
    if (!file.path.endsWith('/')) editor.put(names, nodeOf(file))
    else if (nodeAt(editor.root, names)?.kind !== 'folder') editor.put(names, newFolder())
  }
  return { mounts: [...mounts.values()], root: editor.root }
}

/** The innermost that holds the path. */
export function mountOf(mounts: Mount[], path: string): Mount | undefined {
  return outermostFirst(mounts).findLast((mount) => isUnder(path, mount.path))
}

/** What the snippets changed, on top of the world as it now is. Where the user has changed a file since, that wins. */
export function filesIn({ root: base }: MountedFiles, state: FileState | null): FileState {
  if (state?.base === base) return state
  if (!state || state.root === state.base) return { base, root: base }
  const edited = [...differences(state.base, base)].flatMap(({ path, before, after }) =>
    !before && after?.kind === 'folder' && after.diskPath === null ? [] : path,
  )
  const editor = new TreeEditor(base)
  for (const { path, after } of differences(state.base, state.root)) {
    if (edited.some((own) => isUnder(path, own) || isUnder(own, path))) continue
    const isNewFolder = after?.kind === 'folder' && after.diskPath === null
    editor.put(namesOf(path), isNewFolder ? newFolder() : (after ?? null))
  }
  return { base, root: editor.root }
}

/** A host drops what was written to an overlay when the snippet ends. */
export function withoutOverlays(mounts: Mount[], before: Folder, after: Folder): Folder {
  if (before === after || !mounts.some(({ mode }) => mode === 'overlay')) return after
  const editor = new TreeEditor(after)
  for (const { path, mode } of outermostFirst(mounts))
    editor.put(namesOf(path), nodeAt(mode === 'overlay' ? before : after, namesOf(path)) ?? null)
  return editor.root
}

function outermostFirst(mounts: Mount[]): Mount[] {
  return mounts.toSorted((a, b) => a.path.length - b.path.length)
}
