// The workspace thread's start: it restores the tabs, and answers the main process.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { type Method, REQUESTS } from '@shared/contract'
import { messageOf } from '@shared/text'
import { z } from 'zod'
import { loadParser } from '../../engine/api'
import { connect, type MainFunctions, type ThreadData, type ThreadFunctions } from '../bridge'
import { folderHandlers } from './handlers/folders'
import { hostFileHandlers, takeDrop } from './handlers/host-files'
import { languageHandlers } from './handlers/language'
import { learningHandlers } from './handlers/learning'
import { portingHandlers } from './handlers/porting'
import { sessionHandlers } from './handlers/session'
import { stubHandlers } from './handlers/stubs'
import { tabHandlers } from './handlers/tabs'
import { toolHandlers } from './handlers/tools'
import type { Desktop, Handlers } from './handlers/types'
import { Runtimes } from './runtimes'
import { Storage } from './storage'
import { Workspace } from './workspace'

const HANDLERS: Handlers = {
  ...tabHandlers,
  ...sessionHandlers,
  ...stubHandlers,
  ...hostFileHandlers,
  ...languageHandlers,
  ...toolHandlers,
  ...learningHandlers,
  ...portingHandlers,
  ...folderHandlers,
}

const { userDataFolder }: ThreadData = workerData
const storage = new Storage(userDataFolder)
const stored = storage.readState()
let launchPaths: string[] = []
let loading: Promise<Workspace> | null = null

const main: MainFunctions = connect<MainFunctions, ThreadFunctions>(parentPort as MessagePort, {
  start(paths) {
    launchPaths = paths
    // The page shows why, if it cannot start.
    workspace().catch(() => {})
  },
  async request(method, params) {
    if (typeof method !== 'string' || !Object.hasOwn(REQUESTS, method))
      return { ok: false, message: 'Unknown request.' }
    const parsed = REQUESTS[method as Method].safeParse(params)
    if (!parsed.success) return { ok: false, message: z.prettifyError(parsed.error) }
    try {
      const handle = HANDLERS[method as Method] as (params: unknown, desktop: Desktop) => unknown
      return { ok: true, value: await handle(parsed.data, { workspace: await workspace(), main }) }
    } catch (error) {
      return { ok: false, message: messageOf(error) }
    }
  },
  open: (path) =>
    workspace()
      .then((opened) => opened.open(path))
      .catch(reportProblem),
  drop: (paths, isForHost) =>
    workspace()
      .then((opened) => takeDrop(paths, isForHost, { workspace: opened, main }, reportProblem))
      .catch(reportProblem),
  async shutDown() {
    const loaded = await loading?.catch(() => null)
    await loaded?.flush()
    loaded?.engine.close()
  },
})

process.on('unhandledRejection', (error) => main.reportFault('engine', error))
process.on('uncaughtException', (error) => main.reportFault('engine', error))
void loadParser()

function reportProblem(error: unknown): void {
  main.emit({ type: 'problem', message: messageOf(error) })
}

/** After a failure, such as a missing worker, the next call tries again. */
function workspace(): Promise<Workspace> {
  loading ??= load().catch((error: unknown) => {
    loading = null
    throw error
  })
  return loading
}

async function load(): Promise<Workspace> {
  const loaded = new Workspace(await Runtimes.start(stored, storage), storage, stored, (event) => main.emit(event))
  await loaded.restore(launchPaths)
  return loaded
}
