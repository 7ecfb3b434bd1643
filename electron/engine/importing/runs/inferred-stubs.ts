// Stubs for what a run used and its host did not declare, made from the calls and objects that were seen.

import { qualify, type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { indent } from '@shared/text'
import { groupBy } from '../../group-by'
import { Catalog } from '../../host/declarations/catalog'
import type { Json } from '../../host/schemas/json-values'
import { docstring, isPlainName, Names, snakeName } from '../../host/schemas/python-text'
import { TypeWriter } from '../../host/schemas/schema-types'
import { stubFile } from '../../host/schemas/tool-stubs'
import { originalNamesLine } from '../../host/tools/saved-tools'
import { isCompound, mapValue, type TypeValue, typeName, type Value } from '../../monty/values'
import { schemaOfSamples } from '../sample-schema'
import { type ObservedCall, type ObservedRun, snippetsOf } from './observed'

const MAX_SAMPLES = 200
const MAX_SAMPLE_DEPTH = 40

/** As call lines name it. A tool's own name need not be Python's. */
export function stubNameOf({ name, owner }: ObservedCall): string {
  return qualify(owner?.name ?? null, snakeName(name, 'tool'))
}

export function withInferredStubs(run: ObservedRun): Stubs {
  const catalog = Catalog.of(run.stubs)
  const calls = [...snippetsOf(run).flatMap((snippet) => snippet.calls ?? []), ...(run.expectedCalls ?? [])]
  const isDeclared = (name: string) =>
    [...catalog.all()].some(({ declaration }) => 'name' in declaration && declaration.name === name)
  const classes = [...hostClassesIn(run, calls)].filter(([name]) => isPlainName(name) && !isDeclared(name))
  const classNames = classes.map(([name]) => name)
  const lacking = [...groupBy(calls, stubNameOf)].filter(
    ([name, [call]]) =>
      call?.owner?.kind !== 'class' && catalog.membersNamed(name).length === 0 && !classNames.includes(name),
  )
  const byModule = groupBy(lacking, ([, [call]]) => call?.owner?.name ?? null)
  if (classes.length > 0 && !byModule.has(null)) byModule.set(null, [])

  let { stubs } = run
  for (const [module, functions] of byModule) {
    const taken = [...(catalog.scopes.get(module)?.names.keys() ?? []), ...classNames]
    const types = new TypeWriter(Names.atTopLevel(taken))
    const write = (same: ObservedCall[], first: string[] = []) => writeFunction(same, first, types, run)
    const written = [
      ...(module === null ? classes : []).map(([name, seen]) => {
        const members = calls.filter(({ owner }) => owner?.kind === 'class' && owner.name === name)
        const methods = [...groupBy(members, stubNameOf).values()].map((same) => write(same, ['self']))
        const fields = [...seen.fields].filter(isPlainName).map((field) => `${field}: ${types.annotation({}, '', {})}`)
        const head = seen.isDataclass ? 'from dataclasses import dataclass\n@dataclass\n' : ''
        return `${head}class ${name}:\n${indent([...fields, ...methods].join('\n') || 'pass')}`
      }),
      ...functions.map(([, same]) => write(same)),
    ]
    const inferred = `# The host did not declare these. They are inferred from what the run did.\n${stubFile(types, written)}`
    stubs = withStubFile(stubs, module, [stubSource(stubs, module).trimEnd(), inferred].filter(Boolean).join('\n\n'))
  }
  return stubs
}

function hostClassesIn(
  run: ObservedRun,
  calls: ObservedCall[],
): Map<string, { isDataclass: boolean; fields: Set<string> }> {
  const classes: ReturnType<typeof hostClassesIn> = new Map()
  const note = ({ name, origin, isDataclass }: TypeValue, fields: Value[]) => {
    if (origin !== 'host') return
    classes.set(name, { isDataclass, fields: new Set([...(classes.get(name)?.fields ?? []), ...fields.map(String)]) })
  }
  const answers = calls.flatMap(({ outcome }) => (outcome?.kind === 'value' ? [outcome.value] : []))
  for (const value of [...answers, ...snippetsOf(run).flatMap(({ inputs }) => [...inputs.values()])])
    mapValue(value, (part) => {
      if (part.kind === 'type') note(part, [])
      if (part.kind === 'instance')
        note(
          part.type,
          part.attrs.map(([name]) => name),
        )
      return part
    })
  return classes
}

/** It takes any arguments, since a call that was not seen may be a good one too. */
function writeFunction(same: ObservedCall[], first: string[], types: TypeWriter, { settings }: ObservedRun): string {
  const { name = '', attributeOf } = same[0] ?? {}
  const functionName = snakeName(name, 'tool')
  const any = types.annotation({}, '', {})
  const answered = same.filter(({ outcome }) => outcome?.kind !== 'raise')
  const keywords = new Set(answered.flatMap(({ given }) => given.kwargs.map(([key]) => key)).filter(isPlainName))
  const names = new Names([...keywords, ...first])
  const isTool = settings.profile !== 'repl' && !same[0]?.owner
  const parameters = [
    ...(isTool ? (keywords.size > 0 ? ['*'] : []) : [`*${names.claim('args')}: ${any}`]),
    ...[...keywords].filter((key) => !first.includes(key)).map((key) => `${key}: ${any} = ...`),
    `**${names.claim('others')}: ${any}`,
  ]

  const values = answered.flatMap(({ outcome }) => (outcome?.kind === 'value' ? [outcome.value] : []))
  const samples = values.map((value) => sampleOf(value, 0))
  // FastMCP has wrapped its results already, and would wrap any type but a dict once more.
  const isTyped =
    values.length <= MAX_SAMPLES &&
    !samples.includes(undefined) &&
    (settings.profile !== 'fastmcp' || values.every((value) => typeName(value) === 'dict'))
  const schema = isTyped ? schemaOfSamples(samples.filter((sample) => sample !== undefined)) : {}
  const returns = types.annotation(schema, `${functionName} result`, schema)
  if (attributeOf) return `@property\ndef ${functionName}(self) -> ${returns}: ...`
  const header = `${same.some(({ isAsync }) => isAsync) ? 'async ' : ''}def ${functionName}(${[...first, ...parameters].join(', ')}) -> ${returns}:`
  return name === functionName ? `${header} ...` : `${header}\n${indent(docstring(originalNamesLine(name)))}`
}

/** JSON with the value's types; undefined if JSON has not got them. */
function sampleOf(value: Value, depth: number): Json | undefined {
  if (typeof value === 'bigint') return 1
  if (typeof value === 'number') return 0.5
  if (value instanceof Uint8Array || depth > MAX_SAMPLE_DEPTH) return undefined
  if (!isCompound(value)) return value
  const isObject = value.kind === 'dict' && value.pairs.every(([key]) => typeof key === 'string')
  const items = isObject ? value.pairs.map(([, item]) => item) : value.kind === 'list' ? value.items : null
  const samples = items?.map((item) => sampleOf(item, depth + 1)).filter((sample) => sample !== undefined)
  if (!samples || samples.length !== items?.length) return undefined
  return isObject ? Object.fromEntries(value.pairs.map(([key], at) => [key, samples[at] ?? null])) : samples
}
