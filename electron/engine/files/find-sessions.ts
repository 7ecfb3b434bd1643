// Finds the sessions in a folder.
import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { MAX_FILE_BYTES } from '@shared/bounds'
import { openSessionFile, reasonOf } from './disk'
import { FileError } from './document'

const NOT_OURS = /^(\..*|node_modules|__pycache__|site-packages)$/
/** A header, a cell of stubs, an answer key or a recorded result. Any other Python file may be a helper that must not be run. */
const SIGN_OF_A_SESSION =
  /^#\s*(\/\/\/\s*monty-playground\s*$|%%\s*\[(stubs|module|file|markdown\]\s*exercise)\b)|^#(=|!|2|-)?>( |$)/im
const MAY_BE_A_FORMATTED_RESULT = /^# (=|2|-)?>( |$)/m

/** The session files and notebooks in a folder and below it, sorted. */
export async function findSessions(folder: string): Promise<string[]> {
  const found: string[] = []
  for (const path of await filesBelow(folder)) if (await mayBeSession(path)) found.push(path)
  return found
}

/** @param visited the folders that have been searched, since links can lead to one twice, or in a circle */
export async function filesBelow(folder: string, visited = new Set<string>()): Promise<string[]> {
  const [entries, realPath] = await Promise.all([readdir(folder, { withFileTypes: true }), realpath(folder)]).catch(
    (error: unknown) => Promise.reject(new FileError(`${folder}: cannot be read: ${reasonOf(error)}`)),
  )
  if (visited.has(realPath)) return []
  visited.add(realPath)
  const found: string[] = []
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, 'en'))) {
    const path = join(folder, entry.name)
    if (NOT_OURS.test(entry.name)) continue
    const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry
    if (target.isDirectory()) found.push(...(await filesBelow(path, visited)))
    else found.push(path)
  }
  return found
}

/** One that cannot be read counts, so that opening it says why. */
export async function mayBeSession(path: string): Promise<boolean> {
  if (!/\.py$/i.test(path)) return /\.ipynb$/i.test(path)
  try {
    const found = await stat(path)
    if (!found.isFile() || found.size > MAX_FILE_BYTES) return found.isFile()
    // The signs are ASCII, so they show in any encoding once UTF-16's zeros and a BOM are gone.
    const text = (await readFile(path, 'latin1')).replace(/^[^\s#]{2,3}(?=\0?#)|\0/g, '')
    if (SIGN_OF_A_SESSION.test(text)) return true
    return MAY_BE_A_FORMATTED_RESULT.test(text) && Boolean((await openSessionFile(path)).document.spacedResults)
  } catch {
    return true
  }
}
