// Members of the standard library that Monty lacks and that have an exact stand-in.
import { replace } from '../../python/edits'
import { boundName } from '../../python/imports'
import { argumentsOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { type Hit, importsOf, insertAbove, type Rewrite, type Rule, removeImports } from './rule'

const asDict = (name: string) => `def ${name}(value):
    fields = getattr(type(value), '__dataclass_fields__', None)  # type: ignore
    if fields is not None:
        return {field: ${name}(getattr(value, field)) for field in fields}  # type: ignore
    if isinstance(value, dict):
        return {key: ${name}(item) for key, item in value.items()}
    if isinstance(value, list):
        return [${name}(item) for item in value]
    if isinstance(value, set):
        return set(value)
    if type(value) is tuple:
        return tuple([${name}(item) for item in value])
    return value
`

export const LIBRARY_RULES: Rule[] = [
  {
    id: 'asdict',
    kind: 'fails',
    probe: 'from dataclasses import asdict',
    message: 'Monty has no `dataclasses.asdict`.',
    help: "Build the dict by hand, or from the class's `__dataclass_fields__`.",
    find: ({ outline }) => asDictHits(outline),
  },
  {
    id: 'utcnow',
    kind: 'fails',
    probe: 'import datetime\ndatetime.datetime.utcnow()',
    message: 'Monty has no `datetime.utcnow`.',
    help: 'Use `datetime.now(timezone.utc)`. It has a time zone; `.replace(tzinfo=None)` gives what `utcnow` did.',
    find: ({ outline }) =>
      outline
        .callsTo('datetime.datetime.utcnow')
        .map((call) => ({ node: call.get('function') ?? call, rewrite: asNow(call, outline) })),
  },
]

function asDictHits(outline: Outline): Hit[] {
  const imports = importsOf(outline, 'dataclasses', 'asdict')
  const calls = outline.callsTo('dataclasses.asdict')
  const callees = calls.flatMap((call) => call.get('function') ?? [])
  const first = imports[0]?.node ?? callees[0]
  if (!first) return []
  const name = imports[0] ? boundName(imports[0]) : outline.freshName('asdict')
  const edits = [
    insertAbove(first, asDict(name)),
    ...removeImports(imports),
    ...callees.map((callee) => replace(callee, name)),
  ]
  const isPlain = calls.every((call) => argumentsOf(call).keywords.size === 0)
  return [{ node: first, rewrite: isPlain ? { title: 'Define asdict', edits } : null }]
}

function asNow(call: Node, outline: Outline): Rewrite | null {
  const datetime = call.get('function')?.get('object')
  const module = datetime?.get('object')?.text
  if (!datetime || (!module && outline.binds('timezone'))) return null
  const edit = replace(call, `${datetime.text}.now(${module ? `${module}.` : ''}timezone.utc).replace(tzinfo=None)`)
  const [first = call] = outline.callsTo('datetime.datetime.utcnow')
  const needsImport = !module && !outline.meaningOf('timezone')
  return {
    title: 'Use now(timezone.utc)',
    edits: needsImport ? [insertAbove(first, 'from datetime import timezone'), edit] : [edit],
  }
}
