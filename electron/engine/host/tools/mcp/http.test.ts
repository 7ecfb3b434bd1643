// A server on this machine that has one oddity for each path.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { repr } from '../../../monty/repr'
import { connectServer } from './mcp-client'

const EXACT = '"result":{"content":[],"structuredContent":{"n":2.0}}'
const seen = { methods: [], id: 0 }

const server = createServer(async (request, response) => {
  const oddity = request.url.slice(1)
  const events = () => response.writeHead(200, { 'content-type': 'text/event-stream' })
  const reply = (id) => `data: {"jsonrpc":"2.0","id":${id},${EXACT}}\n\n`
  if (request.headers['last-event-id']) return events().end(`id: 2\n${reply(seen.id)}`)
  if (request.method !== 'POST') return response.writeHead(405).end()
  const { id, method, params } = JSON.parse(await text(request))
  if (id === undefined) return response.writeHead(202).end()
  seen.methods.push(method)
  seen.id = id
  const session = String(seen.methods.filter((each) => each === 'initialize').length)
  const send = (part, status = 200) =>
    response
      .writeHead(status, { 'content-type': 'application/json', 'mcp-session-id': session })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...part }))
  const fail = (code, message, status, data) => send({ error: { code, message, data } }, status)
  if (oddity === 'newer') return fail(-32022, 'Unsupported protocol version', 400, { supported: ['2026-07-28'] })
  if (method === 'initialize')
    return send({
      result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    })
  if (method === 'tools/list') return send({ result: { tools: [{ name: 't', inputSchema: { type: 'object' } }] } })
  if (oddity === 'lost' && session === '1') return fail(-32000, 'No valid session ID provided', 400)
  if (method === 'ping') return send({ result: {} })
  if (oddity === 'bad-request') return fail(-32602, 'no such table', 400)
  if (oddity === 'own-time-out') return fail(-32001, 'query timed out', 200)
  if (oddity === 'own-closing') return fail(-32000, 'Connection closed', 200)
  if (oddity === 'resumed') return events().end('id: 1\nretry: 10\ndata: \n\n')
  events()
  for (let step = 0; oddity !== 'lost' && step < 8; step++) {
    const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { ...params._meta, progress: step } }
    if (oddity === 'busy') response.write(`data: ${JSON.stringify(progress)}\n\n`)
    await setTimeout(100)
  }
  response.end(reply(id))
})
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'))
afterAll(() => void server.close().closeAllConnections())

async function answerOf(oddity) {
  seen.methods = []
  const url = `http://127.0.0.1:${server.address().port}/${oddity}`
  const source = await connectServer(
    { name: 's', url, headers: {} },
    { start: 20, call: /busy|silent/.test(oddity) ? 0.6 : 20 },
  )
  onTestFinished(() => source.close())
  const { output, error } = await source.tools[0].call({ args: [], kwargs: [] }, { confirm: async () => {} })
  return error ?? repr(output, 100)
}

test.for([
  ['resumed', "'structured_content': {'n': 2.0}", 1],
  ['busy', "{'n': 2.0}", 1],
  ['silent', 'did not answer in 0.6 s', 1],
  ['lost', "{'n': 2.0}", 2],
  ['bad-request', 'no such table', 1],
  ['own-time-out', 'answered with an error: query timed out', 1],
  ['own-closing', 'answered with an error: Connection closed', 1],
])('a server that is %s', async ([oddity, expected, sessions]) => {
  expect(await answerOf(oddity)).toContain(expected)
  expect(seen.methods.filter((method) => method === 'initialize')).toHaveLength(sessions)
})

test('a server that speaks only a newer protocol says so', async () => {
  await expect(answerOf('newer')).rejects.toThrow('speaks only version 2026-07-28 of MCP')
})
