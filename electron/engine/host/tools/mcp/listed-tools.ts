// The tools that an MCP server lists. One that is odd costs itself at most, and is named.
import { isObject, type Json, type JsonObject } from '../../schemas/json-values'
import { referent, textOf } from '../../schemas/schema-parts'

export interface ListedTool {
  name: string
  description: string
  inputSchema: JsonObject
  outputSchema: JsonObject | null
  annotations: JsonObject
}

export function readListedTools(listed: Json[]): { tools: ListedTool[]; warnings: string[] } {
  const tools = new Map<string, ListedTool>()
  const warnings: string[] = []
  for (const [at, tool] of listed.entries()) {
    if (!isObject(tool) || typeof tool.name !== 'string' || !tool.name) {
      warnings.push(`Tool ${at + 1} in its list has no name, and is left out.`)
      continue
    }
    const { name, inputSchema, outputSchema, annotations } = tool
    for (const [subject, schema] of [
      ['arguments', inputSchema],
      ['results', outputSchema],
    ] as const) {
      const oddity = isObject(schema) ? oddityIn(schema) : subject === 'arguments' ? 'it has no input schema' : null
      if (oddity) warnings.push(`The ${subject} of ${name} are not checked in full: ${oddity}.`)
    }
    tools.set(name, {
      name,
      description: textOf(tool.description),
      inputSchema: isObject(inputSchema) ? inputSchema : { additionalProperties: true },
      outputSchema: isObject(outputSchema) ? outputSchema : null,
      annotations: isObject(annotations) ? annotations : {},
    })
  }
  return { tools: [...tools.values()], warnings }
}

function oddityIn(schema: JsonObject): string | null {
  const parts: Json[] = [schema]
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue
    for (const inner of Object.values(part)) parts.push(inner)
    const { $ref, pattern } = isObject(part) ? part : ({} as JsonObject)
    if (typeof $ref === 'string' && referent($ref, schema) === undefined)
      return `its schema refers to ${$ref}, which is not in it`
    if (typeof pattern === 'string' && !isPattern(pattern)) return `JavaScript cannot read the pattern ${pattern}`
  }
  return null
}

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text, 'u'))
  } catch {
    return false
  }
}
