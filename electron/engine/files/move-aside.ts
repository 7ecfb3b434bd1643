// Makes room for a new file without destroying the one that is there.
import { existsSync } from 'node:fs'
import { lstat, rename } from 'node:fs/promises'
import { reasonOf } from './disk'
import { FileError } from './document'

/** @returns where it went, under a name that `test` does not take; null if there was nothing to keep */
export async function moveAside(path: string): Promise<string | null> {
  const found = await lstat(path).catch(() => null)
  if (!found || (found.isFile() && found.size === 0)) return null
  let aside = `${path}.bak`
  for (let number = 2; existsSync(aside); number++) aside = `${path}.${number}.bak`
  await rename(path, aside).catch((error: unknown) => {
    throw new FileError(`is in the way, and cannot be moved aside: ${reasonOf(error)}`)
  })
  return aside
}
