// Turns rewrites into edits that can all be made at once: theirs, and those that add the helpers and imports they need.
import { applyEdits, type Edit, insert, replace } from '../python/edits'
import { isEchoed } from '../python/names'
import { type Outline, statementOf } from '../python/outline'
import type { Span } from '../python/syntax'
import { lineStartOf } from './editing/lines'
import { withGlobals } from './helpers/globals'
import type { Rewrite, Subject } from './rule'

export interface Batch {
  /** One that collides with an earlier one is not among them, and is left for another time. */
  made: Rewrite[]
  edits: Edit[]
  /** The imports and the helpers. */
  additions: Edit[]
}

/** null if an earlier snippet has rebound a builtin that is needed. */
export function batchOf(rewrites: Rewrite[], subject: Subject): Batch | null {
  const { outline } = subject
  const taken = new TakenText(outline.source.length)
  const made = [...new Set(rewrites)].filter(({ edits }) => taken.take(edits))
  const named = withGlobals(
    taken.edits,
    made.flatMap(({ takesOver = [] }) => takesOver),
    subject,
  )
  const kept = [...keepingEchoes(outline, taken.edits), ...keepingComments(outline, taken)]
  return named && { made, edits: [...kept, ...named.edits], additions: named.additions }
}

export function rewritten(source: string, { edits, additions }: Batch): string {
  return applyEdits(source, [...additions, ...edits])
}

/** Which parts of the source have been edited. Rewrites may share an edit, but no two edits may overlap. */
class TakenText {
  readonly edits: Edit[] = []
  private readonly keys = new Set<string>()
  /** Even places are the gaps between characters, and odd ones the characters. */
  private readonly marks: Uint8Array
  private static readonly REPLACED = 1
  private static readonly INSERTED_AT = 2

  constructor(length: number) {
    this.marks = new Uint8Array(2 * length + 1)
  }

  /** @returns false, having taken none, if one of them collides */
  take(edits: Edit[]): boolean {
    const keyOf = ({ start, end, order, text, makesRoomFor = '' }: Edit) =>
      [start, end, order, text, makesRoomFor].join()
    const fresh = [...new Map(edits.map((edit) => [keyOf(edit), edit])).values()].filter(
      (edit) => !this.keys.has(keyOf(edit)),
    )
    for (const edit of fresh) {
      if (this.collides(edit)) {
        this.marks.fill(0)
        for (const each of this.edits) this.mark(each)
        return false
      }
      this.mark(edit)
    }
    for (const edit of fresh) this.keys.add(keyOf(edit))
    for (const edit of fresh) this.edits.push(edit)
    return true
  }

  isReplaced(offset: number): boolean {
    return this.marks[2 * offset + 1] === TakenText.REPLACED
  }

  private collides({ start, end }: Span): boolean {
    return start === end
      ? this.marks[2 * start] === TakenText.REPLACED
      : this.marks.subarray(2 * start + 1, 2 * end).some(Boolean)
  }

  private mark({ start, end }: Span): void {
    if (start === end) this.marks[2 * start] = TakenText.INSERTED_AT
    else this.marks.fill(TakenText.REPLACED, 2 * start + 1, 2 * end)
  }
}

/** A comment inside what is replaced goes above its statement, unless the rewrite has moved it or is about it. */
function keepingComments(outline: Outline, taken: TakenText): Edit[] {
  return outline.comments
    .filter(({ start }) => taken.isReplaced(start))
    .flatMap((comment) => {
      const text = outline.source.slice(comment.start, comment.end)
      const remover = taken.edits.find(({ start, end }) => start <= comment.start && comment.start < end)
      const takesCode = remover && outline.source.slice(remover.start, comment.start).trim()
      if (!takesCode || text.startsWith('# type:') || taken.edits.some((edit) => edit.text.includes(text))) return []
      const statement = statementOf(outline.nodeAt(remover.start, remover.start + 1))
      const at = Math.min(statement.parent ? lineStartOf(statement) : Infinity, remover.start)
      return at > 0 && taken.isReplaced(at - 1) && taken.isReplaced(at)
        ? []
        : insert(at, `${statement.margin}${text}\n`)
    })
}

/** `{size=}` would print the rewritten expression, so it becomes `size={size!r}`. */
function keepingEchoes(outline: Outline, edits: Edit[]): Edit[] {
  return outline
    .of('interpolation')
    .filter((node) => isEchoed(node) && edits.some(({ start, end }) => node.start < start && end < node.end))
    .flatMap(({ source, start, end, tokens, children: [, suffix] }) => {
      const sign = { start: tokens?.find(({ type }) => type === '=')?.start ?? start, end: suffix?.start ?? end - 1 }
      const text = source.slice(start + 1, sign.end)
      // Text that means something in an f-string goes in as a string of its own.
      const echo = /["'\\{}\n]/.test(text) ? `{${JSON.stringify(text)}}` : text
      return [insert(start, echo), replace(sign, suffix ? '' : '!r')]
    })
}
