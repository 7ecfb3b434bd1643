import { readFileSync } from 'node:fs'
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { literal } from '../../host/schemas/schema-types'
import { useSessions } from '../../testing/sessions'
import { importStubs } from '../import-stubs'

const sessions = useSessions()
const schema = { type: 'object', properties: { room: { type: 'string' } }, required: ['room'] }
const named = (name) => ({ name, inputSchema: schema })

test.for([
  ['Gemini', [{ function_declarations: [{ name: 'dim', parameters: { ...schema, type: 'OBJECT' } }] }]],
  ['Bedrock', { toolConfig: { tools: [{ toolSpec: { name: 'dim', inputSchema: { json: schema } } }] } }],
  ['Strands', [{ name: 'dim', inputSchema: { json: schema } }]],
  ['pydantic-ai', { function_tools: [{ name: 'dim', parameters_json_schema: schema, kind: 'function' }] }],
  ['JSON Lines', `${JSON.stringify(named('other'))}\r\n${JSON.stringify(named('dim'))}\n`],
])('%s tool definitions', ([, given]) => {
  const { text } = importStubs(typeof given === 'string' ? given : JSON.stringify(given))
  expect(text).toContain('async def dim(*, room: str) -> str: ...')
})

test('a list with a nextCursor says that it is one page', () => {
  expect(importStubs(JSON.stringify({ tools: [named('a')], nextCursor: '2' })).readAs).toContain('one page')
})

test('OpenAPI in YAML gives a function for each operation', async () => {
  const { text, readAs } = importStubs(`openapi: 3.0.3
paths:
  /pets/{petId}:
    parameters: [{ $ref: '#/components/parameters/Id' }]
    put:
      operationId: updatePet
      requestBody: { required: true, content: { application/json: { schema: &pet { $ref: '#/components/schemas/Pet' } } } }
      responses: { 200: { content: { application/json: { schema: *pet } } } }
    delete: { parameters: [{ name: limit, in: query, schema: { type: integer, default: 20 } }], responses: { 204: { description: Gone } } }
components:
  parameters: { Id: { name: petId, in: path, schema: { type: integer } } }
  schemas:
    Pet: { type: object, required: [id, age], properties: { id: { type: integer, readOnly: true }, age: { type: integer, minimum: 200, maximum: 201 } } }
`)
  expect(readAs).toBe('OpenAPI with 2 operations')
  expect(text).toContain('limit: int = 20')
  const session = sessions.open({ stubs: text })
  expect(
    await session.value(
      "(await update_pet(petId=1, body={'age': 200}))['age'] // 100, await delete_pets_by_pet_id(petId=1)",
    ),
  ).toBe('(2, None)')
  expect((await session.result("await update_pet(petId=1, body={'age': 'old'})")).status).toBe('refused')
})

test('a Python module gives clean declarations, which say what a host must know', async () => {
  const { text } = importStubs(readFileSync(`${import.meta.dirname}/../../host/tools/testing/library.py`, 'utf8'))
  expect(text).toContain(
    'def add_book(title: str, year: int = 2000) -> int:\n    """Adds a "book", and counts them."""\n    ...',
  )
  expect(text).not.toMatch(/sqlite|_db|pydantic|Field|BaseModel|Overdue|asyncio|print/)
  const { findings } = await sessions.open({ stubs: text }).host.checkStubs()
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([])
  const messages = findings.map(({ message }) => message).join('\n')
  expect(messages).toContain('must wrap each `Loan` in `ClassInstance`')
  expect(messages).toContain("Declare `shelf` as `Literal['new', 'old']`")
})

test('of a module with registered tools only those are declared, without the context', async () => {
  const source = `import httpx
from fastmcp import Context, FastMCP
app = FastMCP('a')
def helper(): ...
@app.tool()
async def get(ctx: Context, client: httpx.Client, /, n: int = LIMIT, *, deep: bool = False) -> int:
    return n * 2
`
  expect(importStubs(source).text).toBe(
    'from typing import Any\n\nasync def get(client: Any, /, n: int = ..., *, deep: bool = False) -> int: ...\n',
  )
  expect((await sessions.open({ stubs: source }).host.checkStubs()).findings).toContainEqual(
    expect.objectContaining({ code: 'decorator-skipped', severity: 'warning' }),
  )
})

