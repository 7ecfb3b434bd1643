// Real servers give the playground the values that they give the official Python MCP client.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { PYTHON_ENV, python } from '../../../../cli/testing/cli'
import { writeSession } from '../../../files/write-session'
import { useSessions } from '../../../testing/sessions'
import { Toolbox } from '../toolbox'
import { connectServer } from './mcp-client'
import { readServers } from './server-config'

const sessions = useSessions()
const JUDGE = join(import.meta.dirname, '../testing/judge.py')
const EVERYTHING = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js')
const EXACT = '{"z": 12.0, "2026": 1, "1": [123456789012345678901234567890, 1e-07, "é\\n"]}'

async function listening(start) {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  probe.close()
  const [command, args, env] = start(String(port))
  const url = `http://127.0.0.1:${port}/mcp`
  let child = null
  onTestFinished(() => child.kill('SIGKILL'))
  const restart = async () => {
    if (child?.kill('SIGKILL')) await once(child, 'exit')
    child = spawn(command, args, { env: { ...process.env, ...env }, stdio: 'ignore' })
    await vi.waitFor(() => fetch(url, { method: 'HEAD' }), { timeout: 40_000, interval: 200 })
  }
  await restart()
  return { url, restart }
}

const PYPI_CALLS = [
  ['same', `{"value": ${EXACT}}`],
  ['numbers', '{}'],
]
const NPM_CALLS = [
  ['get-sum', '{"a": 1.0, "b": 2}'],
  ['get-structured-content', '{"location": "Chicago"}'],
]
const SERVERS = {
  'PyPI, stdio': [PYPI_CALLS, () => ({ command: 'python3', args: [JUDGE, 'server'], env: PYTHON_ENV })],
  'PyPI, HTTP': [PYPI_CALLS, () => listening((port) => ['python3', [JUDGE, 'server', port], PYTHON_ENV])],
  'npm, stdio': [NPM_CALLS, () => ({ command: process.execPath, args: [EVERYTHING, 'stdio'] })],
  'npm, HTTP': [NPM_CALLS, () => listening((PORT) => [process.execPath, [EVERYTHING, 'streamableHttp'], { PORT }])],
}

async function sessionWith(server, profile = 'code-mode') {
  const source = await connectServer(readServers(JSON.stringify({ servers: { real: server } })).servers[0])
  onTestFinished(() => source.close())
  const toolbox = new Toolbox([source], false, async () => null)
  const session = sessions.open({ toolbox, profile })
  toolbox.watch((renewed) => session.host.setToolbox(renewed))
  return session
}

test.for(Object.keys(SERVERS))('%s', { timeout: 90_000 }, async (kind) => {
  const [calls, start] = SERVERS[kind]
  const cell = await start()
  const judging = python([JUDGE, 'mcp'], { input: JSON.stringify([cell, calls]) })
  const session = await sessionWith(cell)
  const ours = []
  for (const [name, given] of calls) {
    const program = `got = (await call_tool('${name}', ${given}))['output']\n[block['text'] for block in got['content']], got['structured_content']`
    ours.push(await session.value(program))
  }
  expect(ours).toEqual((await judging).json())
})

test('headers reach the server and never the session file, and a changed list and a restart are followed', {
  timeout: 90_000,
}, async () => {
  const { url, restart } = await SERVERS['PyPI, HTTP'][1]()
  const session = await sessionWith({ url, headers: { 'X-Token': 'hush-hush' } }, 'pydantic-ai')
  expect(await session.value('await token(), await numbers()')).toBe("('HUSH-HUSH', [1.0, 2.5])")
  await session.run('await grow()')
  await vi.waitFor(() => expect(session.tools.offered.tools.has('grown')).toBe(true))
  expect(await session.value('await grown()')).toBe("'new'")
  expect(writeSession(session.document) + JSON.stringify(session.tools.offered.sources[0].origin)).not.toContain('hush')
  await restart()
  expect(await session.value('await token()')).toBe("'HUSH-HUSH'")
  await expect(sessionWith({ url: `${url}/wrong` })).rejects.toThrow('no Streamable HTTP endpoint')
})
