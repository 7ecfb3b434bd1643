// `import`, on traces that the real packages make.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { readSession } from '../engine/files/read-session'
import { AGENT } from './testing/agents'
import { cli, folderWith, python } from './testing/cli'

const traces = mkdtempSync(`${tmpdir()}/monty-traces-`)
const AGENT_PROGRAMS = [
  "order = await get_order(id=7)\nprint(order['id'])\norder['total']",
  "await untyped(value={'2026': 2.0, '1': 10**30})",
  "await send(to='a')\nawait get_order(id=-1)",
  { code: 'count()', restart: true },
  "{'a': 1}['b']",
  "await untyped(value={'password': 'a'})",
  'await get_order(id=901)',
]
const CLIENT_PROGRAMS = ["print(1)\nprice('tea', count=rate)", 'await later(2)', 'fail()', 'price(3)', 'session = 2']

beforeAll(async () => {
  await Promise.all([
    python([AGENT, 'pydantic_ai', traces], { input: JSON.stringify(AGENT_PROGRAMS) }),
    python([AGENT, 'traced_client', traces], { input: JSON.stringify(CLIENT_PROGRAMS) }),
  ])
}, 90_000)
afterAll(() => rmSync(traces, { recursive: true }))

async function imported(path, input) {
  const { stdout, stderr, code } = await cli(['import', path], { input })
  expect(code, stderr).toBe(0)
  const { cells, ...document } = readSession(stdout)
  const of = (wanted) => cells.filter(({ kind }) => kind === wanted)
  const { files } = (await cli(['test', '-', '--json'], { input: stdout })).json()
  return {
    ...document,
    stderr,
    kinds: cells.map(({ kind }) => kind),
    notes: of('note').map(({ source }) => source),
    recorded: of('snippet').map(({ recorded }) => recorded),
    differences: files[0].differences.length,
  }
}

test.for(['otlp', 'console'])("pydantic-ai's spans, as %s JSON", async (form) => {
  const { settings, stubs, notes, kinds, recorded, stderr, differences } = await imported(
    `${traces}/pydantic-ai-${form}.json`,
  )
  expect([settings.profile, stubs[0].source]).toEqual([
    'pydantic-ai',
    expect.stringContaining('async def add(*, a: int'),
  ])
  expect(notes.slice(1, 3)).toEqual(['**Prompt**\n\nWhat did order 7 cost?', '**Model**\n\nStep 1.'])
  expect(kinds).toContain('restart')
  expect(recorded.slice(0, 5)).toMatchObject([
    { value: "'12.50'", output: [{ text: '7\n' }] },
    { value: `{'2026': 2.0, '1': 1${'0'.repeat(30)}}` },
    {
      error: 'ValueError: no order -1',
      calls: ["send(to='a') => '1: a by mail, False'", expect.stringContaining('!> ValueError')],
    },
    { value: '1' },
    { error: "KeyError: 'b'" },
  ])
  expect(stderr).toMatch(/Logfire scrubbed values in snippet 6[\s\S]*another result for snippet 6\./)
  expect(differences).toBe(1)
})

