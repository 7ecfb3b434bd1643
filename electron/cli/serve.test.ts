import { readFileSync, writeFileSync } from 'node:fs'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { readSession } from '../engine/files/read-session'
import { cli, folderWith, LAUNCHER, PYTHON_ENV } from './testing/cli'

async function served(profile = 'repl', tools = '') {
  const cwd = folderWith({
    'stubs.pyi': '_n = [0]\ndef count(by: int) -> int:\n    _n[0] += by\n    return _n[0]',
    'ws/a.txt': 'hello',
    'tools.py': tools,
  })
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [
        LAUNCHER,
        'serve',
        '--profile',
        profile,
        '--stubs',
        'stubs.pyi',
        '--workspace',
        'ws',
        '--record',
        'calls.py',
        ...(tools ? ['--tools', 'tools.py', '--yes'] : []),
      ],
      env: { ...process.env, ...(tools && PYTHON_ENV) },
      cwd,
    }),
  )
  onTestFinished(() => client.close())
  const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options)
  return { cwd, client, call, recorded: () => readSession(readFileSync(`${cwd}/calls.py`, 'utf8')).cells }
}

test('offers both tools, with the catalogue, and records a session that replays', async () => {
  const { cwd, client, call, recorded } = await served()
  const { tools } = await client.listTools()
  expect(Object.keys(tools[0].inputSchema.properties)).toEqual([
    'code',
    'type_check',
    'max_duration_secs',
    'max_memory',
  ])
  expect(tools[1].description).toMatch(/def count\(by: int\) -> int: \.\.\.[\s\S]*def read_file/)

  expect(await call('python_repl', { code: "print('a')\n1 + 1" })).toMatchObject({
    content: [{ text: 'a\n2' }],
    isError: false,
  })
  expect(await call('python_repl', { code: "n: int = 'x'", type_check: true })).toMatchObject({ isError: true })
  const program = async (code) => (await call('execute_code', { code })).structuredContent
  expect((await program("(await call_tool('read_file', {'path': 'a.txt'}))['output']['content']")).value).toBe(
    '1: hello',
  )
  for (const total of [2, 4])
    expect((await program("(await call_tool('count', {'by': 2}))['output']")).value).toBe(total)
  expect(recorded().map((cell) => cell.recorded.value)).toEqual(['2', null, "'1: hello'", '2', '4'])
  expect((await cli(['test', 'calls.py', '--workspace', 'ws'], { cwd })).code).toBe(0)
  expect((await program("await call_tool('write_file', {'path': 'b', 'content': ''})")).error.message).toMatch('--yes')
})

test('answers 100 calls at once, each with its own result', async () => {
  const { call, recorded } = await served()
  const numbers = [...Array(100).keys()]
  const replies = await Promise.all(
    numbers.map((n) => call(n % 2 ? 'python_repl' : 'execute_code', { code: `${n} * 2` })),
  )
  expect(replies.map(({ structuredContent: { text, value } }) => Number(text ?? value))).toEqual(
    numbers.map((n) => n * 2),
  )
  await expect.poll(() => recorded().length).toBe(100)
})

test('a cancelled call is stopped, and limits above the cap are refused', async () => {
  const { call, recorded } = await served()
  await expect(
    call('python_repl', { code: 'while True: pass', max_duration_secs: 30 }, { signal: AbortSignal.timeout(1_000) }),
  ).rejects.toThrow()
  await expect.poll(() => recorded()[0]?.recorded.error, { timeout: 20_000 }).toBe('stopped')
  for (const limit of [{ max_duration_secs: 1e6 }, { max_memory: 2 ** 40 }]) {
    expect(await call('python_repl', { code: '1', ...limit })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('cap') }],
    })
  }
})

test('overlapping calls share the stubs in turn, and their recording passes test, random and all', async () => {
  const { cwd, call, client } = await served()
  const code = "import random\n(await call_tool('count', {'by': 1}))['output'], random.random()"
  const replies = await Promise.all([1, 2, 3, 4].map(() => call('execute_code', { code })))
  expect(replies.map(({ structuredContent }) => structuredContent.value[0])).toEqual([1, 2, 3, 4])
  await client.close()
  expect(await cli(['test', 'calls.py'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('4 snippets'),
  })
})

test('under pydantic-ai it offers run_code, which keeps its variables until a restart', async () => {
  const { cwd, client, call, recorded } = await served('pydantic-ai')
  const { tools } = await client.listTools()
  expect(tools).toMatchObject([{ name: 'run_code', description: expect.stringContaining('def count(*, by: int)') }])
  const run = async (code, restart) => (await call('run_code', { code, restart })).content[0].text
  expect(await run('import random\nrandom.seed(1)\nn = count(by=2)')).toBe('{}')
  expect(await run("print('a')\nn")).toBe('{"output":"a\\n","result":2}')
  expect(await run('n', true)).toMatch(/^Type error in code:\nerror\[unresolved-reference\]/)
  expect(recorded().map(({ kind }) => kind)).toEqual(['snippet', 'snippet', 'restart', 'snippet'])
  expect((await cli(['test', 'calls.py'], { cwd })).code).toBe(0)
})

const TOOL_FOR_A_WHILE = `from pydantic_ai import Agent
agent, held = Agent(), []
@agent.tool_plain
def hold() -> None: held.append('seat')
async def if_held(ctx, tool): return tool if held else None
@agent.tool_plain(prepare=if_held)
def release() -> str: return held.pop()
`

test('a tool can be called just while the agent offers it, and the recording replays so', async () => {
  const { cwd, call } = await served('pydantic-ai', TOOL_FOR_A_WHILE)
  const run = async (code) => (await call('run_code', { code })).content[0].text
  await run('1')
  expect(await run('await release()')).toContain('Unknown function: release')
  await run('await hold()')
  expect(await run('await release()')).toBe('seat')
  expect(await run('await release()')).toContain('Unknown function: release')
  expect(await cli(['test', 'calls.py'], { cwd })).toMatchObject({ code: 0 })
}, 60_000)

test('under fastmcp it offers execute, and finds the tools with search and get_schema', async () => {
  const { cwd, call } = await served('fastmcp')
  const text = async (name, given) => (await call(name, given)).content[0].text
  expect(await text('search', { query: 'count' })).toBe('1 of 5 tools:\n\n- count')
  expect(await text('get_schema', { tools: ['count', 'nope'] })).toBe(
    'def count(by: int) -> int: ...\nThere is no tool nope.',
  )
  expect(await text('get_schema', { tools: ['read_file'] })).toMatch(
    /^class \w+\(TypedDict\):[\s\S]*async def read_file/,
  )
  expect(await text('execute', { code: "return await call_tool('count', {'by': 3})" })).toBe('{"result":3}')
  expect((await cli(['test', 'calls.py'], { cwd })).code).toBe(0)
})

test('what is recorded has no secret, and nothing made from one', async () => {
  const { cwd, client, call, recorded } = await served()
  writeFileSync(`${cwd}/ws/config.txt`, 'api_key = q8w7e6r5t4y3u2i1o0')
  const read = "(await call_tool('read_file', {'path': 'config.txt'}))['output']['content']"
  await call('execute_code', { code: `text = ${read}\ntext[-18:-6]` })
  await client.close()
  await expect.poll(() => recorded()[0].recorded.value, { timeout: 20_000 }).toMatch(/^'MASKED-/)
  expect(readFileSync(`${cwd}/calls.py`, 'utf8')).not.toContain('q8w7e6r5')
})
