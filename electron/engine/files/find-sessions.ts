import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { MAX_FILE_BYTES } from '@shared/bounds'
import { reasonOf } from './disk'
import { FileError } from './document'

const NOT_OURS = /^(\..*|node_modules|__pycache__|site-packages)$/
/** A header, a cell of stubs, an answer key or a recorded result. Any other Python file may be a helper that must not be run. */
const SIGN_OF_A_SESSION =
  /^#\s*(\/\/\/\s*monty-playground\s*$|%%\s*\[(stubs|module|file|markdown\]\s*exercise)\b)|^#(=|!|2)?>( |$)/im

/** The session files in a folder and below it, sorted. Links to folders are not followed. */
export async function findSessions(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw new FileError(`${folder}: cannot be read: ${reasonOf(error)}`)
  })
  const found: string[] = []
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, 'en'))) {
    const path = join(folder, entry.name)
    if (NOT_OURS.test(entry.name)) continue
    if (entry.isDirectory()) found.push(...(await findSessions(path)))
    else if (/\.py$/i.test(entry.name) && (await mayBeSession(path))) found.push(path)
  }
  return found
}

/** One that cannot be read counts, so that opening it says why. */
async function mayBeSession(path: string): Promise<boolean> {
  try {
    const found = await stat(path)
    if (!found.isFile() || found.size > MAX_FILE_BYTES) return found.isFile()
    // The signs are ASCII, so they show in any encoding once UTF-16's zeros and a BOM are gone.
    return SIGN_OF_A_SESSION.test((await readFile(path, 'latin1')).replace(/^[^\s#]{2,3}(?=\0?#)|\0/g, ''))
  } catch {
    return true
  }
}
