// An MCP server that pages its tools, logs a lot, and hangs or dies on request.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const NAMES = ['hang', 'die', 'half-done', 'echo-keys', 'huge']
const inputSchema = { type: 'object', properties: { from: { type: 'string', maxLength: 5 }, mb: { type: 'integer' } } }
const server = new Server({ name: 'awkward', version: '1' }, { capabilities: { tools: {} } })

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const at = Number(params?.cursor ?? 0)
  return { tools: [{ name: NAMES[at], inputSchema }], nextCursor: NAMES[at + 1] && String(at + 1) }
})
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  await new Promise((done) => process.stderr.write(`${'noise '.repeat(50_000)}last words\n`, done))
  if (params.name === 'hang') await new Promise(() => {})
  if (params.name === 'huge') return { content: [{ type: 'text', text: 'x'.repeat(params.arguments.mb * 1e6) }] }
  if (params.name === 'die') process.exit(1)
  if (params.name === 'half-done')
    return { isError: true, content: [{ type: 'text', text: 'gave up' }], structuredContent: { done: 3 } }
  return { content: [], structuredContent: params.arguments }
})
await server.connect(new StdioServerTransport())
