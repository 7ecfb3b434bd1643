// Where a stand-in is not the whole of what it stands for. A use that it would get wrong has a caveat or no rewrite.
import { readParameters } from '../../python/functions'
import { stringOf } from '../../python/literals'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { argumentAt, isSplat } from '../editing/expressions'
import type { Helper } from '../helpers/library'
import { cannot } from '../rule'

/** What a log record has in CPython, and that only its interpreter knows. */
const LOG_FIELDS = [
  'lineno',
  'funcName',
  'filename',
  'pathname',
  'module',
  'process',
  'processName',
  'thread',
  'threadName',
  'created',
  'msecs',
  'relativeCreated',
]

/** Gives up if a call has an argument that the stand-in does not take. */
export function requireItsArguments(use: Node, { statement }: Helper, outline: Outline): void {
  const call = callOf(use)
  const isAClass = statement.type === 'class_definition'
  const definition = isAClass
    ? statement.get('body')?.children.find((each) => each.get('name')?.text === '__init__')
    : statement
  if (!call || definition?.type !== 'function_definition') return
  const parameters = readParameters(definition.get('parameters')).slice(isAClass ? 1 : 0)
  const { positional, keywords } = argumentsOf(call)
  const has = (kind: string) => parameters.some((each) => each.kind === kind)
  const unknown = has('kwargs')
    ? undefined
    : [...keywords.keys()].find((name) => !parameters.some((each) => each.name === name))
  const isTooMany =
    !has('args') &&
    positional.filter((each) => !isSplat(each)).length > parameters.filter(({ kind }) => kind === 'either').length
  if (unknown || isTooMany)
    cannot(
      `What stands in for \`${use.text}\` does not take ${unknown ? `\`${unknown}\`` : 'so many arguments'}, as on line ${outline.rangeOf(call).line}.`,
    )
}

export function caveatFor(
  module: string,
  uses: { use: Node; standIn: Helper }[],
  outline: Outline,
): string | undefined {
  const callsOf = (...names: string[]) =>
    uses.flatMap(({ use, standIn }) => (names.includes(standIn.name) && callOf(use)) || [])
  if (module === 'logging') {
    const formats = [
      ...callsOf('basicConfig').map((call) => argumentAt(call, 9, 'format')),
      ...callsOf('Formatter').map((call) => argumentAt(call, 0, 'fmt')),
    ]
    const texts = formats
      .flatMap((node) => (node ? [node, ...outline.valuesOf(node)] : []))
      .map((node) => stringOf(node) ?? '')
    const field = LOG_FIELDS.find((name) =>
      texts.some((text) => wordsOf(text).has(name) && (text.includes(`(${name})`) || text.includes(`{${name}`))),
    )
    if (field) cannot(`Monty cannot tell a log record's \`${field}\`.`)
    const showsTracebacks =
      outline.methodCalls('exception').length +
        outline.named('keyword_argument', 'exc_info', 'name').length +
        callsOf('logging_exception').length >
      0
    return showsTracebacks ? 'A logged exception has no traceback, only its type and its text.' : undefined
  }
  const isTakenApart = ({ field, parent }: Node) =>
    (field === 'value' && parent?.type === 'subscript') ||
    parent?.type.startsWith('for_') ||
    parent?.get('left')?.type.includes('pattern')
  const weekdays = module === 'calendar' ? flowOf(callsOf('monthrange'), outline).ends : []
  return weekdays.every(isTakenApart)
    ? undefined
    : 'In the repr of what `monthrange` gives, the weekday is a plain number.'
}
