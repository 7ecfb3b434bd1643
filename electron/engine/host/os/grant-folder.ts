import { realpath, stat } from 'node:fs/promises'
import type { GrantedFolder } from '@shared/files'
import { reasonOf } from '../../files/disk'
import { FileError } from '../../files/document'

/** Throws `FileError` unless it is a folder. */
export async function grantFolder(path: string, mount: Omit<GrantedFolder, 'diskPath'>): Promise<GrantedFolder> {
  const diskPath = await realpath(path).catch((error: unknown) => {
    throw new FileError(`${path}: cannot be mounted: ${reasonOf(error)}`)
  })
  if (!(await stat(diskPath)).isDirectory()) throw new FileError(`${path}: cannot be mounted: it is not a folder`)
  return { ...mount, diskPath }
}
