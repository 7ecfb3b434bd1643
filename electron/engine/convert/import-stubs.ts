import { counted } from '@shared/text'
import { FileError } from '../files/document'
import { isObject, type Json, type JsonObject, parseJson } from '../host/schemas/json-values'
import { className, Names, snakeName } from '../host/schemas/python-text'
import { TypeWriter, textOf } from '../host/schemas/schema-types'
import { stubFile, type ToolDefinition, writeToolStubs } from '../host/schemas/tool-stubs'
import { schemaOfSamples } from './sample-schema'

export interface ImportOptions {
  /** For a schema or a sample, which name no function. */
  name?: string
  /** Names that the classes must not use. */
  taken?: Iterable<string>
}

const INPUT_KEYS = ['inputSchema', 'input_schema', 'parameters']
const BARE_TOOL_KEYS = ['name', 'title', 'description', 'type', 'annotations', 'outputSchema', 'parameters', '_meta']
const SCHEMA_TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean']

export function importStubs(text: string, { name, taken = [] }: ImportOptions = {}): { text: string; readAs: string } {
  const json = parseJson(text)
  const tools = toolsIn(json)
  if (tools?.length === 0) throw new FileError('the list of tools is empty')
  if (tools) {
    const leftOut = candidatesIn(json).candidates.length - tools.length
    const readAs =
      counted(tools.length, 'tool definition') + (leftOut > 0 ? `, leaving out ${leftOut} with no name` : '')
    return { text: writeToolStubs(tools, taken).text, readAs }
  }

  const schema = isSchema(json) ? json : schemaOfSamples([parseJson(withFloatsKept(text))])
  const subject = name || textOf(schema.title) || 'response'
  const names = Names.atTopLevel(taken)
  const functionName = names.claim(
    snakeName(
      name ||
        `get_${className(subject)
          .replace(/(?<=[a-z])[A-Z]/g, '_$&')
          .toLowerCase()}`,
      'get',
    ),
  )
  const types = new TypeWriter(names)
  const returns = types.annotation(schema, subject.replace(/^get[_-]/, ''), schema)
  return {
    text: stubFile(types, [`async def ${functionName}() -> ${returns}: ...`]),
    readAs: schema === json ? 'a JSON Schema' : 'a sample response',
  }
}

/** `10.0` is a float to Python, and JavaScript would read it as 10. Only a sample's types matter. */
function withFloatsKept(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\d+([.eE][-+\deE]*)?/g, (token, fraction) => (fraction ? '0.5' : token))
}

/** A bare list or tool, a `tools/list` result with or without its envelope, or a request to a model. */
function candidatesIn(json: Json): { candidates: Json[]; areCalledTools: boolean } {
  const holder = isObject(json) && isObject(json.result) ? json.result : json
  const listed = isObject(holder) ? (holder.tools ?? holder.functions) : undefined
  return { candidates: [listed ?? json].flat(), areCalledTools: Array.isArray(listed) }
}

function toolsIn(json: Json): ToolDefinition[] | null {
  const { candidates, areCalledTools } = candidatesIn(json)
  const objects = candidates.filter(isObject)
  const tools = objects.flatMap(toolOf)
  if (areCalledTools && candidates.length === 0) return []
  return tools.length > 0 && (objects.some(isTool) || (areCalledTools && objects.some(isBareTool))) ? tools : null
}

function isTool(json: JsonObject): boolean {
  return (
    json.type === 'function' ||
    INPUT_KEYS.some((key) => isObject(json[key]) && (key !== 'parameters' || isSchema(json[key])))
  )
}

/** A tool may have no schema, but a response's own list of "tools" has other fields. */
function isBareTool(json: JsonObject): boolean {
  return 'name' in json && Object.keys(json).every((key) => BARE_TOOL_KEYS.includes(key))
}

function toolOf(json: JsonObject): ToolDefinition[] {
  const tool = isObject(json.function) ? json.function : json
  if (typeof tool.name !== 'string') return []
  const inputSchema = INPUT_KEYS.map((key) => tool[key]).find(isObject) ?? {}
  return [
    {
      name: tool.name,
      description: textOf(tool.description),
      inputSchema,
      outputSchema: tool.outputSchema ?? tool.output_schema,
    },
  ]
}

function isSchema(json: Json | undefined): json is JsonObject {
  if (!isObject(json)) return false
  if (['$schema', '$ref', '$defs', 'anyOf', 'oneOf', 'allOf'].some((key) => key in json)) return true
  const hasSchemaProperties =
    isObject(json.properties) &&
    Object.values(json.properties).every((each) => isObject(each) || typeof each === 'boolean')
  const hasSchemaType = [json.type].flat().some((type) => SCHEMA_TYPES.includes(textOf(type)))
  const hasItems =
    isObject(json.items) || (Array.isArray(json.items) && json.items.length > 0 && json.items.every(isSchema))
  return hasSchemaProperties
    ? hasSchemaType || !('type' in json)
    : hasSchemaType &&
        (Object.keys(json).length === 1 || hasItems || ['enum', 'additionalProperties'].some((key) => key in json))
}
