// Loads the built command line from V8's code cache, since compiling it takes longer than running a snippet. Node 20
// lacks `module.enableCompileCache`.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'
import { Script } from 'node:vm'

/** @type {Map<string, { exports: unknown }>} */
const modules = new Map()
/** By the path that each one's cache is to have. @type {Map<string, Script>} */
const uncached = new Map()

process.once('exit', (status) => {
  // Bad usage exits with 2, and has run too little to be worth keeping.
  if (status !== 2) for (const [path, script] of uncached) keep(script, path)
})

/**
 * Like `require`, for a build's own files. The cache is in the build's folder, so a new build starts without one.
 * @param {string} path
 * @param {string} command each has its own cache, which holds the functions that it called
 * @returns {unknown}
 */
export function requireCached(path, command, folder = join(dirname(path), 'code-cache')) {
  const loaded = modules.get(path)
  if (loaded) return loaded.exports
  const module = { exports: {} }
  modules.set(path, module)
  const cachePath = join(folder, `${basename(path)}-${command}-${process.versions.v8}`)
  const cachedData = attempt(() => readFileSync(cachePath))
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`
  const script = new Script(source, { filename: path, cachedData })
  if (!cachedData || script.cachedDataRejected) uncached.set(cachePath, script)
  const ordinary = createRequire(path)
  const require = (/** @type {string} */ name) =>
    name.startsWith('.') ? requireCached(resolve(dirname(path), name), command, folder) : ordinary(name)
  script.runInThisContext()(module.exports, require, module, path, dirname(path))
  return module.exports
}

/** @param {Script} script @param {string} path */
function keep(script, path) {
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true })
    // Another command may be reading it.
    writeFileSync(`${path}.${process.pid}`, script.createCachedData())
    renameSync(`${path}.${process.pid}`, path)
  })
}

/** A cache that is missing, or in a folder that cannot be written, only costs time. @template T @param {() => T} work */
function attempt(work) {
  try {
    return work()
  } catch {
    return undefined
  }
}
