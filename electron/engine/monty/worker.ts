// One `monty subprocess`. Requests may be sent without waiting: the worker answers them in order. A worker that dies
// in a session answers every request, then and later, with the reason.

import { messageOf } from '@shared/text'

import { type Child, startChild } from '../child-process'
import { decodeEvent, type Print, type TurnEnd } from './events'
import { FrameSplitter } from './frames'
import { encodeRequest, type Request } from './requests'
import { residentBytesOf } from './resident-bytes'

export interface Death {
  kind: 'died'
  /** `killed` is on our own orders; `timeout` by the watchdog. */
  cause: 'killed' | 'timeout' | 'memory' | 'crash'
  detail: string
}

export type Reply = TurnEnd | Death

export interface TurnOptions {
  onPrint?(print: Print): void
  /** The worker is killed if the turn has not ended by then. */
  timeoutMs?: number
}

interface Turn extends Pick<TurnOptions, 'onPrint'> {
  kind: Request['kind']
  frame: Uint8Array[]
  resolve(reply: Reply): void
  sentAt: number
  timer?: NodeJS.Timeout
}

const OUT_OF_MEMORY_EXIT = 65
/** What a worker's own code takes, with no session in it. */
const EMPTY_WORKER_BYTES = 12 * 2 ** 20
/** In less time than this a worker cannot have grown by much. */
const BUSY_MS_BETWEEN_MEASUREMENTS = 2

export class Worker {
  private child: Child
  private hasBeenReplaced = false
  private readonly turns: Turn[] = []
  private death: Death | null = null
  private residentBytes = EMPTY_WORKER_BYTES
  private bytesAtReset = EMPTY_WORKER_BYTES
  private unmeasuredMs = 0

  constructor(
    private readonly path: string,
    private readonly onDeath: () => void = () => {},
  ) {
    this.child = this.start()
  }

  get pid(): number | undefined {
    return this.child.pid
  }

  get isAlive(): boolean {
    return !this.death
  }

  get isBusy(): boolean {
    return this.turns.length > 0
  }

  send(request: Request, { onPrint, timeoutMs }: TurnOptions = {}): Promise<Reply> {
    if (this.death) return Promise.resolve(this.death)
    const frame = encodeRequest(request)
    return new Promise((resolve) => {
      const timer = timeoutMs === undefined ? undefined : setTimeout(() => this.die('timeout', ''), timeoutMs)
      this.turns.push({ kind: request.kind, frame, onPrint, resolve, sentAt: performance.now(), timer })
      this.write(frame)
    })
  }

  kill(): void {
    this.die('killed', '')
  }

  /** How much resident memory has grown since the worker started, and in this session. 0 if the system does not tell. */
  async growth(): Promise<{ totalBytes: number; sessionBytes: number }> {
    // Off Linux a measurement starts a process.
    if (this.pid && this.unmeasuredMs > BUSY_MS_BETWEEN_MEASUREMENTS) {
      this.unmeasuredMs = 0
      this.residentBytes = await residentBytesOf(this.pid).catch(() => 0)
    }
    const since = (bytes: number) => Math.max(this.residentBytes - bytes, 0)
    return { totalBytes: since(EMPTY_WORKER_BYTES), sessionBytes: since(this.bytesAtReset) }
  }

  /** Ends the session, so that another can be configured. */
  reset(): void {
    this.hasBeenReplaced = false
    this.bytesAtReset = Math.max(this.residentBytes, EMPTY_WORKER_BYTES)
    void this.send({ kind: 'reset' })
  }

  /** A dump's buffers count against `max_memory`, and can kill the worker. Below a fifth of it, none has. */
  async isSafeToDump(maxMemory = Infinity): Promise<boolean> {
    return (await this.growth()).sessionBytes < maxMemory / 5
  }

  private start(): Child {
    const child = startChild(this.path, ['subprocess'])
    const splitter = new FrameSplitter((frame) => this.receive(decodeEvent(frame)))
    child.stdout.on('data', (chunk: Buffer) => {
      try {
        if (!this.death) splitter.push(chunk)
      } catch (error) {
        this.die('crash', `it sent a malformed frame: ${messageOf(error)}`)
      }
    })
    child.on('error', (error) => this.die('crash', error.message))
    child.on('close', (code, signal) => {
      if (signal && this.replaceIfUnused()) return
      const how = signal ? `it was ended by ${signal}` : `it exited with status ${code}`
      this.die(
        code === OUT_OF_MEMORY_EXIT ? 'memory' : 'crash',
        [how, child.stderrTail.trim()].filter(Boolean).join(': '),
      )
    })
    return child
  }

  /**
   * A process that is killed while it waits in the pool may be handed out before we hear of that. It has then not
   * answered `configure`, and so has run nothing of the session. Another takes its place, once.
   */
  private replaceIfUnused(): boolean {
    if (this.hasBeenReplaced || !this.turns.some(({ kind }) => kind === 'configure')) return false
    this.hasBeenReplaced = true
    this.residentBytes = this.bytesAtReset = EMPTY_WORKER_BYTES
    this.child = this.start()
    for (const { frame } of this.turns) this.write(frame)
    return true
  }

  /** Waking the worker costs more than most requests do, so those that are sent before we next wait go in one write. */
  private write(frame: Uint8Array[]): void {
    const { stdin } = this.child
    if (stdin.writableCorked === 0) {
      stdin.cork()
      process.nextTick(() => stdin.uncork())
    }
    for (const piece of frame) stdin.write(piece)
  }

  private receive(event: Print | TurnEnd): void {
    if (event.kind === 'print') this.turns[0]?.onPrint?.(event)
    else if (event.kind === 'fatal') this.die('crash', event.message)
    else this.settle(event)
  }

  private settle(reply: Reply): void {
    const turn = this.turns.shift()
    clearTimeout(turn?.timer)
    if (turn) this.unmeasuredMs += performance.now() - turn.sentAt
    turn?.resolve(reply)
  }

  private die(cause: Death['cause'], detail: string): void {
    if (this.death) return
    this.death = { kind: 'died', cause, detail }
    this.child.kill('SIGKILL')
    while (this.isBusy) this.settle(this.death)
    this.onDeath()
  }
}
