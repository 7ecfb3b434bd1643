// Our code in a snippet reports by printing, because Monty cannot call the host from a sort key or a special method.
import type { Segment } from '@shared/results'

/** Starts a line of ours. Unicode keeps this character for a program's internal use. */
export const MARK = '\ufdd0'

/** Takes our lines, each one JSON value, out of what a snippet prints. */
export class MarkedLines<Report> {
  /** The start of a line whose end has not been printed yet. */
  private unfinished: string | null = null

  constructor(
    private readonly onReport: (report: Report) => void,
    private readonly onOutput: (segment: Segment) => void = () => {},
  ) {}

  read(segments: Segment[]): void {
    for (const segment of segments) {
      if (segment.stream === 'stdout') this.split(segment.text)
      else this.onOutput(segment)
    }
  }

  private split(text: string): void {
    for (let at = 0; at < text.length; ) {
      const found = text.indexOf(this.unfinished === null ? MARK : '\n', at)
      const piece = text.slice(at, found < 0 ? undefined : found)
      at += piece.length + 1
      if (this.unfinished !== null) this.unfinished += piece
      else if (piece) this.onOutput({ stream: 'stdout', text: piece })
      if (found < 0) return
      if (this.unfinished !== null) this.finish(this.unfinished)
      this.unfinished = this.unfinished === null ? '' : null
    }
  }

  private finish(line: string): void {
    const report = parsed(line)
    // The snippet has printed the mark itself.
    if (!Array.isArray(report)) this.onOutput({ stream: 'stdout', text: `${MARK}${line}\n` })
    else this.onReport(report as Report)
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    return null
  }
}
