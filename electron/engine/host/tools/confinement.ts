import { lstat, realpath } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

function isInside(root: string, path: string): boolean {
  const from = relative(root, path)
  return from !== '..' && !from.startsWith(`..${sep}`) && !isAbsolute(from)
}

/** Where `path` really leads, links followed. It need not exist. @param root a real path */
export async function confine(root: string, path: string): Promise<string> {
  const outside = new Error(`'${path}' is outside the workspace`)
  if (path.includes('\0')) throw new Error('a path cannot hold a NUL character')
  const wanted = resolve(root, path)
  if (!isInside(root, wanted)) throw outside
  let existing = wanted
  while (existing !== root && !(await lstat(existing).catch(() => null))) existing = dirname(existing)
  // A link to nothing has no real path, and writing through it would create its target.
  const real = await realpath(existing).catch(() => null)
  if (real === null || !isInside(root, real)) throw outside
  return join(real, relative(existing, wanted))
}
