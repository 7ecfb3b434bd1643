// Finds tool definitions in the shapes that MCP, the model APIs and agent frameworks give them.
import { isObject, type Json, type JsonObject } from '../../host/schemas/json-values'
import { textOf } from '../../host/schemas/schema-parts'
import type { ToolDefinition } from '../../host/schemas/tool-stubs'
import { isSchema } from '../sample-schema'

const LIST_KEYS = ['tools', 'functions', 'functionDeclarations', 'function_declarations', 'function_tools']
const HOLDER_KEYS = ['result', 'toolConfig', 'model_request_parameters']
const WRAPPER_KEYS = ['function', 'toolSpec']
const INPUT_KEYS = ['inputSchema', 'input_schema', 'parameters', 'parametersJsonSchema', 'parameters_json_schema']
const OUTPUT_KEYS = [
  'outputSchema',
  'output_schema',
  'return_schema',
  'response',
  'responseJsonSchema',
  'response_json_schema',
]
const BARE_TOOL_KEYS = ['name', 'title', 'description', 'type', 'annotations', 'parameters', '_meta', ...OUTPUT_KEYS]

/** A bare list or tool, a `tools/list` result with or without its envelope, or a request to a model. null for anything else. */
export function toolsIn(json: Json): { tools: ToolDefinition[]; leftOut: number; isOnePage: boolean } | null {
  const holder = (isObject(json) && HOLDER_KEYS.map((key) => json[key]).find(isObject)) || json
  const listed = listIn(holder)
  const candidates = [listed ?? json].flat().flatMap((each) => listIn(each) ?? [each])
  const objects = candidates.filter(isObject)
  const tools = objects.flatMap(toolOf)
  const areCalledTools = listed !== undefined || [json].flat().some(listIn)
  const areTools = tools.length > 0 && (objects.some(isTool) || (areCalledTools && objects.some(isBareTool)))
  if (!areTools && !(listed && candidates.length === 0)) return null
  return { tools, leftOut: candidates.length - tools.length, isOnePage: isObject(holder) && Boolean(holder.nextCursor) }
}

function listIn(json: Json): Json[] | undefined {
  return isObject(json) ? LIST_KEYS.map((key) => json[key]).find((each) => Array.isArray(each)) : undefined
}

function isTool(json: JsonObject): boolean {
  const hasInput = INPUT_KEYS.some((key) => isObject(json[key]) && (key !== 'parameters' || isSchema(json[key])))
  return hasInput || json.type === 'function' || isObject(json.toolSpec)
}

/** A tool may have no schema, but a response's own list of "tools" has other fields. */
function isBareTool(json: JsonObject): boolean {
  return 'name' in json && Object.keys(json).every((key) => BARE_TOOL_KEYS.includes(key))
}

function toolOf(json: JsonObject): ToolDefinition[] {
  const tool = WRAPPER_KEYS.map((key) => json[key]).find(isObject) ?? json
  if (typeof tool.name !== 'string') return []
  // Bedrock and Strands put a schema under "json".
  const schemaAt = (keys: string[]) => {
    const schema = keys.map((key) => tool[key]).find(isObject)
    return isObject(schema?.json) ? schema.json : schema
  }
  return [
    {
      name: tool.name,
      description: textOf(tool.description),
      inputSchema: schemaAt(INPUT_KEYS) ?? {},
      outputSchema: schemaAt(OUTPUT_KEYS),
    },
  ]
}
