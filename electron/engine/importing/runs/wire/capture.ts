// The private folder in which the shim copies a command's traffic with its workers, read as it grows.
import { closeSync, existsSync, mkdtempSync, openSync, readdirSync, readSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '@shared/text'
import { SHIM_FILES, shimText } from './shim'
import { type SeenSession, WorkerLog } from './worker-log'

const CHUNK_BYTES = 2 ** 20
/** How long a worker may outlive its host. */
const PATIENCE_MS = 500
const PATIENCE_STEP_MS = 5

interface Followed {
  log: WorkerLog
  read: { requests: number; events: number }
  isDone: boolean
}

export class Capture {
  /** In the order in which they were first seen. */
  readonly sessions: SeenSession[] = []
  readonly problems = new Set<string>()
  private readonly folder = mkdtempSync(join(tmpdir(), 'monty-record-'))
  private readonly workers = new Map<number, Followed>()
  private readonly chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  readonly shim = join(this.folder, 'monty')

  constructor(environment: NodeJS.ProcessEnv) {
    writeFileSync(this.shim, shimText(this.folder, environment), { mode: 0o700 })
  }

  get workerCount(): number {
    return this.workers.size
  }

  /** @returns whether there was anything new */
  readMore(): boolean {
    const pids = readdirSync(this.folder).flatMap((name) => (name.endsWith('.in') ? Number.parseInt(name, 10) : []))
    for (const pid of pids.filter((each) => !this.workers.has(each)).sort((a, b) => a - b)) {
      const log = new WorkerLog((session) => this.sessions.push(session))
      this.workers.set(pid, { log, read: { requests: 0, events: 0 }, isDone: false })
    }
    return [...this.workers].filter(([pid, worker]) => !worker.isDone && this.follow(pid, worker)).length > 0
  }

  /** Once the command has ended. A worker that is still busy would never notice that, so it is killed. */
  async close(): Promise<void> {
    const running = () => [...this.workers].flatMap(([pid, { isDone }]) => (isDone ? [] : pid))
    const waitForWorkers = async () => {
      for (let ms = 0; ms < PATIENCE_MS; ms += PATIENCE_STEP_MS) {
        this.readMore()
        if (running().length === 0) return
        await sleep(PATIENCE_STEP_MS)
      }
    }
    await waitForWorkers()
    for (const pid of running()) kill(pid)
    await waitForWorkers()
    rmSync(this.folder, { recursive: true, force: true })
  }

  private follow(pid: number, worker: Followed): boolean {
    const { log, read } = worker
    const before = read.requests + read.events
    // Asked first, so that nothing is written between the last read and the mark.
    worker.isDone = existsSync(join(this.folder, pid + SHIM_FILES.done))
    try {
      for (const side of ['requests', 'events'] as const) {
        const path = join(this.folder, pid + SHIM_FILES[side])
        if (!existsSync(path)) continue
        const file = openSync(path, 'r')
        try {
          for (let size = CHUNK_BYTES; size === CHUNK_BYTES; read[side] += size) {
            size = readSync(file, this.chunk, 0, CHUNK_BYTES, read[side])
            log[side].push(this.chunk.subarray(0, size))
          }
        } finally {
          closeSync(file)
        }
      }
      log.catchUp()
    } catch (error) {
      this.problems.add(`The rest of what one worker did could not be read: ${messageOf(error)}.`)
      worker.isDone = true
    }
    return read.requests + read.events > before
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended by itself.
  }
}
