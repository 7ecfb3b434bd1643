// Monty's own typeshed, which is a zip archive inside its binary.
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { unzipSync } from 'fflate'
import type { Runtime } from '../monty/runtime'

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1')
const END_RECORD_BYTES = 22

/** @returns the folder that holds it */
export async function unpackTypeshed({ path, version }: Runtime, cacheFolder: string): Promise<string> {
  const folder = join(cacheFolder, `typeshed-${version}`)
  if (existsSync(folder)) return folder
  const partial = `${folder}.partial`
  await rm(partial, { recursive: true, force: true })
  for (const [name, bytes] of Object.entries(archiveIn(await readFile(path)))) {
    if (name.endsWith('/') || name.split('/').includes('..')) continue
    await mkdir(dirname(join(partial, name)), { recursive: true })
    await writeFile(join(partial, name), bytes)
  }
  await rename(partial, folder)
  return folder
}

function archiveIn(binary: Buffer): Record<string, Uint8Array> {
  for (
    let end = binary.indexOf(END_OF_DIRECTORY);
    end >= 0 && end + END_RECORD_BYTES <= binary.length;
    end = binary.indexOf(END_OF_DIRECTORY, end + 1)
  ) {
    const directory = end - binary.readUInt32LE(end + 12)
    const start = directory - binary.readUInt32LE(end + 16)
    if (start >= 0 && binary.subarray(directory, end).includes('stdlib/VERSIONS'))
      return unzipSync(binary.subarray(start, end + END_RECORD_BYTES))
  }
  throw new Error('this Monty binary holds no typeshed')
}
