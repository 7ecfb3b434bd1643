// Turns Monty's names for places, `<python-input-3>` in instrumented code, into places in the snippets as written.
import { MAX_MESSAGE_CHARS } from '@shared/bounds'
import { lineAt, offsetOfByte, rangeAt, START } from '@shared/positions'
import type { Frame, Place, RunError } from '@shared/results'
import { clip } from '@shared/text'
import type { MontyException, Site, StackFrame } from '../monty/events'
import { reprString } from '../monty/repr'
import type { Thrown } from '../monty/requests'
import { collapseFrames, formatTraceback, rangeText } from '../monty/traceback'
import { type Feed, findFeed } from './record'

type PlacedFeed = Pick<Feed, 'request' | 'code' | 'number' | 'hostNumber' | 'before'>

const MAX_SHOWN_LINE_CHARS = 400

/** Monty sends a KeyError's bare key. Python, and Monty's own `str(error)`, quote it. */
export function asPythonShowsIt({ type, message }: Thrown): Thrown {
  return { type, message: type === 'KeyError' && message ? reprString(message) : message }
}

export class Places {
  private readonly sites = new Map<string, Place>()

  /** @param nameOf what a snippet is called in a traceback */
  constructor(
    private readonly current: PlacedFeed,
    private readonly nameOf: (cellId: string) => string = () => '<snippet>',
  ) {}

  ofSite(site: Site | null): Place | null {
    if (!site) return null
    const key = `${site.file}:${site.start}:${site.end}`
    const place = this.sites.get(key) ?? this.locate(site)
    this.sites.set(key, place)
    return place
  }

  error({ type, message, frames }: MontyException): RunError {
    const shown = collapseFrames(frames.map((frame) => ({ ...frame, text: null }))).map((frame) => this.frame(frame))
    const raw = { type, message: clip(message, MAX_MESSAGE_CHARS) }
    const thrown = asPythonShowsIt(raw)
    return {
      ...thrown,
      line: shown.at(-1)?.line ?? null,
      frames: shown.map(
        ({ montyFile: _file, wholeText: _text, hideCaret: _caret, hideName: _name, ...frame }): Frame => frame,
      ),
      traceback: formatTraceback(thrown, shown),
      montyText: formatTraceback(
        raw,
        shown.map((frame) => ({ ...frame, file: frame.montyFile, text: frame.wholeText })),
      ),
    }
  }

  private feedNamed(file: string): PlacedFeed | null {
    const wanted = Number(/^<python-input-(\d+)>$/.exec(file)?.[1])
    return wanted === this.current.number
      ? this.current
      : findFeed(this.current.before, ({ number }) => number === wanted)
  }

  private locate({ file, start, end }: Site): Place {
    const feed = this.feedNamed(file)
    if (!feed) return { ...START, cellId: null, file }
    const { code, request } = feed
    const offset = (byte: number) => code.sourceOffset(offsetOfByte(code.text, byte))
    return {
      ...rangeAt(code.source, offset(start), offset(end)),
      cellId: request.cellId,
      file: this.nameOf(request.cellId),
    }
  }

  private frame(frame: StackFrame & { omitted: number }) {
    const feed = this.feedNamed(frame.file)
    if (!feed) return { ...frame, montyFile: frame.file, cellId: null, text: null, wholeText: null }
    const { code, request } = feed
    const { line, column } = code.sourcePosition(frame)
    const end = code.sourcePosition({ line: frame.endLine, column: frame.endColumn })
    return {
      ...frame,
      line,
      column,
      endLine: end.line,
      endColumn: end.column,
      montyFile: `<python-input-${feed.hostNumber}>`,
      wholeText: clip(rangeText(code.source, { ...frame, line, endLine: end.line }), MAX_MESSAGE_CHARS),
      file: this.nameOf(request.cellId),
      cellId: request.cellId,
      text: clip(lineAt(code.source, line), MAX_SHOWN_LINE_CHARS),
    }
  }
}
