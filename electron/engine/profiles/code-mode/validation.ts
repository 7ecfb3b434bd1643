// What Code Mode rejects before any tool runs, whatever the type check is set to.
import { type Finding, finding, isRefusal } from '@shared/findings'
import { offsetAt, overlap } from '@shared/positions'
import { STUBS_MODULE } from '../../host/declarations/declared-text'
import type { Json } from '../../host/schemas/json-values'
import { NotJson, writeJson } from '../../host/schemas/write-json'
import { schemaProblem } from '../../host/tools/schema-check'
import { dict, list, type Pair, tuple, type Value } from '../../monty/values'
import { literalOf, stringOf } from '../../python/literals'
import { argumentsOf, type Outline } from '../../python/outline'
import { type Node, unparenthesized } from '../../python/syntax'
import type { CheckedSnippet } from '../profile'
import { CALL_TOOL, type Tool, type ToolTable } from '../tool-table'

interface Objection {
  code: string
  message: string
  node: Node
}

/** An argument whose value only ty can know the type of. */
interface Computed {
  tool: Tool
  key: string
  node: Node
}

const REJECTED = [
  'missing-await',
  'missing-module',
  'missing-member',
  'missing-builtin',
  'unresolved-import',
  'unresolved-reference',
]

export async function validate(table: ToolTable, { outline, findings, askTy }: CheckedSnippet): Promise<Finding[]> {
  if (outline.hasError) return findings
  const computed: Computed[] = []
  const ofCalls = await Promise.all(outline.callsTo(CALL_TOOL).map((call) => objectionsTo(call, table, computed)))
  const objections = [...ofCalls.flat(), ...(await mistyped(computed, outline, askTy)), ...directUses(table, outline)]
  const own = objections.map(({ code, message, node }) => ({
    ...finding('contract', 'error', code, message, outline.rangeOf(node)),
    refuses: true,
  }))
  const isSuperseded = (found: Finding) =>
    /^unresolved-(reference|import)$/.test(found.code) &&
    own.some((other) => other.code === 'not-a-function' && overlap(found, other))
  const others = findings
    .filter((found) => !isSuperseded(found))
    .map((found): Finding => {
      if (!REJECTED.includes(found.code) || found.falseAlarm) return found
      const tool =
        found.code === 'missing-await' &&
        /^call_tool\(\s*['"](.+?)['"]/.exec(outline.source.slice(offsetAt(outline.source, found)))?.[1]
      return {
        ...found,
        severity: 'error',
        refuses: true,
        ...(tool && { message: `Tool '${tool}': the call needs \`await\`.` }),
      }
    })
  return [...own, ...others].sort((a, b) => a.line - b.line || a.column - b.column)
}

async function objectionsTo(call: Node, table: ToolTable, computed: Computed[]): Promise<Objection[]> {
  const { positional, keywords } = argumentsOf(call)
  if (positional.some(({ type }) => type.endsWith('splat'))) return []
  const nameNode = positional[0] ?? keywords.get('name')
  const given = positional[1] ?? keywords.get('arguments')
  if (!nameNode || positional.length + keywords.size > (given ? 2 : 1)) {
    return [
      {
        code: 'invalid-tool-arguments',
        message: `${CALL_TOOL} takes a tool's name and one dict of its arguments.`,
        node: call,
      },
    ]
  }
  const name = stringOf(nameNode)
  if (name === undefined) return []
  const tool = table.tools.get(name)
  if (!tool) return [{ code: 'unknown-tool', message: table.whyUnknown(name), node: nameNode }]

  const invalid = (message: string, node = given ?? call) => ({ code: 'invalid-tool-arguments', message, node })
  const entries = given ? unparenthesized(given) : null
  if (entries && entries.type !== 'dictionary')
    return constantOf(entries) === undefined ? [] : [invalid(`Tool '${name}': the arguments must be a dict.`)]
  const pairs = new Map((entries?.children ?? []).map((pair) => [stringOf(pair.get('key')), pair]))
  const isComplete = !pairs.delete(undefined)
  const values = new Map([...pairs].map(([key = '', pair]) => [key, constantOf(pair.get('value'))]))
  const problems = table.problems(tool, values, isComplete)
  if (problems.length > 0)
    return problems.map(({ key, message }) => invalid(message, key === null ? undefined : pairs.get(key)))
  for (const [key = '', pair] of pairs) {
    const node = pair.get('value')
    if (node && values.get(key) === undefined) computed.push({ tool, key, node })
  }
  const whole = entries ? constantOf(entries) : dict([])
  const problem = tool.real?.inputSchema && whole !== undefined && (await whyUnsendable(tool.real.inputSchema, whole))
  return problem ? [invalid(`Tool '${name}': ${problem}.`)] : []
}

async function whyUnsendable(schema: Json, args: Value): Promise<string | null> {
  try {
    return await schemaProblem(schema, JSON.parse(writeJson(args)))
  } catch (error) {
    if (error instanceof NotJson) return error.message
    throw error
  }
}

function constantOf(node: Node | undefined): Value | undefined {
  const all = (nodes: (Node | undefined)[]) => {
    const values = nodes.map(constantOf)
    return values.includes(undefined) ? undefined : (values as Value[])
  }
  if (node?.type === 'dictionary') {
    const pairs = node.children.map((pair) => all([pair.get('key'), pair.get('value')]))
    return pairs.includes(undefined) ? undefined : dict(pairs as Pair[])
  }
  if (node?.type !== 'list' && node?.type !== 'tuple') return literalOf(node)
  const items = all(node.children)
  return items && (node.type === 'list' ? list(items) : tuple(...items))
}

/** Asks ty about a copy of the program in which each computed argument is put in its tool's TypedDict. */
async function mistyped(
  computed: Computed[],
  { source }: Outline,
  askTy: CheckedSnippet['askTy'],
): Promise<Objection[]> {
  const outermost = computed.filter(
    ({ node }) =>
      !computed.some((other) => other.node !== node && other.node.start <= node.start && node.end <= other.node.end),
  )
  if (outermost.length === 0) return []
  const imports = outermost.map(
    ({ tool }) => `from ${tool.declared.scope.module ?? STUBS_MODULE} import ${tool.typeName}Arguments\n`,
  )
  let probe = [...new Set(imports)].join('')
  let copied = 0
  const starts = new Map<number, Computed>()
  for (const each of outermost.toSorted((a, b) => a.node.start - b.node.start)) {
    probe += `${source.slice(copied, each.node.start)}${each.tool.typeName}Arguments({${each.node.parent?.get('key')?.text}: `
    starts.set(probe.length, each)
    probe += `${each.node.text}})`
    copied = each.node.end
  }
  probe += source.slice(copied)
  return (await askTy(probe)).filter(isRefusal).flatMap((found) => {
    const each = starts.get(offsetAt(probe, found))
    const [, declared, actual] =
      /with declared type `(.+?)` on TypedDict.*value of type `(.+)`/s.exec(found.message) ?? []
    // A variable's type is often wider than its value, and the call itself checks the value.
    const mayFit = /Literal\[/.test(declared ?? '') || /^(dict|list)\[|\|/.test(actual ?? '')
    if (!each || !declared || mayFit) return []
    return [
      {
        code: 'invalid-tool-arguments',
        message: `Tool '${each.tool.name}': the argument '${each.key}' is declared ${declared}, got ${actual}.`,
        node: each.node,
      },
    ]
  })
}

function directUses({ tools, catalog }: ToolTable, outline: Outline): Objection[] {
  const advice = (name: string) => `Tools are not Python functions: write \`await ${CALL_TOOL}('${name}', {...})\`.`
  const byStubName = new Map([...tools.values()].map(({ name, target }) => [target.name, name]))
  const calls = outline.of('call').flatMap((call) => {
    const node = call.get('function')
    const name = node?.type === 'identifier' ? byStubName.get(outline.dotted(node) ?? '') : undefined
    return node && name ? [{ code: 'not-a-function', message: advice(name), node }] : []
  })
  const imports = outline.imports.filter(({ module }) => catalog.moduleNames.includes(module))
  return [
    ...calls,
    ...imports.map(({ module, member, node }) => ({
      code: 'not-a-function',
      message: `'${module}' cannot be imported. ${advice(`${module}.${member ?? '…'}`)}`,
      node,
    })),
  ]
}
