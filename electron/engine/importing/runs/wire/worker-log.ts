// Follows what a host and one worker said to each other, and splits it into Monty sessions.
import { createHash } from 'node:crypto'
import { MAX_OUTPUT_CHARS } from '@shared/bounds'
import { appendOutput, type Segment } from '@shared/results'
import { decodeEvent, type Exchange, type TurnEnd } from '../../../monty/events'
import { FrameSplitter } from '../../../monty/frames'
import { type Configuration, decodeRequest } from '../../../monty/read-requests'
import type { Outcome, Request } from '../../../monty/requests'

export interface SeenFeed {
  request: Extract<Request, { kind: 'feed' }>
  exchanges: Exchange[]
  output: Segment[]
  printedChars: number
  /** Absent while it runs, and if the worker was killed. */
  end?: TurnEnd
}

export interface SeenSession {
  configuration: Configuration
  feeds: SeenFeed[]
  /** Checksums of the snapshot that it started from, and of the last that was taken of it. */
  loaded?: string
  dumped?: string
}

export class WorkerLog {
  private readonly unpaired: Record<'requests' | 'events', Uint8Array[]> = { requests: [], events: [] }
  readonly requests = new FrameSplitter((frame) => this.unpaired.requests.push(frame))
  readonly events = new FrameSplitter((frame) => this.unpaired.events.push(frame))
  private session: SeenSession | null = null
  private feed: SeenFeed | null = null
  private isWorkersTurn = false
  private calls = new Map<number, Exchange>()

  constructor(private readonly onSession: (session: SeenSession) => void) {}

  /** They take turns: each request is followed by any number of prints, and one other event. */
  catchUp(): void {
    const taken = { requests: 0, events: 0 }
    for (;;) {
      const side = this.isWorkersTurn ? 'events' : 'requests'
      const frame = this.unpaired[side][taken[side]]
      if (!frame) break
      taken[side]++
      if (this.isWorkersTurn) this.takeEvent(frame)
      else this.takeRequest(frame)
    }
    for (const side of ['requests', 'events'] as const) this.unpaired[side].splice(0, taken[side])
  }

  private takeRequest(frame: Uint8Array): void {
    const { configuration, request } = decodeRequest(frame)
    this.isWorkersTurn = true
    if (configuration) {
      this.session = { configuration, feeds: [] }
      this.feed = null
      this.onSession(this.session)
    }
    if (!this.session) return
    switch (request?.kind) {
      case 'feed':
        this.feed = { request, exchanges: [], output: [], printedChars: 0 }
        this.calls = new Map()
        this.session.feeds.push(this.feed)
        break
      case 'load':
        this.session.loaded = checksumOf(request.state)
        this.feed = null
        break
      case 'resumeCall':
        this.answer(this.calls.get(request.callId), request.outcome, false)
        break
      case 'resumeLookup':
        this.answer(this.feed?.exchanges.at(-1), request.outcome, false)
        break
      case 'resumeFutures':
        for (const { callId, outcome } of request.settled) this.answer(this.calls.get(callId), outcome, true)
    }
  }

  private answer(exchange: Exchange | undefined, outcome: Outcome | { kind: 'future' }, isAsync: boolean): void {
    if (exchange) Object.assign(exchange, outcome.kind === 'future' ? { isAsync: true } : { outcome, isAsync })
  }

  private takeEvent(frame: Uint8Array): void {
    const event = decodeEvent(frame)
    const { feed } = this
    this.isWorkersTurn = event.kind === 'print'
    if (event.kind === 'dump' && this.session) this.session.dumped = checksumOf(event.state)
    if (!feed || feed.end) return
    switch (event.kind) {
      case 'print': {
        const segments = feed.printedChars > MAX_OUTPUT_CHARS ? [] : event.read()
        feed.printedChars += segments.reduce((sum, { text }) => sum + text.length, 0)
        feed.output = appendOutput(feed.output, segments)
        break
      }
      case 'call':
      case 'os':
      case 'lookup': {
        const exchange = { asked: event, isAsync: false }
        feed.exchanges.push(exchange)
        if (event.kind !== 'lookup') this.calls.set(event.callId, exchange)
        break
      }
      case 'complete':
      case 'error':
      case 'typingError':
      case 'fatal':
        if (!event.stillSuspended) feed.end = event
    }
  }
}

function checksumOf(state: Uint8Array): string {
  return createHash('sha1').update(state).digest('hex')
}
