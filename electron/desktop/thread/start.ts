// The workspace thread's entry. Compiling the engine is a third of the thread's start, so V8's code is kept for the next.
import { existsSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { CodeCache } from '../../code-cache'
import type { ThreadData } from '../bridge'

/** By then the functions that a start needs have been called. The app's end gives the thread no time for it. */
const KEEP_AFTER_MS = 2_000

const { userDataFolder }: ThreadData = workerData
const script = join(import.meta.dirname, 'workspace.cjs')
const folderOfThisBuild = join(userDataFolder, 'Code Cache', 'engine', String(statSync(script).ctimeMs))
const cache = new CodeCache(folderOfThisBuild)
cache.require(script)
setTimeout(() => {
  if (!existsSync(folderOfThisBuild)) rmSync(dirname(folderOfThisBuild), { recursive: true, force: true })
  cache.keep()
}, KEEP_AFTER_MS).unref()
