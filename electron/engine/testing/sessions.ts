// Real sessions on the real worker, for tests.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { DEFAULT_SETTINGS } from '@shared/settings'
import { afterAll, beforeAll, beforeEach, expect } from 'vitest'
import { assess as assessDraft } from '../analysis/verdict'
import { EMPTY_DOCUMENT } from '../files/document'
import { readSession } from '../files/read-session'
import { writeSession } from '../files/write-session'
import { Toolbox } from '../host/tools/toolbox'
import { type Services, startServices } from '../session/services'
import { Session } from '../session/session'

export function readCase(name) {
  return readFileSync(join(import.meta.dirname, 'cases', name), 'utf8')
}

export function stubsOf(globals = '', modules = {}) {
  return [{ module: null, source: globals }, ...Object.entries(modules).map(([module, source]) => ({ module, source }))]
}

/** A real tool, `real(n)`, that gives ten times `n`. `calls` lists each `n` that it was really called with. */
export function countingTool(delayMsOf = (_n) => 0) {
  const calls = []
  const tool = {
    name: 'real',
    description: '',
    inputSchema: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] },
    outputSchema: { type: 'integer' },
    isReadOnly: true,
    async call({ kwargs }) {
      const n = Number(kwargs[0][1])
      calls.push(n)
      await setTimeout(delayMsOf(n))
      return { output: BigInt(n * 10) }
    },
  }
  return {
    calls,
    toolbox: new Toolbox([{ name: 'test', detail: '', tools: [tool], listeners: new Set() }], false, async () => null),
  }
}

/** Starts the services for a test file. `open` makes a session whose `result(source)` runs a snippet. */
export function useSessions(workerPath?: string) {
  let opened = []
  const sessions = {
    services: undefined as unknown as Services,
    async killWorkers() {
      const { pool } = sessions.services
      const killed = pool.pids
      for (const pid of killed) process.kill(pid, 'SIGKILL')
      await expect
        .poll(() => pool.pids.filter((pid) => killed.includes(pid)), { interval: 5, timeout: 10_000 })
        .toEqual([])
    },
    /** @param files text or bytes, by path */
    open({ stubs, modules, seed = null, toolbox, files = {}, folders, ...settings } = {}) {
      const document = {
        ...EMPTY_DOCUMENT,
        seed,
        folders,
        files: Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) })),
        stubs: stubsOf(stubs, modules),
        settings: { ...DEFAULT_SETTINGS, ...settings },
      }
      return sessions.start(document, toolbox)
    },
    /** The session as it is after it has been saved, opened again and run. */
    async reopen(session) {
      const reopened = sessions.start(readSession(writeSession(session.document)))
      await reopened.revisions.runAll()
      return reopened
    },
    start(document, toolbox?) {
      const session = new Session(sessions.services, document)
      session.setInUse(true)
      opened.push(session)
      if (toolbox) session.host.setToolbox(toolbox)
      const result = async (source, skipCheck) => (await session.run(source, skipCheck)).result
      const value = async (source) => {
        const { value, error, status, findings } = await result(source)
        if (status !== 'ok') throw new Error(`${status}: ${error?.traceback ?? JSON.stringify(findings)}`)
        return value
      }
      const assess = (source, budgetMs = 2_000) =>
        assessDraft(session.analyser, session.startBefore(null), source, { budgetMs, wantsPreviews: true })
      return Object.assign(session, { result, value, assess })
    },
  }
  beforeAll(async () => {
    sessions.services = await startServices(workerPath)
  })
  // A session that stayed open would keep its workers, and take the checker from the next test's to warm it.
  beforeEach(() => {
    opened = []
    return () => Promise.all(opened.map((session) => session.dispose()))
  })
  afterAll(() => sessions.services.pool.close())
  return sessions
}
