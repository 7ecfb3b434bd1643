// Replaces a file whole or not at all. write-file-atomic would do, but it ignores a short write, so on a nearly full
// disk it puts a cut file in place of a good one.
import { randomUUID } from 'node:crypto'
import { access, constants, open, realpath, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'

const ANY_WRITE_PERMISSION = 0o222

export const OWNER_ONLY = 0o600

/** Who may read the file: whoever could before, only its owner if it is new, or only its owner in any case. */
export type Privacy = 'as usual' | 'private if new' | 'private'

export async function replaceFile(given: string, content: Buffer | string, privacy: Privacy): Promise<void> {
  // A link stays a link, and its target is replaced.
  const path = await realpath(given).catch(() => given)
  const old = await stat(path).catch(() => null)
  if (old) {
    // Renaming asks only for the folder's permission, and `access` lets root write anything.
    if ((old.mode & ANY_WRITE_PERMISSION) === 0) throw new Error('the file is read-only')
    if (!old.isFile()) throw new Error(old.isDirectory() ? 'it is a folder' : 'it is not a regular file')
    await access(path, constants.W_OK)
  }
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`)
  const mode = privacy === 'private' || (privacy === 'private if new' && !old) ? OWNER_ONLY : old?.mode
  try {
    const file = await open(temporary, 'wx', mode)
    try {
      await file.writeFile(content)
      // Only root may give a file away, and some file systems have no owners or modes.
      if (old) await Promise.allSettled([file.chown(old.uid, old.gid), file.chmod(mode ?? old.mode)])
      await file.sync()
    } finally {
      await file.close()
    }
    await rename(temporary, path)
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {})
    throw error
  }
}
