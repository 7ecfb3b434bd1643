export interface Edit {
  start: number
  end: number
  text: string
}

export function replace({ start, end }: { start: number; end: number }, text: string): Edit {
  return { start, end, text }
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text }
}

/** The part of `source` from `start` to `end`, edited. An edit that overlaps an earlier one is dropped. */
export function applyEdits(source: string, edits: Edit[], start = 0, end = source.length): string {
  let result = ''
  let at = start
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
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
