import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { folderWith } from '../../../cli/testing/cli'
import { stubsOf, useSessions } from '../../testing/sessions'
import { Catalog } from '../declarations/catalog'
import { connectServer } from './mcp/mcp-client'
import { Toolbox } from './toolbox'

const sessions = useSessions()
const official = (name) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`)
const AWKWARD = join(import.meta.dirname, 'testing/awkward-server.mjs')

async function connect(args, { approve = async () => null, timeouts } = {}) {
  const source = await connectServer({ name: 'test', command: process.execPath, args, env: {} }, timeouts)
  onTestFinished(() => source.close())
  return new Toolbox([source], false, approve)
}

async function stubErrors(toolbox) {
  const findings = await sessions.services.stubChecker.check(Catalog.of(stubsOf(toolbox.stubText())))
  return findings.filter(({ severity }) => severity !== 'info')
}

test('server-everything: typed stubs, structured content and omitted media, in both profiles', async () => {
  const toolbox = await connect([official('everything'), 'stdio'])
  expect(await stubErrors(toolbox)).toEqual([])
  const repl = sessions.open({ toolbox })
  expect(await repl.result("(await get_sum(a=1, b=2))['content'][0]['text']")).toMatchObject({
    value: expect.stringContaining('3'),
    calls: [{ answeredBy: 'tool' }],
  })
  expect((await repl.result("await get_sum(a='1', b=2)")).status).toBe('refused')
  expect(await repl.value("[block['type'] for block in (await get_tiny_image())['content']]")).toContain("'omitted'")
  const program =
    "r = await call_tool('get-structured-content', {'location': 'Chicago'})\nr['output']['structured_content']['humidity'] + 0"
  expect((await sessions.open({ toolbox, profile: 'code-mode' }).result(program)).reply).toMatchObject({
    ok: true,
    value: expect.any(Number),
  })
})

test('server-filesystem: a write waits for approval, and a replay does not repeat it', async () => {
  const folder = folderWith()
  const approve = vi.fn(async () => null)
  const toolbox = await connect([official('filesystem'), folder], { approve })
  expect(await stubErrors(toolbox)).toEqual([])
  const session = sessions.open({ toolbox })
  const first = await session.run('n = 1')
  await session.value(`await write_file(path='${folder}/a.txt', content='hi')`)
  await session.revisions.edit(first.id, { source: 'n = 2' })
  expect([
    session.view.cells[1].result.status,
    approve.mock.calls.length,
    readFileSync(`${folder}/a.txt`, 'utf8'),
  ]).toEqual(['ok', 1, 'hi'])
})

test('a server that pages, logs, fails half way, hangs and dies', async () => {
  const toolbox = await connect([AWKWARD], { timeouts: { start: 20, call: 3 } })
  const session = sessions.open({ toolbox, profile: 'code-mode' })
  const reply = async (call) => (await session.result(`(await call_tool(${call}))['output']`)).reply
  expect((await reply("'echo-keys', {'from': 'me'}")).value.structured_content).toEqual({ from: 'me' })
  expect((await reply("'echo-keys', {'from': 'too long'}")).error).toMatchObject({
    phase: 'validation',
    message: expect.stringMatching(/echo-keys.*'from'/),
  })
  expect((await reply("'half-done', {}")).error.tool_log).toMatchObject([
    { name: 'half-done', error: expect.stringContaining('gave up'), output: expect.stringContaining("'done': 3") },
  ])
  expect((await reply("'hang', {}")).error.message).toMatch('did not answer in 3 s')

  const hanging = reply("'hang', {}")
  await vi.waitFor(() => expect(session.view.cells.at(-1).result.calls).toHaveLength(1), {
    timeout: 20_000,
    interval: 5,
  })
  await session.stop()
  expect((await hanging).error.message).toBe('Cancelled.')
  expect((await reply("'die', {}")).error.message).toMatch('has ended')
  expect((await reply("'echo-keys', {'from': 'again'}")).value.structured_content).toEqual({ from: 'again' })
})

test('a long reply is cut with a notice, and one past the limit costs only its call', async () => {
  const session = sessions.open({ toolbox: await connect([AWKWARD]) })
  expect(await session.result("len((await huge(mb=12))['content'][0]['text'])")).toMatchObject({
    value: '1000000',
    notices: [expect.stringMatching(/huge was cut.*1,000,000 characters/)],
  })
  expect((await session.result('await huge(mb=51)')).error.message).toMatch('larger than the limit of 50 MB')
  expect(await session.value("(await echo_keys(from_='me'))['structured_content']")).toBe("{'from': 'me'}")
})

test('a tool that does not say that it is read-only is asked about', async () => {
  const approve = vi.fn(async () => 'no')
  const session = sessions.open({ toolbox: await connect([AWKWARD], { approve }) })
  expect((await session.result('await die()')).error.message).toMatch('denied')
  expect(approve.mock.calls[0][0]).toMatchObject({ tool: 'die', isUnannotated: true })
})

test.for([
  [{ command: 'no-such-program', args: [] }, 'no-such-program was not found'],
  [{ command: process.execPath, args: ['-e', 'process.stdin.resume()'] }, 'did not answer'],
])('a server that cannot start says why: %j', async ([config, message]) => {
  await expect(connectServer({ name: 'bad', env: {}, ...config }, { start: 1, call: 1 })).rejects.toThrow(message)
})
