// The workspace thread's entry. Compiling the engine is a third of the thread's start, so V8's code is kept for the next.
import module from 'node:module'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'
import type { ThreadData } from '../bridge'

/** Electron's Node has these. The types are those of Node 20, which the command line runs on. */
interface CompileCache {
  enableCompileCache(folder: string): void
  flushCompileCache(): void
}

/** By then the functions that a start needs have been compiled. The app's end gives the thread no time for it. */
const KEEP_AFTER_MS = 1_500

const { userDataFolder }: ThreadData = workerData
const cache = module as unknown as CompileCache
cache.enableCompileCache(join(userDataFolder, 'Code Cache', 'engine'))
setTimeout(cache.flushCompileCache, KEEP_AFTER_MS).unref()
void import('./main')
