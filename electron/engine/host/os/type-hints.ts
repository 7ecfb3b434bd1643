// `typing.get_type_hints` on a stub. The official client sends a type that Monty has as that type, and any other as
// the text that Python shows for it.

import { repr } from '../../monty/repr'
import { returned } from '../../monty/requests'
import { dict, type Pair, type Value } from '../../monty/values'
import { type Annotation, parseAnnotation } from '../../python/annotations'
import type { Backend } from '../backend'
import { idOf } from '../bodies/objects'
import type { CallLog } from '../call-log'
import { type Catalog, isKind, qualifiedName, type Scope } from '../declarations/catalog'
import { classInfo } from '../declarations/class-info'

/** Monty's name for each type that crosses, by Python's. */
const MONTY_TYPES = new Map([
  ...'int float str bytes bool list tuple dict set frozenset object complex range slice type datetime.date datetime.time datetime.datetime datetime.timedelta datetime.timezone decimal.Decimal'
    .split(' ')
    .map((name) => [name, name] as const),
  ['None', 'NoneType'],
  ['pathlib.Path', 'PosixPath'],
])
const MAX_ALIAS_HOPS = 20

export function typeHintsBackend(catalog: Catalog, log: CallLog): Backend {
  return {
    async os(call) {
      if (call.operation !== 'typeHints') return null
      const { name, classId } = call.args
      const id = Buffer.from(classId?.uuid ?? []).toString('hex')
      const member = id
        ? [...catalog.all()].find((each) => isKind(each, 'class') && idOf(qualifiedName(each)) === id)
        : catalog.membersNamed(name).at(-1)
      const hints = (scope: Scope, annotated: { name: string; annotation: string | null }[]) =>
        annotated.flatMap(({ name, annotation }): Pair[] =>
          annotation ? [[name, hintValue(formatType(catalog, scope, parseAnnotation(annotation)))]] : [],
        )
      let pairs: Pair[]
      if (isKind(member, 'function')) {
        const { parameters, returns } = member.declaration
        pairs = hints(member.scope, [...parameters, { name: 'return', annotation: returns }])
      } else if (isKind(member, 'class')) {
        const { lineage } = classInfo(catalog, member)
        pairs = lineage.toReversed().flatMap(({ scope, declaration }) => hints(scope, declaration.fields))
      } else return null
      const outcome = returned(dict([...new Map(pairs)]))
      log.addOsCall(call, outcome, 0)
      return outcome
    },
  }
}

function hintValue(formatted: string): Value {
  const name = MONTY_TYPES.get(formatted)
  return name ? { kind: 'type', name, origin: 'builtin', id: '', isDataclass: false, attrs: [] } : formatted
}

/** With names in full, forward references resolved and `Annotated` taken off, as Python gives it. */
function formatType(catalog: Catalog, scope: Scope, annotation: Annotation, hops = 0): string {
  const inner = (each: Annotation) => formatType(catalog, scope, each, hops)
  if (annotation.kind === 'union') return annotation.options.map(inner).join(' | ')
  if (annotation.kind === 'constant' && typeof annotation.value === 'string')
    return inner(parseAnnotation(annotation.value))
  if (annotation.kind !== 'name') return annotation.text
  const found = catalog.resolve(scope, annotation.name)
  const member = typeof found === 'string' ? undefined : found.at(-1)
  if (isKind(member, 'variable') && member.declaration.value && hops < MAX_ALIAS_HOPS)
    return formatType(catalog, member.scope, parseAnnotation(member.declaration.value), hops + 1)
  const name = member
    ? `${member.scope.module ?? '__main__'}.${member.declaration.name}`
    : String(found).replace(/^builtins\./, '')
  const [first] = annotation.args
  if (!first) return name
  if (/^typing\.(Annotated|Required|NotRequired|ReadOnly)$/.test(name)) return inner(first)
  const literal = (each: Annotation) => (each.kind === 'constant' ? repr(each.value, Infinity) : inner(each))
  return `${name}[${annotation.args.map(name === 'typing.Literal' ? literal : inner).join(', ')}]`
}
