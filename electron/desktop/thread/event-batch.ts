import type { SessionEvent } from '@shared/transcript'

const FRAME_MS = 30

/** Sends a session's events together. A quick snippet then costs the page one render: its result. */
export class EventBatch {
  private events: SessionEvent[] = []
  private follower: (() => void) | null = null
  private timer: NodeJS.Timeout | undefined

  constructor(private readonly send: (events: SessionEvent[]) => void) {}

  add(event: SessionEvent, isBusy: boolean): void {
    this.events.push(event)
    const isEndOfRun = event.type === 'state' && event.state.isBusy === false
    const isStartOfRun = event.type === 'cell' && event.cell.phase === 'queued'
    if (isEndOfRun || !(isBusy || isStartOfRun)) this.flush()
    else this.timer ??= setTimeout(() => this.flush(), FRAME_MS)
  }

  /** Sends other news behind the events that wait, so that it takes no frame before them. Only the latest is sent. */
  follow(send: () => void): void {
    this.follower = send
    if (this.events.length === 0) this.flush()
  }

  flush(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    if (this.events.length > 0) this.send(this.events.splice(0))
    this.follower?.()
    this.follower = null
  }
}
