import { exceedsBytes, MAX_IMPORT_BYTES } from '@shared/bounds'
import type { ProfileName } from '@shared/settings'
import type { ImportedStubs } from '@shared/stubs'
import { counted, messageOf } from '@shared/text'
import { parse as parseYaml } from 'yaml'
import { FileError } from '../files/document'
import type { Json } from '../host/schemas/json-values'
import { Losses } from '../host/schemas/losses'
import { className, Names, snakeName } from '../host/schemas/python-text'
import { textOf } from '../host/schemas/schema-parts'
import { TypeWriter } from '../host/schemas/schema-types'
import { stubFile, writeToolStubs } from '../host/schemas/tool-stubs'
import { frameworkStubs } from '../profiles/pydantic-ai/declarations'
import { isOpenApi, operationsIn } from './definitions/openapi'
import { declarationsOfModule, isPythonModule } from './definitions/python-module'
import { toolsIn } from './definitions/tool-formats'
import { isSchema, schemaOfSamples } from './sample-schema'

const YAML_API = /^['"]?(openapi|swagger)['"]? *:/m

export interface ImportOptions {
  /** For a schema or a sample, which name no function. */
  name?: string
  /** Names that the classes must not use. */
  taken?: Iterable<string>
  /** A Python module is declared as this profile's framework would offer it. */
  profile?: ProfileName
}

export function importStubs(text: string, { name, taken = [], profile }: ImportOptions = {}): ImportedStubs {
  if (exceedsBytes(text, MAX_IMPORT_BYTES))
    throw new FileError(`it is larger than the limit of ${MAX_IMPORT_BYTES / 1e6} MB`)
  const own = new Losses()
  if (isPythonModule(text) && !YAML_API.test(text)) {
    const module = declarationsOfModule(text, own, profile)
    const stubs = profile === 'pydantic-ai' ? frameworkStubs(module.text) : module.text
    return { text: stubs, readAs: `a Python module with ${counted(module.count, 'tool')}`, losses: own.sentences }
  }
  const documents = documentsIn(text)
  const json = documents.length === 1 ? (documents[0] ?? null) : documents
  if (isOpenApi(json)) {
    const operations = operationsIn(json, own)
    if (operations.length === 0) throw new FileError('the OpenAPI document has no operations')
    const { text: stubs, losses } = writeToolStubs(operations, taken)
    return {
      text: stubs,
      readAs: `OpenAPI with ${counted(operations.length, 'operation')}`,
      losses: [...own.sentences, ...losses.sentences],
    }
  }
  const found = toolsIn(json)
  if (found?.tools.length === 0) throw new FileError('the list of tools is empty')
  if (found) {
    const readAs = [
      counted(found.tools.length, 'tool definition'),
      found.leftOut > 0 && `, leaving out ${found.leftOut} with no name`,
      found.isOnePage && '. It has a nextCursor, so it is one page of the list: connect the server to get them all',
    ]
    const { text: stubs, losses } = writeToolStubs(found.tools, taken)
    for (const tool of found.tools)
      if (!tool.outputSchema) losses.add('Taken to return text, because it has no output schema', tool.name)
    return { text: stubs, readAs: readAs.filter(Boolean).join(''), losses: losses.sentences }
  }

  const given = isSchema(json) ? json : null
  const schema = given ?? schemaOfSamples(documentsIn(withFloatsKept(text)))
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
    readAs: given ? 'a JSON Schema' : 'a sample response',
    losses: types.losses.sentences.map((each) =>
      given ? each : each.replace('its schema gives no type', 'the sample has only null or nothing there'),
    ),
  }
}

/** `10.0` is a float to Python, and JavaScript would read it as 10. Only a sample's types matter. */
function withFloatsKept(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\d+([.eE][-+\deE]*)?/g, (token, fraction) => (fraction ? '0.5' : token))
}

/** One for JSON or YAML, and one a line for JSON Lines. */
function documentsIn(text: string): Json[] {
  const isYaml = YAML_API.test(text)
  const lines = text.trim().split(/\n\s*/)
  const isLines = lines.length > 1 && lines.every((line) => /^\{.*\}\s*$/.test(line))
  try {
    // Through JSON, since YAML's aliases can make a circle.
    return isYaml
      ? [JSON.parse(JSON.stringify(parseYaml(text, { merge: true, logLevel: 'error' })))]
      : (isLines ? lines : [text]).map((each) => JSON.parse(each))
  } catch (error) {
    throw new FileError(`this is not ${isYaml ? 'YAML' : 'JSON'}: ${messageOf(error).split('\n')[0]}`)
  }
}