test("pydantic-ai's message history says which calls it lacks", async () => {
  const { recorded, stderr, notes, differences } = await imported(`${traces}/messages.json`)
  expect(recorded[0].calls).toEqual([expect.stringMatching(/^get_order\(id=7\) => \{'id': 7, 'total': '12.50'/)])
  expect(recorded[2]).toMatchObject({ error: 'ValueError: no order -1' })
  for (const text of [stderr, notes[0]]) expect(text).toContain('does not show the tool calls of snippets 3, 7.')
  expect(differences).toBe(2)
})

test.for(['otlp', 'console'])("Logfire's Monty spans, as %s JSON", async (form) => {
  const { settings, recorded, stderr, differences } = await imported(`${traces}/monty-${form}.json`)
  expect(settings.inputs).toEqual({ rate: '3' })
  expect(recorded).toMatchObject([
    { calls: ["price('tea', count=3) => {'sku': 'tea', 'total': 6.0}"], output: [{ text: '1\n' }] },
    { value: '[2]' },
    { error: 'ZeroDivisionError: division by zero' },
    { error: expect.stringMatching(/^refused/) },
  ])
  expect([stderr, differences]).toEqual([
    expect.stringContaining('scrubbed the code of a snippet, for holding "session"'),
    0,
  ])
})

/** The real run's messages, in the shapes that the APIs document. */
function apiMessages() {
  const history = JSON.parse(readFileSync(`${traces}/messages.json`, 'utf8'))
  const system = history[0].instructions
  const [code, prompt] = ["print('a')\n{'a': 1}['b']", 'Look it up.']
  const reply = `Runtime error:\n[stdout before error]\na\n[/stdout before error]\nTraceback (most recent call last):\n  File "<python-input-0>", line 2, in <module>\n    {'a': 1}['b']\nKeyError: b`
  const call = { name: 'run_code', arguments: JSON.stringify({ code }) }
  const user = { role: 'user', content: prompt }
  return {
    chat: [
      { role: 'system', content: system },
      user,
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', type: 'function', function: call }] },
      { role: 'tool', tool_call_id: 'c', content: JSON.stringify({ error: reply }) },
    ],
    responses: {
      instructions: system,
      input: [
        user,
        { type: 'function_call', call_id: 'c', ...call },
        { type: 'function_call_output', call_id: 'c', output: reply },
      ],
    },
    anthropic: {
      system: [{ type: 'text', text: system }],
      messages: [
        user,
        { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'run_code', input: { code } }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: reply, is_error: true }] },
      ],
    },
  }
}

test.for(['chat', 'responses', 'anthropic'])('a message list: %s', async (shape) => {
  expect(await imported('-', JSON.stringify(apiMessages()[shape]))).toMatchObject({
    stubs: [{ source: expect.stringContaining('async def get_order') }],
    notes: [expect.any(String), '**Prompt**\n\nLook it up.'],
    recorded: [{ error: "KeyError: 'b'", output: [{ text: 'a\n' }] }],
    differences: 0,
  })
})

test('tools that a trace does not declare get stubs, and what was said stays text', async () => {
  const code = "return await call_tool('get-weather', {'city': 'Oslo'})"
  const messages = [
    { role: 'user', content: '# %% [stubs]\n#=> 1\n"""' },
    {
      role: 'assistant',
      tool_calls: [{ id: 'c', function: { name: 'execute', arguments: JSON.stringify({ code }) } }],
    },
  ]
  expect(await imported('-', JSON.stringify(messages))).toMatchObject({
    settings: { profile: 'fastmcp' },
    stubs: [{ source: expect.stringContaining('async def get_weather(') }],
    notes: [expect.stringContaining('no reply to snippet 1'), '**Prompt**\n\n# %% [stubs]\n#=> 1\n"""'],
    recorded: [{ error: null }],
  })
})

test.for([
  ['{"a": 1}', 'no trace or message history. What can be imported'],
  ['[{"role": "user", "content": "hi"}]', 'an OpenAI message list, but it holds no code'],
  ['{"a": \n[1, 2', 'this is not JSON: expected a comma or a closing bracket at line 2'],
  ['['.repeat(100_000), 'expected less nesting'],
])('other JSON is named, and never run as Python: %#', async ([text, message]) => {
  const cwd = folderWith({ 'a.json': text })
  expect(await cli(['import', 'a.json'], { cwd })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
  expect(await cli(['run', 'a.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('this is JSON'),
  })
})

const otlp = (name) => JSON.parse(readFileSync(`${traces}/${name}-otlp.json`, 'utf8'))
const spansIn = ({ resourceSpans }) =>
  resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))

function withEachSpan(name, change) {
  const trace = otlp(name)
  for (const span of spansIn(trace)) change(span)
  return trace
}

function typed(json) {
  if (Array.isArray(json)) return { arrayValue: { values: json.map(typed) } }
  if (json === null || typeof json !== 'object')
    return json === null
      ? {}
      : {
          [{ string: 'stringValue', boolean: 'boolValue', number: 'intValue' }[typeof json]]:
            typeof json === 'number' ? String(json) : json,
        }
  return { kvlistValue: { values: Object.entries(json).map(([key, value]) => ({ key, value: typed(value) })) } }
}

