// Adds our own code to a snippet, and maps places in the result back to the snippet as it was written.
import { offsetAt, type Position, positionAt } from '@shared/positions'
import { builtin, type Value } from '../monty/values'
import { lastExpression } from '../python/statements'
import type { Node } from '../python/syntax'
import DESCRIBE from './describe.py?raw'
import { around, pauseWrapper } from './pause'

export interface Insertion {
  at: number
  text: string
  /** It wraps a part of a statement, so the pause around a last expression goes outside it. */
  isInExpression?: boolean
}

/** Code that is added to a snippet to see what it does, and the values that this code needs. */
export interface Instrumentation {
  insertions: Insertion[]
  inputs: Record<string, Value>
}

export const NO_INSTRUMENTATION: Instrumentation = { insertions: [], inputs: {} }

/** The snippet made to pause with its last expression's value in hand. */
export function instrument(
  source: string,
  { insertions } = NO_INSTRUMENTATION,
  wrapper = pauseWrapper(null),
): InstrumentedCode {
  const last = lastExpression(source)
  if (!last) return new InstrumentedCode(source, insertions)
  const inner = insertions.filter(({ at, isInExpression }) => isInExpression && at >= last.start)
  const outer = insertions.filter(({ at, isInExpression }) => !isInExpression || at < last.start)
  const [opening, closing] = around(last, wrapper)
  return new InstrumentedCode(source, [...outer, opening, ...inner, closing])
}

export function before(statement: Node, code: string): Insertion {
  return { at: statement.start, text: code + separatorFor(statement) }
}

export function after(statement: Node, code: string): Insertion {
  return { at: statement.end, text: separatorFor(statement) + code }
}

function separatorFor(statement: Node): string {
  return statement.find('block').length > 0 ? `\n${statement.margin}` : '; '
}

/** What a snippet calls a name of ours. The variables that are listed leave these out. */
export function ownName(name: string): string {
  return `__playground_${name}__`
}

interface Program {
  source: string
  /** Its globals, as JSON that is also Python. */
  constants: object
  /** Those that the snippet gets, each under its `ownName`. */
  exports: readonly string[]
}

/** Loads a program of ours, beside describe.py and in globals of its own, before the snippet starts. */
export function withProgram(root: Node, { source, constants, exports }: Program, calls: Insertion[]): Instrumentation {
  const first = root.children.find(({ type }) => type !== 'future_import_statement')
  if (!first) return NO_INSTRUMENTATION
  const globals = ownName('globals')
  const prologue = [
    `${globals} = ${JSON.stringify(constants)}`,
    `${ownName('exec')}(${ownName('program')}, ${globals})`,
    ...exports.map((name) => `${ownName(name)} = ${globals}['${name}']`),
  ]
  return {
    insertions: [before(first, prologue.join('; ')), ...calls],
    inputs: {
      [ownName('exec')]: builtin('exec'),
      [ownName('locals')]: builtin('locals'),
      [ownName('program')]: `${DESCRIBE}\n${source}`,
    },
  }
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
