import type { Span } from './syntax'

export interface Edit extends Span {
  text: string
  /** Of insertions at one place, the lowest comes first. */
  order?: number
  /** Where in the source the text comes from, if it is only being moved. */
  copiedFrom?: number
  /** The text that other edits put in the place of what this one removes. */
  makesRoomFor?: string
}

export function replace({ start, end }: Span, text: string): Edit {
  return { start, end, text }
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text }
}

/**
 * Puts text around a span. Spans that start or end together nest as they should.
 * @param isPartOfIt the text belongs to the expression itself, so it goes inside whatever else is put around that
 */
export function wrap({ start, end }: Span, opening: string, closing: string, isPartOfIt = false): Edit[] {
  const order = 1 / (end - start + (isPartOfIt ? 1 : 1.5))
  return [
    { ...insert(start, opening), order },
    { ...insert(end, closing), order: -order },
  ]
}

/** Replaces a span with new text and with parts of the source, which can still be traced to where they were. */
export function compose(span: Span, ...parts: (string | (Span & { source: string }))[]): Edit[] {
  const pieces = parts.map((part, at): Edit => {
    const piece =
      typeof part === 'string'
        ? { text: part }
        : { text: part.source.slice(part.start, part.end), copiedFrom: part.start }
    return { start: span.start, end: span.start, order: 2 + at, ...piece }
  })
  return [...pieces, { ...replace(span, ''), makesRoomFor: pieces.map(({ text }) => text).join('') }]
}

export function inOrder(edits: Edit[]): Edit[] {
  // Of two that wrap the same span, the first opens first and closes last.
  const turn = (at: number) => ((edits[at]?.order ?? 0) < 0 ? -at : at)
  return edits
    .map((edit, at) => ({ edit, turn: turn(at) }))
    .sort(
      ({ edit: a, turn: one }, { edit: b, turn: other }) =>
        a.start - b.start || a.end - b.end || (a.order ?? 0) - (b.order ?? 0) || one - other,
    )
    .map(({ edit }) => edit)
}

/** The part of `source` from `start` to `end`, edited. An edit that overlaps an earlier one is dropped. */
export function applyEdits(source: string, edits: Edit[], start = 0, end = source.length): string {
  let result = ''
  let at = start
  for (const edit of inOrder(edits)) {
    if (edit.start < at) continue
    result += source.slice(at, edit.start) + edit.text
    at = edit.end
  }
  return result + source.slice(at, end)
}

/** Only the line ends of `text`, to stand in for it without moving what follows. */
export function lineEndsOf(text: string): string {
  return text.replace(/[^\n]+/g, '')
}
