import { expect, test, vi } from 'vitest'
import { folderWith } from '../../../../cli/testing/cli'
import { readListedTools } from './listed-tools'
import { describeServer, readServers, serversFromText } from './server-config'

const variable = (name) => `$\{${name}}`

test('a command and an address are read as typed', () => {
  expect(serversFromText('npx -y @acme/server-notes "my notes"').servers).toMatchObject([
    { name: 'notes', args: ['-y', '@acme/server-notes', 'my notes'] },
  ])
  expect(serversFromText('http://localhost:8000/mcp').servers).toMatchObject([{ url: 'http://localhost:8000/mcp' }])
})

test("an editor's file is read as it is, and a server that is wrong does not cost the others", () => {
  vi.stubEnv('SHOP_TOKEN', 'abc')
  const root = folderWith({ '.env': 'A="from file"\nPORT=1\n' })
  const text = `{ // Ours
    "servers": {
      "shop": { "command": "node", "args": ["${variable('workspaceFolder')}/s.js", "${variable('UNSET_NAME')}"], "envFile": ".env",
        "env": { "TOKEN": "${variable('env:SHOP_TOKEN')}", "PORT": 80 }, },
      "none": { "args": [] },
      "asks": { "url": "http://localhost/mcp", "headers": { "A": "${variable('input:key')}" } },
      "unset": { "command": "${variable('env:UNSET_NAME')}" },
  }}`
  expect(readServers(text, `${root}/.vscode/mcp.json`)).toMatchObject({
    servers: [
      { args: [`${root}/s.js`, variable('UNSET_NAME')], env: { A: 'from file', TOKEN: 'abc', PORT: '80' }, cwd: root },
    ],
    problems: [/"none": command/, /"asks": only its editor/, /UNSET_NAME is not set/].map((each) =>
      expect.stringMatching(each),
    ),
  })
})

test('an odd tool is named, and costs no other', () => {
  const { tools, warnings } = readListedTools([
    null,
    { name: 'a', description: null, inputSchema: { properties: { x: { $ref: '#/nope' }, y: true } } },
    { name: 'b', inputSchema: {}, outputSchema: { properties: { x: { pattern: '(?P<n>a)' } } }, annotations: null },
    { name: 'c', inputSchema: {} },
  ])
  expect(tools.map(({ name }) => name)).toEqual(['a', 'b', 'c'])
  expect(warnings).toEqual(
    [/Tool 1 .* no name/, /arguments of a .*#\/nope/, /results of b .*pattern/].map((each) =>
      expect.stringMatching(each),
    ),
  )
})

test('the values in an envFile are not shown', () => {
  const root = folderWith({ '.env': 'DATABASE=postgres://me:hush@db' })
  const [server] = readServers('{"servers": {"a": {"command": "x", "envFile": ".env"}}}', `${root}/mcp.json`).servers
  expect(describeServer(server)).toBe('DATABASE=… x')
})
