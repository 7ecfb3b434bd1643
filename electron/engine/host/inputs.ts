// The values that a host gives a snippet as globals: the session's, and a snippet's own in `#<- name = value` lines at
// its top. A real host declares them to the checker, so we do too.
import type { Settings } from '@shared/settings'
import { recentMemo } from '../memo'
import { isCompound, typeName, type Value } from '../monty/values'
import { readValue } from '../python/read-value'
import { isIdentifier } from '../python/statements'
import { parseExpression } from '../python/syntax'
import type { Catalog } from './declarations/catalog'

/** A formatter puts a space after the `#`. */
const OWN_INPUT = /^# ?<- *([\p{ID_Start}_]\p{ID_Continue}*) *= *(\S.*)$/u
const TYPE_IMPORTS = 'import datetime as _datetime, decimal as _decimal, pathlib as _pathlib, typing as _typing'
const MAX_TYPE_DEPTH = 4
const MAX_UNION = 4

/** Expressions, by name. */
export function inputsOf({ inputs = {} }: Settings, source = ''): Map<string, string> {
  return new Map([...Object.entries(inputs), ...ownInputs(source)])
}

export function ownInputs(source: string): [name: string, expression: string][] {
  const leading = source.startsWith('#') ? (/^(?:#.*\n?)+/.exec(source)?.[0].split('\n') ?? []) : []
  return leading.flatMap((line) => {
    const [, name, expression] = OWN_INPUT.exec(line) ?? []
    return name && expression ? [[name, expression]] : []
  })
}

/** For the checker. An input that the stubs declare has the type that they give it. */
export function declareInputs(inputs: Iterable<[string, string]>, catalog: Catalog): string {
  const lines = [...inputs]
    .filter(([name]) => isIdentifier(name) && catalog.members(null, name).length === 0)
    .map(([name, expression]) => name + declarationOf(expression).text)
  return lines.length > 0 ? `\n${[TYPE_IMPORTS, ...lines].join('\n')}\n` : ''
}

const declarationOf = recentMemo(200, (expression) => {
  const value = readValue(expression)
  if (value !== undefined) return { text: `: ${annotationOf([value], 0)}` }
  // ty works out the type of anything else. A broken expression must not swallow the text after it.
  const code = parseExpression(expression)?.text
  return { text: code && !code.includes('\n') ? ` = ${code}` : ': _typing.Any' }
})

/** What a host's author would write for a place that holds these values. Mixed data is `Any`, as JSON is. */
function annotationOf(values: Value[], depth: number): string {
  const kinds = new Set(values.map(typeName))
  const isOptional = kinds.size > 1 && kinds.delete('None')
  if (kinds.has('float')) kinds.delete('int')
  const [kind] = kinds
  if (!kind || kind === 'None' || kinds.size > 1 || depth > MAX_TYPE_DEPTH) return '_typing.Any'
  const compounds = values.filter(isCompound)
  const inner = (parts: Value[]) => annotationOf(parts, depth + 1)
  const items = compounds.flatMap((each) => ('items' in each ? each.items : []))
  const pairs = compounds.flatMap((each) => ('pairs' in each ? each.pairs : []))
  const types: Record<string, () => string> = {
    dict: () => `dict[${inner(pairs.map(([key]) => key))}, ${inner(pairs.map(([, value]) => value))}]`,
    list: () => `list[${inner(items)}]`,
    set: () => `set[${inner(items)}]`,
    frozenset: () => `frozenset[${inner(items)}]`,
    tuple: () =>
      compounds.length === 1 && items.length > 0 && items.length <= MAX_UNION
        ? `tuple[${items.map((item) => inner([item])).join(', ')}]`
        : `tuple[${inner(items)}, ...]`,
    Decimal: () => '_decimal.Decimal',
    Path: () => '_pathlib.Path',
  }
  const isTemporal = compounds.some((each) => 'parts' in each)
  const plain = compounds.length === 0 ? kind : isTemporal ? `_datetime.${kind}` : '_typing.Any'
  return (types[kind]?.() ?? plain) + (isOptional ? ' | None' : '')
}
