// Real sessions on the real worker, for tests.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '@shared/settings'
import { afterAll, beforeAll, expect } from 'vitest'
import { EMPTY_DOCUMENT } from '../files/document'
import { profilesWith, startEngine } from '../profiles'
import type { Services } from '../session/services'
import { Session } from '../session/session'

export function readCase(name) {
  return readFileSync(join(import.meta.dirname, 'cases', name), 'utf8')
}

export function stubsOf(globals = '', modules = {}) {
  return [{ module: null, source: globals }, ...Object.entries(modules).map(([module, source]) => ({ module, source }))]
}

/** Starts the services for a test file. `open` makes a session whose `result(source)` runs a snippet. */
export function useSessions(workerPath?: string) {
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
    open({ stubs, modules, seed = null, toolbox, ...settings } = {}) {
      const document = {
        ...EMPTY_DOCUMENT,
        seed,
        stubs: stubsOf(stubs, modules),
        settings: { ...DEFAULT_SETTINGS, ...settings },
      }
      const session = new Session(sessions.services, document)
      session.setInUse(true)
      if (toolbox) session.setProfiles(profilesWith(toolbox))
      const result = async (source, skipCheck) => (await session.run(source, skipCheck)).result
      const value = async (source) => {
        const { value, error, status, findings } = await result(source)
        if (status !== 'ok') throw new Error(`${status}: ${error?.traceback ?? JSON.stringify(findings)}`)
        return value
      }
      return Object.assign(session, { result, value })
    },
  }
  beforeAll(async () => {
    sessions.services = await startEngine(workerPath)
  })
  afterAll(() => sessions.services.pool.close())
  return sessions
}
