// Rewrites a snippet so that a trial of it tells the value of each top-level statement, and which places it reached.
import type { Preview } from '@shared/findings'
import { positionAt } from '@shared/positions'
import { reprString } from '../monty/repr'
import { applyEdits, type Edit, insert } from '../python/edits'
import { type Outline, statementOf } from '../python/outline'
import { isValueStatement, targetNames } from '../python/statements'
import type { Node } from '../python/syntax'
import { REPR_PROGRAM } from './inspector-program'

const MARK = '\x1e'
const MAX_PREVIEWS = 100
const MAX_PREVIEW_CHARS = 100

/** It prints what it sees, so that a run which is cut short has still told of the statements before. */
const WATCHER = `${REPR_PROGRAM}
import json
reached = set()

def see(line, names, *values):
    texts = [show(value, ${MAX_PREVIEW_CHARS}, True)[0] for value in values]
    text = ', '.join([name + ' = ' + text for name, text in zip(names, texts)]) if names else texts[0]
    if names or values[0] is not None:
        print('${MARK}' + json.dumps([line, text]) + '${MARK}')

def reach(index):
    if index not in reached:
        reached.add(index)
        print('${MARK}' + str(index) + '${MARK}')
`

/** Fed first. The snippet may have shadowed `exec`, so that comes as an input. */
export const WATCHER_SET_UP = `__playground_watcher__ = {}
__playground_exec__(${reprString(WATCHER)}, __playground_watcher__)
__playground_see__ = __playground_watcher__['see']
__playground_reach__ = __playground_watcher__['reach']`

export function watchedSource(outline: Outline, places: Node[], wantsValues: boolean): string {
  const values = wantsValues ? outline.root.children.slice(0, MAX_PREVIEWS).flatMap(seeing) : []
  return applyEdits(outline.source, [...places.map(reaching), ...values])
}

export function readWatched(printed: string): { previews: Preview[]; reached: Set<number> } {
  const reports = [
    ...printed.matchAll(
      new RegExp(
        `${MARK}(?:(\\d+)|\\[(\\d+), ("(?:[^"\\\\\\p{Cc}]|\\\\["\\\\bfnrt]|\\\\u[\\da-f]{4})*")\\])${MARK}`,
        'gu',
      ),
    ),
  ]
  return {
    previews: reports.flatMap(([, , line, text]) =>
      text ? [{ line: Number(line), text: JSON.parse(text), isError: false }] : [],
    ),
    reached: new Set(reports.flatMap(([, index]) => (index ? [Number(index)] : []))),
  }
}

function seeing(statement: Node): Edit[] {
  const { line } = positionAt(statement.source, statement.end)
  const [inner] = statement.children
  if (isValueStatement(statement)) {
    // A literal would only be repeated.
    const isLiteral =
      statement.children.length === 1 &&
      /^(string|integer|float|true|false)$/.test(inner?.type ?? '') &&
      statement.find('interpolation').length === 0
    return isLiteral ? [] : [insert(statement.start, `__playground_see__(${line}, (), (`), insert(statement.end, '))')]
  }
  const names = inner?.type.endsWith('assignment') && inner.get('right') ? targetNames(inner.get('left')) : []
  return names.length > 0
    ? [insert(inner?.end ?? 0, `; __playground_see__(${line}, [${names.map(reprString)}], ${names})`)]
    : []
}

function reaching(place: Node, index: number): Edit {
  let statement = statementOf(place)
  // A class body takes only definitions, and `match` only cases.
  while (statement.parent?.parent && ['class_definition', 'match_statement'].includes(statement.parent.parent.type))
    statement = statementOf(statement.parent.parent)
  const isCompound = statement.find('block').length > 0
  return insert(statement.start, `__playground_reach__(${index})${isCompound ? `\n${statement.margin}` : '; '}`)
}
