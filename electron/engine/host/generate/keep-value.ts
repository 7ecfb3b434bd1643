// Writes a generated value into the stub that gave it, as a body to edit.
import { MAX_ANSWER_CHARS } from '@shared/bounds'
import { qualify, type StubFile, stubSource } from '@shared/stubs'
import { reprString, toPythonSource } from '../../monty/repr'
import { isCompound, mapValue, type Value } from '../../monty/values'
import { applyEdits, replace } from '../../python/edits'
import { type Catalog, isKind, isOverload } from '../declarations/catalog'
import { classInfo } from '../declarations/class-info'

const WRAP_AT = 88
const IMPORTS: Record<string, string> = { path: 'from pathlib import Path', decimal: 'from decimal import Decimal' }

const sourceOf = (value: Value) =>
  toPythonSource(value, { path: ({ text }) => `Path(${reprString(text)})` }, MAX_ANSWER_CHARS)

/** Another answer, for calls with these arguments. */
export interface KeptCase {
  when: [parameter: string, Value][]
  value?: Value
  /** An exception, as Python. */
  raises?: string
}

export function keepValue(
  catalog: Catalog,
  name: string,
  value: Value,
  cases: KeptCase[] = [],
): StubFile | { problem: string } {
  const found = [...catalog.all()].flatMap(({ declaration, scope, chunk }) => {
    const functions =
      declaration.kind === 'class' ? declaration.methods : declaration.kind === 'function' ? [declaration] : []
    const prefix = declaration.kind === 'class' ? `${declaration.name}.` : ''
    return functions
      .filter((each) => qualify(scope.module, prefix + each.name) === name)
      .map((each) => ({ each, scope, chunk }))
  })
  const { each: declaration, scope, chunk } = found.at(-1) ?? {}
  if (!declaration || !scope || !chunk || declaration.hasBody)
    return { problem: `${name} is no longer a generated stub.` }
  if (isOverload(declaration)) return { problem: `${name} is overloaded. Write an implementation after its overloads.` }
  if (declaration.isAsync && !declaration.definition.isAsync)
    return { problem: `Declare ${name} with \`async def\` first.` }

  const imports = new Set<string>()
  let unwritable: string | undefined
  const given = cases.flatMap(({ when, value: own = null }) => [...when.map(([, each]) => each), own])
  for (const whole of [...given, value])
    mapValue(whole, (part) => {
      const needed = 'parts' in part ? 'import datetime' : IMPORTS[part.kind]
      if (needed) imports.add(needed)
      if (part.kind === 'instance') {
        const member = catalog.members(scope.module, part.type.name).at(-1)
        if (!isKind(member, 'class') || classInfo(catalog, member).style !== 'dataclass') unwritable = part.type.name
      }
      return part
    })
  if (unwritable) return { problem: `The value holds a ${unwritable}, which cannot be written as a literal.` }

  const { definition, docstring } = declaration
  const body = definition.get('body')
  const isOwnLine = body && body.margin.length > definition.margin.length
  const margin = isOwnLine ? body.margin : `${definition.margin}    `
  const kept = docstring === null ? [] : [body?.children[0]?.text ?? '']
  const branches = cases.flatMap(({ when, value: own = null, raises }) => [
    `if ${when.map(([parameter, given]) => `${parameter} == ${sourceOf(given)}`).join(' and ')}:`,
    `    ${raises ? `raise ${raises}` : `return ${layOut(own, `${margin}    `)}`}`,
  ])
  const lines = [...kept, ...imports, ...branches, `return ${layOut(value, margin)}`]
  const start = chunk.start + chunk.text.slice(0, body?.start).trimEnd().length
  const edit = replace(
    { start, end: chunk.start + (body?.end ?? 0) },
    lines.map((line) => `\n${margin}${line}`).join(''),
  )
  return { module: scope.module, source: applyEdits(stubSource(catalog.stubs, scope.module), [edit]) }
}

/** One item a line, where it does not fit on one. */
function layOut(value: Value, margin: string): string {
  const flat = sourceOf(value)
  if (flat.length + margin.length <= WRAP_AT || !isCompound(value)) return flat
  const inner = `${margin}    `
  const block = (open: string, items: string[], close: string) =>
    `${open}\n${items.map((item) => `${inner}${item},\n`).join('')}${margin}${close}`
  if (value.kind === 'list')
    return block(
      '[',
      value.items.map((item) => layOut(item, inner)),
      ']',
    )
  if (value.kind === 'dict') {
    return block(
      '{',
      value.pairs.map(([key, item]) => `${sourceOf(key)}: ${layOut(item, inner)}`),
      '}',
    )
  }
  if (value.kind !== 'instance') return flat
  return block(
    `${value.type.name}(`,
    value.attrs.map(([key, item]) => `${key}=${layOut(item, inner)}`),
    ')',
  )
}