const rows = () =>
  spansIn(otlp('kept'))
    .toReversed()
    .map((span) => ({
      span_name: span.name,
      span_id: span.spanId,
      parent_span_id: span.parentSpanId ?? null,
      start_timestamp: span.startTimeUnixNano,
      attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    }))

test.for(
  Object.entries({
    spans: () => otlp('kept'),
    'a message history': () => JSON.parse(readFileSync(`${traces}/kept-history.json`, 'utf8')),
    'spans that all start at once': () =>
      withEachSpan('kept', (span) => Object.assign(span, { startTimeUnixNano: '1' })),
    "OTLP's own lists and maps": () =>
      withEachSpan('kept', ({ attributes }) => {
        for (const each of attributes)
          if (/^[[{]/.test(each.value.stringValue)) each.value = typed(JSON.parse(each.value.stringValue))
      }),
    "Logfire's rows": () => ({ columns: [], rows: rows() }),
    "Logfire's columns": () => ({
      columns: Object.keys(rows()[0]).map((name) => ({ name, values: rows().map((row) => row[name]) })),
    }),
  }),
)('one call id, a tool that is found later, a kept session and a final output, as %s', async ([, trace]) => {
  const { recorded, kinds, stderr, differences } = await imported('-', JSON.stringify(trace()))
  expect(recorded).toMatchObject([
    { calls: ["price(sku='a') => 1"] },
    { error: 'NameError: Unknown function: stock' },
    { value: '42' },
    { value: '3', calls: ["price(sku='bb') => 2"] },
    { calls: ["final_result(response='1') => None"] },
  ])
  expect([kinds.includes('restart'), differences]).toEqual([false, 0])
  expect(stderr).toContain('repl_store')
})

test("a span's ToolReturn is unwrapped, and its ToolFailed is kept", async () => {
  expect(await imported(`${traces}/failed-otlp.json`)).toMatchObject({
    recorded: [
      { calls: ['noted() => 5'] },
      { error: 'Exception: no such sku', calls: [expect.stringContaining('!> ToolFailed')] },
    ],
    differences: 0,
  })
})

test('an answer that a length limit has cut is named, and is not taken for the whole', async () => {
  const trace = withEachSpan('long', ({ attributes }) => {
    for (const { value } of attributes) value.stringValue &&= value.stringValue.slice(0, 8192)
  })
  const { recorded, stderr } = await imported('-', JSON.stringify(trace))
  expect(recorded).toMatchObject([{ value: '9000', calls: ['report()'] }])
  expect(stderr).toMatch(/cut at 8,192 characters.*snippet 1/)
})

test.for([
  ['otlp', 'def rate() -> int'],
  ['history', 'def rate(*args'],
])('a host module gets its stubs from the %s, and its calls are named as lacking', async ([form, stub]) => {
  const { stubs, stderr, differences } = await imported(`${traces}/module-${form}.json`)
  expect([stubs[1], differences]).toEqual([{ module: 'shop', source: expect.stringContaining(stub) }, 0])
  expect(stderr).toContain('what the host modules answered in snippet 1')
})

test('replies to calls with one id go to them in order', async () => {
  const call = (code) => ({ id: 'c', function: { name: 'run_code', arguments: JSON.stringify({ code }) } })
  const replies = ['4', '15'].map((content) => ({ role: 'tool', tool_call_id: 'c', content }))
  const messages = [{ role: 'assistant', tool_calls: [call('2 + 2'), call('3 * 5')] }, ...replies]
  const { recorded, stderr } = await imported('-', JSON.stringify(messages))
  expect(recorded.map(({ value }) => value)).toEqual(['4', '15'])
  expect(stderr).not.toMatch(/no reply|another result/)
})

test('a recording passes where pydantic-ai declared text and delivered bytes', async () => {
  const input = `# /// monty-playground
# format = 2
# profile = "pydantic-ai"
# answers = "recorded"
# ///

# %% [stubs]
async def thumbnail() -> str:
    raise NotImplementedError()

# %%
len(await thumbnail())
#-> thumbnail() => b'\\xff\\xd8\\x00'
#=> 3
`
  expect(await cli(['test', '-'], { input })).toMatchObject({ code: 0 })
})
