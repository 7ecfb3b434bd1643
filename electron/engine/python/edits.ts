interface Span {
  start: number
  end: number
}

export interface Edit extends Span {
  text: string
  /** Of insertions at one place, the lowest comes first. */
  order?: number
}

export function replace({ start, end }: Span, text: string): Edit {
  return { start, end, text }
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text }
}

/** Puts text around a span. Spans that start or end together nest as they should. */
export function wrap({ start, end }: Span, opening: string, closing: string): Edit[] {
  const order = 1 / (end - start + 1)
  return [
    { ...insert(start, opening), order },
    { ...insert(end, closing), order: -order },
  ]
}

export function collide(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end
}

/** The part of `source` from `start` to `end`, edited. An edit that overlaps an earlier one is dropped. */
export function applyEdits(source: string, edits: Edit[], start = 0, end = source.length): string {
  let result = ''
  let at = start
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end || (a.order ?? 0) - (b.order ?? 0))) {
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
