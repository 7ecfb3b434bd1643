// The workers of one runtime. Starting a process takes milliseconds, so workers are
// reset and reused, and a spare is started ahead of need.
import type { SessionOptions } from './requests'
import type { Runtime } from './runtime'
import { Worker } from './worker'

/** A trial run may give back this many: its runner, its stubs' worker, and the copies that it looked into. */
const MAX_IDLE = 4
const SPARE_DELAY_MS = 50
/** After a pause of this length, one idle worker is enough. */
const TRIM_AFTER_MS = 2_000
/** A reset worker does not give its memory back to the system. */
const MAX_REUSED_BYTES = 32 * 2 ** 20

export class Pool {
  private readonly workers = new Set<Worker>()
  private idle: Worker[] = []
  private spareTimer: NodeJS.Timeout | undefined
  private readonly trimTimer = setTimeout(() => this.trim(), TRIM_AFTER_MS).unref()
  private isClosed = false

  constructor(readonly runtime: Runtime) {}

  get pids(): number[] {
    return [...this.workers].flatMap((worker) => worker.pid ?? [])
  }

  /** A worker with a fresh session. If it cannot start, its first reply says why. */
  acquire(options: SessionOptions = {}): Worker {
    const worker = this.idle.shift() ?? this.spawn()
    if (this.isClosed) worker.kill()
    void worker.send({ kind: 'configure', protocol: this.runtime.protocol, ...options })
    if (this.idle.length === 0) this.keepSpare()
    return worker
  }

  release(worker: Worker): void {
    if (worker.isBusy) worker.kill()
    else void this.keepIfSmall(worker)
  }

  async use<T>(options: SessionOptions, work: (worker: Worker) => Promise<T>): Promise<T> {
    const worker = this.acquire(options)
    try {
      return await work(worker)
    } finally {
      this.release(worker)
    }
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.spareTimer)
    for (const worker of this.workers) worker.kill()
  }

  private async keepIfSmall(worker: Worker): Promise<void> {
    const { totalBytes } = await worker.growth()
    if (!worker.isAlive || totalBytes > MAX_REUSED_BYTES || this.idle.length >= MAX_IDLE) return worker.kill()
    worker.reset()
    this.idle.push(worker)
    this.trimTimer.refresh()
  }

  private trim(): void {
    for (const worker of this.idle.slice(1)) worker.kill()
  }

  private keepSpare(): void {
    clearTimeout(this.spareTimer)
    this.spareTimer = setTimeout(() => {
      if (!this.isClosed && this.idle.length === 0) this.idle.push(this.spawn())
    }, SPARE_DELAY_MS).unref()
  }

  private spawn(): Worker {
    const worker: Worker = new Worker(this.runtime.path, () => {
      this.workers.delete(worker)
      this.idle = this.idle.filter((other) => other !== worker)
    })
    this.workers.add(worker)
    return worker
  }
}
