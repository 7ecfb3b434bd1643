// Previews inside loops, branches and functions: the last value at each place, and how often it was passed. Counting
// slows a snippet down, so it has a run of its own, on which no verdict rests.

import type { Preview } from '@shared/findings'
import { positionAt } from '@shared/positions'
import { formatCount } from '@shared/text'
import { isValueStatement, targetNames } from '../python/statements'
import type { Node } from '../python/syntax'
import type { RunOptions } from '../run/ending'
import { after, before, type Insertion, type Instrumentation, ownName, withProgram } from '../run/instrument'
import { MARK, MarkedLines } from '../run/marked-lines'
import PROGRAM from './last_values.py?raw'

const MAX_PLACES = 300
const NOTE = ownName('note')

interface Place {
  line: number
  /** What stands before the value. With none, it is an expression's, and `None` is not worth showing. */
  caption: string
  insert(label: number): Insertion[]
}

type Run = (instrumentation: Instrumentation, options: Pick<RunOptions, 'watch' | 'afterwards'>) => Promise<unknown>

export async function innerPreviews(root: Node, run: Run): Promise<Preview[]> {
  const places = root.find('block').flatMap(placesIn).slice(0, MAX_PLACES)
  if (places.length === 0) return []
  const lines = new Map<number, { count: number; texts: string[] }>()
  const marks = new MarkedLines<[label: number, count: number, text: string]>(([label, count, text]) => {
    const place = places[label]
    if (!place || (!place.caption && text === 'None')) return
    lines.set(place.line, { count, texts: [...(lines.get(place.line)?.texts ?? []), place.caption + text] })
  })
  const program = { source: PROGRAM, constants: { MARK }, exports: ['note', 'report'] }
  const calls = places.flatMap((place, label) => place.insert(label))
  await run(withProgram(root, program, calls), {
    watch: { onPrint: (print) => marks.read(print.read()) },
    afterwards: async (feed) => void (await feed(`${ownName('report')}()`)),
  })
  return [...lines].map(([line, { count, texts }]) => ({
    line,
    text: `${count > 1 ? `${formatCount(count)} times, last: ` : ''}${texts.join(', ')}`,
    isError: false,
  }))
}

function placesIn({ parent, field, children }: Node): Place[] {
  const [first] = children
  // A class body takes only definitions, and `match` only cases.
  if (!first || !parent || ['class_definition', 'match_statement'].includes(parent.type)) return []
  const targets = parent.type === 'for_statement' && field === 'body' ? targetNames(parent.get('left')) : []
  const loopVariables = targets.map((name) => ({
    line: lineAt(parent, parent.start),
    caption: `${name} = `,
    insert: (label: number) => [before(first, `${NOTE}(${label}, ${name})`)],
  }))
  return [...loopVariables, ...children.flatMap(placesOf)]
}

function placesOf(statement: Node): Place[] {
  const [inner] = statement.children
  const line = lineAt(statement, statement.end)
  const around = (caption: string, { start, end }: Node): Place => ({
    line,
    caption,
    insert: (label) => [
      { at: start, text: `${caption && ' '}${NOTE}(${label}, (` },
      { at: end, text: '))' },
    ],
  })
  if (!inner) return []
  if (statement.type === 'return_statement') return [around('returns ', inner)]
  if (isValueStatement(statement)) return /^(string|ellipsis)$/.test(inner.type) ? [] : [around('', statement)]
  const names = inner.type.endsWith('assignment') && inner.get('right') ? targetNames(inner.get('left')) : []
  return names.map((name) => ({
    line,
    caption: `${name} = `,
    insert: (label) => [after(statement, `${NOTE}(${label}, ${name})`)],
  }))
}

function lineAt({ source }: Node, offset: number): number {
  return positionAt(source, offset).line
}
