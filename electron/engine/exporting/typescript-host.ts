// A session as a TypeScript program for `@pydantic/monty`, whose REPL takes no host functions: so it is one program.
import { limitsOf } from '@shared/settings'
import { indent } from '@shared/text'
import { type Declared, isKind, isPrivate } from '../host/declarations/catalog'
import { constantSignature, targetOf } from '../host/declarations/targets'
import type { Type } from '../host/declarations/types'
import { toJson } from '../host/schemas/write-json'
import { repr } from '../monty/repr'
import { isCompound } from '../monty/values'
import type { FunctionDeclaration } from '../python/functions'
import { lastExpression } from '../python/statements'
import { inProcessVersion } from '../runtimes/in-process'
import { type ExportRun, sampleResult } from './export-run'

const SCALARS: Record<string, string> = { str: 'string', int: 'number', float: 'number', bool: 'boolean', None: 'null' }
const MAX_TYPE_DEPTH = 20

export function typescriptHost(exportRun: ExportRun): string {
  const { catalog, document, sandboxes } = exportRun
  const snippets = sandboxes.flatMap((each) => each.snippets)
  const members = [...catalog.all()].filter(({ scope, declaration }) => !scope.module && !isPrivate(declaration.name))
  const functions = members.filter((member) => isKind(member, 'function'))
  const interfaces = new Map<string, string>()
  const implementations = functions.map((each) => implementation(each, exportRun, interfaces))
  const constants = members.flatMap((member) => {
    const signature = constantSignature(catalog, member)
    if (!signature || !isKind(member, 'variable') || member.declaration.mayBeAlias) return []
    const { name, value } = member.declaration
    return [`${name} = ${value ?? repr(sampleResult(catalog, name, [signature])[0] ?? null, Infinity)}`]
  })
  // The client settles a promise before Monty sees it, so what the snippets await must be a Python coroutine.
  const coroutines = functions.flatMap(({ declaration: { name, isAsync } }) =>
    isAsync ? [`async def ${name}(*args, **kwargs):\n    return host_${name}(*args, **kwargs)`] : [],
  )
  const { profile } = document.settings
  const tools = functions.map(
    ({ declaration: { name, isAsync } }) =>
      `    if name == '${name}':\n        return {'ok': True, 'output': ${isAsync ? 'await ' : ''}${name}(**arguments), 'error': None, 'truncated': False}\n`,
  )
  const bridge =
    profile === 'code-mode'
      ? [`async def call_tool(name, arguments):\n${tools.join('')}    raise TypeError(f'Unknown tool {name!r}')`]
      : []
  const sources = snippets.filter(({ result }) => result?.status === 'ok').map(({ source }) => printingValue(source))
  const { max_feed_duration_secs, max_memory } = limitsOf(document.settings)
  return `// A Monty host, exported from Monty Playground. It needs: npm install @pydantic/monty@${inProcessVersion()}
// Each function answers with what its stub answered in the playground, in turn. Replace those with real code.
// This Monty has no host modules or host objects, and snippets that failed are left out.
import { Monty, runMontyAsync } from '@pydantic/monty'

${[...interfaces.values(), ''].join('\n\n')}const turns = new Map<string, number>()

function inTurn<T>(name: string, values: T[]): T {
  const turn = turns.get(name) ?? 0
  turns.set(name, turn + 1)
  if (values.length === 0) throw new Error(\`\${name} has no implementation\`)
  return values[turn % values.length] as T
}

// Keyword arguments arrive as one object, after the others.
const externalFunctions = {
${indent(implementations.join('\n\n'), '  ')}
}

const prelude = ${template([...constants, ...coroutines, ...bridge, ''].join('\n'))}

const programs: string[] = [
${(profile === 'repl' ? [sources.join('\n\n')] : sources).map((source) => `  ${template(source)},\n`).join('')}]

async function main(): Promise<void> {
  for (const program of programs) {
    await runMontyAsync(new Monty(prelude + program), {
      externalFunctions,
      limits: { maxDurationSecs: ${max_feed_duration_secs}, maxMemory: ${max_memory} },
      printCallback: (_stream, text) => void process.stdout.write(text),
    })
  }
}

void main()
`
}

function implementation(
  { declaration }: Declared<FunctionDeclaration>,
  { catalog, answered }: ExportRun,
  interfaces: Map<string, string>,
): string {
  const { name, isAsync, definition } = declaration
  const signatures = targetOf(catalog, catalog.members(null, name))?.signatures ?? []
  const returns = [...new Set(signatures.map((each) => typeText(each.returns, interfaces)))].join(' | ')
  const returned = answered.get(name)?.filter((value) => !isCompound(value) || value.kind !== 'exception')
  const values = (returned ?? sampleResult(catalog, name, signatures)).map((value) => JSON.stringify(toJson(value)))
  const distinct = new Set(values).size === 1 ? values.slice(0, 1) : values
  const header = isAsync
    ? `async host_${name}(..._args: unknown[]): Promise<${returns}>`
    : `${name}(..._args: unknown[]): ${returns}`
  return `${definition.text
    .split(/[\n\u2028\u2029]/)
    .map((line) => `// ${line}`.trimEnd())
    .join('\n')}\n${header} {\n  return inTurn<${returns}>('${name}', [${distinct.join(', ')}])\n},`
}

function typeText(type: Type, interfaces: Map<string, string>, depth = 0): string {
  const shape = type.shape()
  const inner = (each: Type) => (depth > MAX_TYPE_DEPTH ? 'unknown' : typeText(each, interfaces, depth + 1))
  switch (shape.kind) {
    case 'scalar':
      return SCALARS[shape.name] ?? 'string'
    case 'literal':
      return JSON.stringify(toJson(shape.value))
    case 'union':
      return type.text.includes('[') || depth < 3 ? shape.options.map(inner).join(' | ') : 'unknown'
    case 'collection':
      return `Array<${inner(shape.item)}>`
    case 'tuple':
      return `[${shape.items.map(inner).join(', ')}]`
    case 'mapping':
      return `Record<string, ${inner(shape.value)}>`
    case 'record': {
      const name = type.text.replace(/\W+/g, '')
      if (shape.info.style !== 'typeddict') return 'unknown'
      if (interfaces.has(name)) return name
      interfaces.set(name, '')
      const fields = shape.fields.map(
        (field) =>
          `  ${/^[a-z]\w*$/i.test(field.name) ? field.name : JSON.stringify(field.name)}${field.required ? '' : '?'}: ${inner(field.type)}\n`,
      )
      interfaces.set(name, `export interface ${name} {\n${fields.join('')}}`)
      return name
    }
    default:
      return 'unknown'
  }
}

function printingValue(source: string): string {
  const last = lastExpression(source)
  if (!last) return source
  return `${source.slice(0, last.start)}_value = (${source.slice(last.start, last.end)})\nif _value is not None:\n    print(repr(_value))`
}

function template(text: string): string {
  return `\`${text.replace(/[\\`]|\$\{/g, '\\$&')}\``
}
