import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Catalog } from '../host/declarations/catalog'
import { stubsOf, useSessions } from '../testing/sessions'
import { importStubs } from './import-stubs'

const sessions = useSessions()
const imported = (json) => importStubs(JSON.stringify(json)).text

async function problemsIn(stubs) {
  const findings = await sessions.services.stubChecker.check(Catalog.of(stubsOf(stubs)))
  return findings.filter(({ severity }) => severity === 'error').map(({ line, message }) => `${line}: ${message}`)
}

const schema = {
  type: 'object',
  properties: {
    from: { type: 'string', description: 'Say """hi"""' },
    unit: { enum: ['c', 'f'], default: 'c' },
    tree: { $ref: '#/$defs/Node' },
    headers: { type: 'object', properties: { 'content-type': { type: ['string', 'null'] } } },
  },
  required: ['from'],
  $defs: {
    Node: {
      type: 'object',
      properties: { next: { anyOf: [{ $ref: '#/$defs/Node' }, { type: 'null' }] } },
      required: ['next'],
    },
  },
}
const tool = { name: 'get-weather', description: 'Ends in a quote: "\\"' }

test.for([
  ['MCP', { result: { tools: [{ ...tool, inputSchema: schema }] } }],
  ['OpenAI', [{ type: 'function', function: { ...tool, parameters: schema } }]],
  ['OpenAI Responses', { tools: [{ type: 'function', ...tool, parameters: schema }] }],
  ['Anthropic', { ...tool, input_schema: schema }],
])('%s tools become stubs that check and run', async ([, json]) => {
  const stubs = imported(json)
  expect(stubs).toMatch(/async def get_weather\(\s*\*,\s+from_: str,\s+unit: Literal\['c', 'f'\] = 'c'/)
  expect(await problemsIn(stubs)).toEqual([])
  const session = sessions.open({ stubs })
  expect(
    await session.result("await get_weather(from_='a', tree={'next': {'next': None}}, headers={'content-type': None})"),
  ).toMatchObject({ status: 'ok', findings: [] })
  expect((await session.result("await get_weather(from_='a', tree={'next': 1})")).status).toBe('refused')
})

test("the alternatives of a tool's whole input become optional arguments", () => {
  const variant = (key, type) => ({ properties: { [key]: { type }, mode: { const: key } }, required: [key, 'mode'] })
  expect(
    imported({ name: 'find', inputSchema: { anyOf: [variant('id', 'integer'), variant('name', 'string')] } }),
  ).toMatch(/id: int = \.\.\.,\s+mode: Literal\['id'\] \| Literal\['name'\],\s+name: str = \.\.\./)
})

test('recursion that starts at an argument keeps its type', async () => {
  const self = { $ref: '#/$defs/A' }
  const A = { type: 'object', properties: { kid: self, kids: { type: 'array', items: self } } }
  const stubs = imported({ name: 'f', input_schema: { ...self, $defs: { A } } })
  expect(stubs).not.toContain('Any')
  expect(await problemsIn(stubs)).toEqual([])
})

test('a cycle through a narrowed property or an alternative ends', async () => {
  const [base, own] = [{ $ref: '#/$defs/Base' }, { $ref: '#/$defs/Own' }]
  const Base = { properties: { left: base, right: base } }
  const narrowing = { allOf: [base], properties: { left: own, right: own } }
  const choosing = {
    properties: { left: own, right: own },
    oneOf: ['a', 'b'].map((key) => ({ properties: { [key]: { type: 'integer' } } })),
  }
  const listing = { type: 'array', items: own, anyOf: [{ allOf: [own] }, { minItems: 1 }, { maxItems: 0 }] }
  for (const Own of [narrowing, choosing, listing]) {
    const stubs = imported({ name: 'f', input_schema: { properties: { tree: own }, $defs: { Base, Own } } })
    expect(stubs.length, stubs).toBeLessThan(1500)
    expect(await problemsIn(stubs), stubs).toEqual([])
  }
})

test.for([[{ tools: [{ name: 'hammer', weight: 2 }], count: 2 }], [{ id: 1, type: 'object', items: [{ a: 1 }] }]])(
  '%j is a sample, although it uses the words of a definition',
  ([json]) => expect(importStubs(JSON.stringify(json)).readAs).toBe('a sample response'),
)

test('a sample gives optional and nullable fields', () => {
  const stubs = imported({
    users: [
      { id: 1, name: 'a', score: 1 },
      { id: 2, name: null, score: 1.5, admin: true },
    ],
  })
  expect(stubs).toContain(
    'class ResponseUser(TypedDict):\n    id: int\n    name: str | None\n    score: float\n    admin: NotRequired[bool]',
  )
})

test('a whole number with a point is a float, and a tool with no name is counted', () => {
  expect(importStubs('{"price": 10.0, "1.0": "v2.0", "n": 10}').text).toMatch(
    /'price': float,\s+'1.0': str,\s+'n': int/,
  )
  expect(importStubs('[{"type": "function", "name": "a"}, {"type": "web_search"}]').readAs).toContain('leaving out 1')
})

test('names that clash are kept apart', () => {
  const stubs = imported(['a-b', 'a_b', 'list', 'import'].map((name) => ({ name, inputSchema: {} })))
  expect(stubs.match(/(?<=def )\w+/g)).toEqual(['a_b_2', 'a_b', 'list_2', 'import_'])
})

test('text that is not JSON is refused with the cause', () => {
  expect(() => importStubs('{"a": ')).toThrow('not JSON')
})

test('any schema, however malformed, and any sample give stubs that pass the stub check', async () => {
  const word = fc.oneof(
    fc.constantFrom(
      'from',
      'list',
      'str',
      'None',
      'a-b',
      'a_b',
      '_x',
      '__class__',
      '__proto__',
      '1st',
      '',
      'Any',
      'self',
      'é',
      '"""',
      '\\',
      'Node',
      'items',
      '# type: x',
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  )
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.record({
        type: fc.constantFrom('string', 'integer', ['number', 'null'], 'object', 'array', 7),
        default: fc.jsonValue({ maxDepth: 1 }),
      }),
      fc.jsonValue({ maxDepth: 1 }),
      fc.record({ $ref: fc.constantFrom('#', '#/$defs/a', '#/properties', '#/nope', 'other.json') }),
      fc.record({ enum: fc.array(fc.oneof(word, fc.jsonValue({ maxDepth: 1 })), { maxLength: 3 }) }),
      fc.record({ type: fc.constant('array'), items: tie('node'), nullable: fc.boolean() }),
      fc.dictionary(fc.constantFrom('anyOf', 'oneOf', 'allOf'), fc.array(tie('node'), { maxLength: 3 })),
      tie('object'),
    ),
    object: fc.record({
      title: word,
      description: word,
      properties: fc.dictionary(word, tie('node'), { maxKeys: 4 }),
      required: fc.array(word),
    }),
  }))
  const root = fc.record({ properties: fc.dictionary(word, node, { maxKeys: 4 }), $defs: fc.record({ a: node }) })
  const tools = fc.array(fc.record({ name: word, description: word, inputSchema: root, outputSchema: root }), {
    minLength: 1,
    maxLength: 2,
  })
  for (const json of fc.sample(fc.oneof(tools, root, fc.jsonValue({ maxDepth: 3 })), { seed: 3, numRuns: 200 })) {
    const stubs = imported(json)
    expect(await problemsIn(stubs), stubs).toEqual([])
  }
})
