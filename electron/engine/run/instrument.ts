// Adds our own code to a snippet, and maps places in the result back to the snippet as it was written.
import { offsetAt, type Position, positionAt } from '@shared/positions'
import { lastExpression } from '../python/statements'
import { pauseAround } from './pause'

export interface Insertion {
  at: number
  text: string
}

/** The snippet made to pause with its last expression's value in hand. */
export function instrument(source: string, more: Insertion[] = []): InstrumentedCode {
  const last = lastExpression(source)
  return new InstrumentedCode(source, [...more, ...(last ? pauseAround(last, null) : [])])
}

export class InstrumentedCode {
  readonly text: string
  private readonly insertions: Insertion[]

  /** @param insertions at one offset, they go in this order */
  constructor(
    readonly source: string,
    insertions: Insertion[],
  ) {
    this.insertions = insertions.toSorted((a, b) => a.at - b.at)
    const pieces = this.insertions.map(
      ({ at, text }, index) => source.slice(this.insertions[index - 1]?.at ?? 0, at) + text,
    )
    this.text = pieces.join('') + source.slice(this.insertions.at(-1)?.at)
  }

  /** An offset inside our own code becomes the one at which that was inserted. */
  sourceOffset(offset: number): number {
    let added = 0
    for (const { at, text } of this.insertions) {
      if (offset < at + added + text.length) return Math.min(offset - added, at)
      added += text.length
    }
    return offset - added
  }

  sourcePosition(position: Position): Position {
    if (this.insertions.length === 0) return position
    return positionAt(this.source, this.sourceOffset(offsetAt(this.text, position)))
  }
}