/** A schema, and a value that is valid for it. */
const { pair } = fc.letrec((tie) => {
  const objectOf = (entries) => ({
    schema: {
      type: 'object',
      properties: Object.fromEntries(entries.map(([key, each]) => [key, each.schema])),
      required: entries.slice(1).map(([key]) => key),
    },
    value: Object.fromEntries(entries.map(([key, each]) => [key, each.value])),
  })
  const object = fc
    .dictionary(fc.constantFrom('id', 'count', 'from', 'a-b', 'list'), tie('pair'), { minKeys: 1, maxKeys: 3 })
    .map((each) => objectOf(Object.entries(each)))
  const low = fc.integer({ min: -500, max: 500 })
  const scalar = fc.oneof(
    low.map((minimum) => ({
      schema: { type: 'integer', minimum, maximum: minimum + 7, multipleOf: 1 },
      value: minimum,
    })),
    low.map((bound) => ({
      schema: { type: 'number', exclusiveMinimum: bound, exclusiveMaximum: bound + 2 },
      value: bound + 1,
    })),
    low.map((bound) => ({ schema: { type: 'integer', maximum: bound * 5, multipleOf: 5 }, value: bound * 5 })),
    fc.nat(30).map((length) => ({
      schema: { type: 'string', minLength: length, maxLength: length + 1 },
      value: 'a'.repeat(length),
    })),
    fc.constantFrom(
      { schema: { type: 'string', format: 'date' }, value: '2025-01-02' },
      { schema: { type: 'string', format: 'uuid' }, value: '00000000-0000-4000-a000-000000000000' },
      { schema: { enum: ['a', 1, null] }, value: 1 },
      { schema: { type: ['boolean', 'null'] }, value: null },
      { schema: { type: 'array', items: false }, value: [] },
      { schema: true, value: 'anything' },
    ),
  )
  return {
    pair: fc.oneof(
      { maxDepth: 3 },
      scalar,
      object,
      fc.tuple(tie('pair'), fc.nat(5)).map(([item, length]) => ({
        schema: { type: 'array', items: item.schema, minItems: length, maxItems: length },
        value: Array(length).fill(item.value),
      })),
      fc.array(tie('pair'), { minLength: 1, maxLength: 3 }).map((items) => ({
        schema: { type: 'array', prefixItems: items.map((each) => each.schema), items: false },
        value: items.map((each) => each.value),
      })),
      tie('pair').map((item) => ({
        schema: { type: 'object', additionalProperties: item.schema },
        value: { any: item.value },
      })),
      object.map((own) => ({
        schema: { ...own.schema, additionalProperties: true },
        value: { ...own.value, extra: [1] },
      })),
      fc.tuple(object, scalar).map(([own, more]) => ({
        schema: {
          ...own.schema,
          oneOf: ['card', 'cash'].map((key) => ({ properties: { [key]: more.schema }, required: [key] })),
        },
        value: { ...own.value, cash: more.value },
      })),
    ),
  }
})

test('arguments that are valid for a schema pass the check, and generated results are valid for it', {
  timeout: 120_000,
}, async () => {
  const ajv = new Ajv2020({ strict: false, formats: { date: /^\d{4}-\d\d-\d\d$/, uuid: /^[\da-f-]{36}$/ } })
  const property = fc.asyncProperty(pair, fc.boolean(), async ({ schema: own, value }, asTuple) => {
    expect(ajv.validate(own, value)).toBe(true)
    const outputSchema = { type: 'object', properties: { given: own }, required: ['given'] }
    const stubs = importStubs(JSON.stringify([{ name: 'tool', inputSchema: outputSchema, outputSchema }])).text
    const session = sessions.open({ stubs })
    const formatted = asTuple && Array.isArray(value) && value.length > 0 ? `(${value.map(literal)},)` : literal(value)
    const result = await session.result(`import json\nprint(json.dumps(await tool(given=${formatted})))`)
    await session.dispose()
    expect(result, stubs).toMatchObject({ status: 'ok', findings: [] })
    expect(ajv.validate(outputSchema, JSON.parse(result.output[0].text)), stubs + result.output[0].text).toBe(true)
  })
  await fc.assert(property, { seed: 16, numRuns: 150 })
})

test('a list of integers in a variable may be passed for an array of numbers', async () => {
  const inputSchema = { properties: { points: { type: 'array', items: { type: 'number' } } } }
  const session = sessions.open({ stubs: importStubs(JSON.stringify([{ name: 'plot', inputSchema }])).text })
  expect(await session.result('points = [1, 2]\nawait plot(points=points)')).toMatchObject({ status: 'ok' })
})
