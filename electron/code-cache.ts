// Loads the build's scripts from V8's code cache, since compiling the engine takes longer than running a snippet. Node's
// own cache is made before a script runs, and so lacks the functions that it calls.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'

// V8 would optimise the parser's huge lexer after a few lines of Python, which costs 100 ms and 17 MB. Now it waits for
// heavy use. This is set here because a cache is valid only under the flags that it was made with.
setFlagsFromString('--wasm-tiering-budget=500000000')

const CHECKSUM_BYTES = 4

export class CodeCache {
  private readonly modules = new Map<string, { exports: unknown }>()
  /** By the path that each one's cache is to have. */
  private readonly uncached = new Map<string, Script>()

  /** @param folder for this build alone: V8 takes any cache whose script had the same length */
  constructor(private readonly folder: string) {}

  require(path: string): unknown {
    const loaded = this.modules.get(path)
    if (loaded) return loaded.exports
    const module = { exports: {} }
    this.modules.set(path, module)
    const cachePath = join(this.folder, `${basename(path)}-${process.versions.v8}`)
    const cachedData = attempt(() => readIfWhole(cachePath))
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`
    const script = new Script(source, { filename: path, cachedData })
    if (!cachedData || script.cachedDataRejected) this.uncached.set(cachePath, script)
    const ordinary = createRequire(path)
    const require = (name: string) =>
      name.startsWith('.') ? this.require(resolve(dirname(path), name)) : ordinary(name)
    script.runInThisContext()(module.exports, require, module, path, dirname(path))
    return module.exports
  }

  /** Writes a cache for each script that had none, with the functions that have been called so far. */
  keep(): void {
    for (const [path, script] of this.uncached)
      attempt(() => {
        mkdirSync(this.folder, { recursive: true })
        // Another process may be reading it.
        writeFileSync(`${path}.${process.pid}`, withChecksum(script.createCachedData()))
        renameSync(`${path}.${process.pid}`, path)
      })
    this.uncached.clear()
  }
}

/** V8 does not check a cache, and a damaged one would crash every start. */
function withChecksum(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32LE(crc32(data))
  return Buffer.concat([data, checksum])
}

function readIfWhole(path: string): Buffer | undefined {
  const stored = readFileSync(path)
  const data = stored.subarray(0, -CHECKSUM_BYTES)
  return stored.readUInt32LE(data.length) === crc32(data) ? data : undefined
}

/** A cache that is missing, or in a folder that cannot be written, only costs time. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
