// Turns Monty's names for places, `<python-input-3>` in wrapped code, into places in the snippets as written.
import { MAX_MESSAGE_CHARS } from '@shared/bounds'
import { offsetOfByte, rangeAt, START } from '@shared/positions'
import type { Frame, Place, RunError } from '@shared/results'
import { clip } from '@shared/text'
import type { MontyException, Site, StackFrame } from '../monty/events'
import { reprString } from '../monty/repr'
import { collapseFrames, formatTraceback } from '../monty/traceback'
import { unwrapColumn, unwrapOffset } from '../scratch/value-pause'
import { findStep, type Step } from './record'

export type Origin = Pick<Step, 'entryId' | 'source' | 'wrapped' | 'index' | 'previous'>

const MAX_SHOWN_LINE_CHARS = 400

export class Places {
  private readonly sites = new Map<string, Place>()

  /** @param nameOf how a snippet is called in a traceback */
  constructor(
    private readonly current: Origin,
    private readonly nameOf: (entryId: string) => string,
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
    // Monty sends the bare key. Python, and Monty's own `str(error)`, quote it.
    const thrown = type === 'KeyError' && message ? { type, message: reprString(raw.message) } : raw
    return {
      ...thrown,
      line: shown.at(-1)?.line ?? null,
      frames: shown.map(({ montyFile: _file, hideCaret: _caret, hideName: _name, ...frame }): Frame => frame),
      traceback: formatTraceback(thrown, shown),
      montyText: formatTraceback(
        raw,
        shown.map((frame) => ({ ...frame, file: frame.montyFile })),
      ),
    }
  }

  private originOf(file: string): Origin | null {
    const index = Number(/^<python-input-(\d+)>$/.exec(file)?.[1])
    return index === this.current.index ? this.current : findStep(this.current.previous, (step) => step.index === index)
  }

  private locate({ file, start, end }: Site): Place {
    const origin = this.originOf(file)
    if (!origin) return { ...START, entryId: null, file }
    const offset = (byte: number) => unwrapOffset(origin.wrapped, offsetOfByte(origin.wrapped.code, byte))
    return {
      ...rangeAt(origin.source, offset(start), offset(end)),
      entryId: origin.entryId,
      file: this.nameOf(origin.entryId),
    }
  }

  private frame(frame: StackFrame & { omitted: number }) {
    const origin = this.originOf(frame.file)
    if (!origin) return { ...frame, montyFile: frame.file, entryId: null, text: null }
    const lines = origin.source.split('\n')
    // Our wrapper has one line more than the snippet.
    const [line, endLine] = [Math.min(frame.line, lines.length), Math.min(frame.endLine, lines.length)]
    return {
      ...frame,
      line,
      endLine,
      column: unwrapColumn(origin.wrapped, frame.line, frame.column),
      endColumn: unwrapColumn(origin.wrapped, frame.endLine, frame.endColumn),
      montyFile: frame.file,
      file: this.nameOf(origin.entryId),
      entryId: origin.entryId,
      text: clip(lines[line - 1] ?? '', MAX_SHOWN_LINE_CHARS),
    }
  }
}
