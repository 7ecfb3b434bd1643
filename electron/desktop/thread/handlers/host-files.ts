// The files and folders that a session's host mounts. A path on the disk comes from a dialog or a drop, never the page.
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { MAX_SESSION_FILES_BYTES } from '@shared/bounds'
import { isUnder, nameOf, pathIn, pathProblem, type SessionFile } from '@shared/files'
import {
  FileError,
  grantFolder,
  holdsRuns,
  isJsonFile,
  isTraceFile,
  readingCode,
  reasonOf,
  withFileNameInErrors,
  writeBytes,
} from '../../../engine/api'
import { sessionOf } from './session'
import type { Desktop, Handlers } from './types'

const FIRST_FOLDER = '/data'
const SESSION_NAME = /\.(py|pyi|ipynb)$/i

export const hostFileHandlers = {
  listFolder: ({ path, ...tab }, desktop) => sessionOf(tab, desktop).files.list(path),
  viewFile: ({ path, ...tab }, desktop) => sessionOf(tab, desktop).files.view(path),
  readingCode: ({ path, ...tab }, desktop) =>
    readingCode({ path, bytes: sessionOf(tab, desktop).files.bytes(path) ?? new Uint8Array() }),
  writeFile({ path, text, isNew, ...tab }, desktop) {
    const { files } = sessionOf(tab, desktop)
    const old = files.bytes(path)
    if (isNew && old) throw new Error(`There is already a file ${path}.`)
    const held = files.own.find((file) => file.path === path)?.bytes ?? old
    void files.put([{ path, bytes: Buffer.from(withLineEndsOf(Buffer.from(held ?? []).toString(), text)) }])
  },
  async addFiles({ tabId, path }, desktop) {
    const chosen = await desktop.main.chooseFiles('any', path === null)
    await addFiles(tabId, chosen, desktop, path)
    return chosen.length > 0
  },
  renameFile: ({ path, target, ...tab }, desktop) => void sessionOf(tab, desktop).files.rename(path, target),
  deleteFile: ({ path, ...tab }, desktop) => void sessionOf(tab, desktop).files.remove(path),
  async saveFileToDisk({ path, ...tab }, desktop) {
    const bytes = sessionOf(tab, desktop).files.bytes(path)
    if (!bytes) throw new Error(`${path} cannot be read.`)
    const destination = await desktop.main.chooseDestination('any', nameOf(path))
    if (destination) await withFileNameInErrors(destination, () => writeBytes(destination, bytes))
    return destination !== null
  },
  async savePicture({ name, format, bytes }, desktop) {
    const destination = await desktop.main.chooseDestination('any', `${name}.${format}`)
    if (destination) await withFileNameInErrors(destination, () => writeBytes(destination, Buffer.from(bytes)))
    return destination !== null
  },
  async mountFolder({ tabId, path }, desktop) {
    const folder = await desktop.main.chooseFolder('Choose a folder for snippets to read. It is never written to')
    if (folder) await mountFolder(tabId, folder, desktop, path)
    return folder !== null
  },
  takeInFiles: ({ path, ...tab }, desktop) => void sessionOf(tab, desktop).takeInFiles(path),
  unmount({ path, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const { settings } = session.view
    const { files } = session
    const isGranted = files.folders.some(({ mountPath }) => mountPath === path)
    if (!isGranted && files.own.some((file) => isUnder(file.path, path))) void files.remove(path)
    files.setFolders(files.folders.filter(({ mountPath }) => mountPath !== path))
    const mounts = Object.entries(settings.mounts ?? {}).filter(([other]) => other !== path)
    session.setSettings({ ...settings, mounts: mounts.length > 0 ? Object.fromEntries(mounts) : undefined })
  },
} satisfies Partial<Handlers>

/** A session, a trace or a folder of them opens, any other folder is mounted, and any other file is added to the session in front. */
export async function takeDrop(
  paths: string[],
  isForHost: boolean,
  desktop: Desktop,
  report: (error: unknown) => void,
): Promise<void> {
  const { workspace } = desktop
  const files: string[] = []
  for (const path of paths) {
    if ((await stat(path).catch(() => null))?.isDirectory())
      await (!isForHost && (await holdsRuns(path))
        ? workspace.open(path)
        : mountFolder(workspace.activeId, path, desktop, null)
      ).catch(report)
    else if (!isForHost && (SESSION_NAME.test(path) || (isJsonFile(path) && (await isTraceFile(path)))))
      await workspace.open(path).catch(report)
    else files.push(path)
  }
  await addFiles(workspace.activeId, files, desktop, null)
}

/** @param at where the one file is to stand; by default they go to the working directory or the session's first mount */
async function addFiles(tabId: string, diskPaths: string[], desktop: Desktop, at: string | null): Promise<void> {
  const session = sessionOf({ tabId }, desktop)
  const { settings, mounts } = session.view
  // Not among a real folder's files, where it would seem to be on the disk.
  const folder = settings.cwd ?? mounts.find(({ diskPath }) => !diskPath)?.path ?? FIRST_FOLDER
  const files: SessionFile[] = []
  for (const diskPath of diskPaths)
    files.push({
      path: at ?? pathIn(folder, basename(diskPath)),
      bytes: await withFileNameInErrors(diskPath, () => bytesToHold(diskPath)),
    })
  if (files.length > 0) {
    void session.files.put(files)
    // It may have been dropped on a folder's tab.
    desktop.workspace.activate(tabId)
  }
  // A file that a snippet asked for needs no code to read it.
  for (const file of at ? [] : files)
    desktop.main.emit({ type: 'hostFileAdded', tabId, path: file.path, code: readingCode(file) })
}

/** A text field knows one kind of line end. A line that was there keeps its own, and a new one gets the first line's. */
function withLineEndsOf(old: string, text: string): string {
  const ends = new Map([...old.matchAll(/([^\n]*?)(\r?\n)/gy)].map(([, line, end]) => [line, end]))
  const [usual = '\n'] = ends.values()
  return text.replace(/([^\n]*?)\r?\n/gy, (_, line: string) => line + (ends.get(line) ?? usual))
}

async function bytesToHold(diskPath: string): Promise<Buffer> {
  const unreadable = (error: unknown) => Promise.reject(new FileError(`cannot be read: ${reasonOf(error)}`))
  const found = await stat(diskPath).catch(unreadable)
  if (!found.isFile()) throw new FileError('it is not an ordinary file')
  if (found.size > MAX_SESSION_FILES_BYTES)
    throw new FileError(
      `a session holds at most ${MAX_SESSION_FILES_BYTES / 1e6} MB of files. Mount its folder instead: that is read from the disk`,
    )
  return readFile(diskPath).catch(unreadable)
}

async function mountFolder(tabId: string, diskPath: string, desktop: Desktop, at: string | null): Promise<void> {
  const session = sessionOf({ tabId }, desktop)
  const { settings, mounts } = session.view
  const named = pathIn('/', basename(diskPath))
  let mountPath = at ?? (pathProblem(named) || named === '/' ? FIRST_FOLDER : named)
  const granted = await grantFolder(diskPath, { mountPath })
  const isTaken = (path: string) =>
    mounts.some((mount) => mount.path === path && mount.diskPath && mount.diskPath !== granted.diskPath)
  for (let number = 2; !at && isTaken(mountPath); number++) mountPath = `${granted.mountPath}-${number}`
  const { files } = session
  // The mounts that files have brought are named first, so that the working directory stays where it is.
  const modes = Object.fromEntries(mounts.map(({ path, mode }) => [path, mode]))
  session.setSettings({ ...settings, mounts: { ...modes, [mountPath]: modes[mountPath] ?? 'ro' } })
  files.setFolders([...files.folders.filter((other) => other.mountPath !== mountPath), { ...granted, mountPath }])
  const code = `from pathlib import Path\n\nsorted(path.name for path in Path(${JSON.stringify(mountPath)}).iterdir())`
  desktop.workspace.activate(tabId)
  if (!at) desktop.main.emit({ type: 'hostFileAdded', tabId, path: mountPath, code })
}
