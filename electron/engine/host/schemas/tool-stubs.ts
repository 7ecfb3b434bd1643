// Tool definitions as stubs.
import type { StubFile } from '@shared/stubs'
import { indent } from '@shared/text'
import { isObject, type Json } from './json-values'
import type { Losses } from './losses'
import { docstring, Names, snakeName } from './python-text'
import { extraItemsOf, toolArguments } from './schema-parts'
import { literal, TypeWriter } from './schema-types'

export interface ToolDefinition {
  name: string
  description: string
  inputSchema: Json
  outputSchema?: Json
  /** Its stub, if it comes with one, and the imports and classes that this needs. */
  declaration?: { code: string; needs: string[] }
  /** The stubs of the host module that it is in. Its name is then dotted. */
  module?: StubFile
}

/** A tool's names, which need not be Python's. */
export interface PythonNames {
  functionName: string
  /** The tool's own key for each parameter. */
  keys: Map<string, string>
}

const MAX_LINE = 100

/** @param taken names that the classes must not use @param before the stubs that these will follow */
export function writeToolStubs(
  tools: ToolDefinition[],
  taken: Iterable<string> = [],
  before = '',
): { text: string; pythonNames: PythonNames[]; losses: Losses } {
  const functionNames = claimAll(
    Names.atTopLevel(),
    tools.map(({ name }) => name),
    'tool',
  )
  const needs = [...new Set(tools.flatMap(({ declaration }) => declaration?.needs ?? []))]
  const ownClasses = needs.flatMap((text) => /^(?:class )?(\w+)(?:[(:]| = )/m.exec(text)?.[1] ?? [])
  const types = new TypeWriter(Names.atTopLevel([...taken, ...functionNames, ...ownClasses]))
  const written = tools.map((tool, index) => writeTool(tool, functionNames[index] ?? '', types))
  const lacking = needs.filter((text) => !`\n${before}\n`.includes(`\n${text}\n`))
  const isImport = (text: string) => /^(from|import) /.test(text)
  const blocks = [lacking.filter(isImport).join('\n'), ...lacking.filter((text) => !isImport(text))]
  return {
    text: stubFile(types, [...blocks, ...written.map(({ text }) => text)]),
    pythonNames: written,
    losses: types.losses,
  }
}

export function stubFile(types: TypeWriter, rest: string[]): string {
  return `${[types.imports, ...types.definitions, ...rest].filter(Boolean).join('\n\n')}\n`
}

/** A name that is Python already stays as it is, whatever comes before it. */
function claimAll(names: Names, wanted: string[], fallback: string): string[] {
  const exact = wanted.map((name) => (snakeName(name, fallback) === name ? names.claim(name) : null))
  return wanted.map((name, index) => exact[index] ?? names.claim(snakeName(name, fallback)))
}

function writeTool(
  { name, description, inputSchema, outputSchema, declaration, module }: ToolDefinition,
  functionName: string,
  types: TypeWriter,
) {
  if (module) return { text: '', functionName: name, keys: new Map<string, string>() }
  if (declaration)
    return {
      text: declaration.code.replace(/def \w+/, `def ${functionName}`),
      functionName,
      keys: new Map<string, string>(),
    }
  const properties = toolArguments(inputSchema)
  const names = new Names()
  const parameterNames = claimAll(
    names,
    properties.map(({ key }) => key),
    'argument',
  )
  const parameters = properties.map(({ key, schema, isRequired }, index) => {
    const type = types.argument(schema, `${functionName} ${key}`, inputSchema)
    return `${parameterNames[index]}: ${type}${isRequired ? '' : ` = ${defaultOf(schema, type)}`}`
  })
  if (parameters.length > 0) parameters.unshift('*')
  const extra = isObject(inputSchema) && extraItemsOf(inputSchema)
  if (extra)
    parameters.push(`**${names.claim('extra')}: ${types.argument(extra, `${functionName} extra`, inputSchema)}`)
  const returns = outputSchema ? types.annotation(outputSchema, `${functionName} result`, outputSchema) : 'str'

  const notes = properties.flatMap(({ key, description: about }, index) => {
    const note = [about, key === parameterNames[index] ? '' : `Sent as ${literal(key)}.`].filter(Boolean).join(' ')
    return note ? [`    ${parameterNames[index]}: ${note}`] : []
  })
  const paragraphs = [
    description.trim(),
    name === functionName || description.includes(literal(name)) ? '' : `The tool's own name is ${literal(name)}.`,
    notes.length > 0 ? `Args:\n${notes.join('\n')}` : '',
  ].filter(Boolean)
  const headerWith = (list: string) => `async def ${functionName}(${list}) -> ${returns}:`
  const flat = headerWith(parameters.join(', '))
  const header =
    flat.length > MAX_LINE && parameters.length > 0 ? headerWith(`\n${indent(parameters.join(',\n'))},\n`) : flat
  const text =
    paragraphs.length > 0 ? `${header}\n${indent(docstring(paragraphs.join('\n\n')))}\n    ...` : `${header} ...`
  return { text, functionName, keys: new Map(properties.map(({ key }, index) => [parameterNames[index] ?? key, key])) }
}

/** Schemas often give a default that their own type does not allow, and ty would object to that. */
function defaultOf(schema: Json, type: string): string {
  const value = isObject(schema) ? schema.default : undefined
  if (value === undefined || (value !== null && typeof value === 'object')) return '...'
  const fitting =
    value === null
      ? ['None']
      : { string: ['str'], boolean: ['bool'], number: Number.isSafeInteger(value) ? ['int', 'float'] : ['float'] }[
          typeof value as 'string'
        ]
  const listed = /^Literal\[(.*)\]$/.exec(type)?.[1]?.split(', ') ?? []
  return listed.includes(literal(value)) ||
    (!type.includes('[') && type.split(' | ').some((option) => fitting.includes(option)))
    ? literal(value)
    : '...'
}
