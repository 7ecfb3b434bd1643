// Monty's own ty and parser, for every session of one runtime. There are two lanes, so that they can work ahead on the
// next snippets of a batch, and recent answers are kept, so that Run reuses the last keystroke's.
import { type Finding, isRefusal } from '@shared/findings'
import type { DiagnosticFormat } from '@shared/settings'
import { LRUCache } from 'lru-cache'
import type { MontyException } from '../../monty/events'
import type { Pool } from '../../monty/pool'
import type { CheckContext } from './context'
import { checkerFindings, parserFinding } from './diagnostics'
import { MontyParser } from './dry-feed'
import { Lane } from './lane'

export interface Checked {
  findings: Finding[]
  /** What a host would get from Monty's parser. */
  parser: MontyException | null
}

export const LANE_COUNT = 2
const MAX_PARSED_AHEAD = 24
const SPARE_LANE_IDLE_MS = 3_000

const keyOf = (context: CheckContext | null, source: string) => `${context?.key}\n${source}`

export class Checker {
  /** The one used last comes first. */
  private lanes: [Lane, Lane]
  private readonly answers = new LRUCache<string, Promise<Checked>>({ max: 3 * MAX_PARSED_AHEAD })
  private readonly parser: MontyParser
  private readonly idleTimer: NodeJS.Timeout

  constructor(private readonly pool: Pool) {
    this.parser = new MontyParser(pool)
    this.lanes = [new Lane(pool), new Lane(pool)]
    this.idleTimer = setTimeout(() => this.lanes[1].isIdle && this.lanes[1].release(), SPARE_LANE_IDLE_MS).unref()
  }

  /** @param context null to ask the parser alone */
  check(context: CheckContext | null, source: string): Promise<Checked> {
    const key = keyOf(context, source)
    const answer = this.answers.get(key) ?? this.ask(context, source, () => this.answers.delete(key))
    this.answers.set(key, answer)
    return answer
  }

  /** Unless the parser has read `next` already, has it read that and the upcoming sources in one go. */
  parseAhead(next: string, upcoming: (count: number) => string[]): void {
    if (!this.answers.has(keyOf(null, next)))
      for (const source of upcoming(MAX_PARSED_AHEAD)) void this.check(null, source)
  }

  /** @param forget called if the answer says nothing about the code */
  private async ask(context: CheckContext | null, source: string, forget: () => void): Promise<Checked> {
    const raw = context ? await this.laneFor(context).check(context, source) : null
    const parser = raw && !raw.death ? raw.parser : await this.parser.refusalOf(source)
    if (raw?.death?.cause === 'killed' || parser?.type === 'WorkerCrashed') forget()
    const findings = raw ? checkerFindings(raw) : []
    const isAlreadySaid =
      parser?.type === 'SyntaxError' && findings.some((found) => isRefusal(found) && found.code === 'invalid-syntax')
    return { findings: parser && !isAlreadySaid ? [...findings, parserFinding(parser)] : findings, parser }
  }

  /** Builds the context and has ty read it, so that the next keystroke does not pay for that. */
  async warm(context: CheckContext): Promise<void> {
    if (!this.lanes.some((lane) => lane.key === context.key))
      await this.laneFor(context).check(context, 'print(len([1]) + 1)')
  }

  /** Abandons checks that are taking long, so that a stopped snippet's does not hold up the next. */
  interrupt(): void {
    for (const lane of this.lanes) lane.interruptIfSlow()
  }

  /** Monty's own text for the snippet's diagnostics, from a worker of its own: the format is fixed for a session. */
  async render(context: CheckContext, source: string, format: DiagnosticFormat, color = false): Promise<string> {
    const lane = new Lane(this.pool, { format, color, isForOneCheck: true })
    try {
      return (await lane.check(context, source)).diagnostics ?? ''
    } finally {
      lane.release()
    }
  }

  private laneFor({ key }: CheckContext): Lane {
    const [last, other] = this.lanes
    const keepsLast = last.key === key || (other.key !== key && last.isIdle)
    if (!keepsLast) this.lanes = [other, last]
    this.idleTimer.refresh()
    return this.lanes[0]
  }
}
