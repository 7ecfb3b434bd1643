// One input for each kind of trouble that people have met with their own tools. The cases' index.json says what is right.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cli, folderWith, PYTHON_ENV } from './testing/cli'

const TESTING = 'electron/engine/host/tools/testing'
const cases = JSON.parse(readFileSync(`${TESTING}/cases/index.json`, 'utf8'))

function matches(pattern, text) {
  const [, flags = '', source] = /^(?:\(\?(\w+)\))?(.*)$/s.exec(pattern)
  return new RegExp(source, flags).test(text)
}

function isRight(right, ran, setUp) {
  const last = () => ran.json().snippets.at(-1)
  const checks = {
    exit: (wanted) => ran.code === wanted,
    lastValue: (wanted) => last().value === wanted,
    lastStatus: (wanted) => last().status === wanted,
    stdoutMatch: (pattern) => matches(pattern, ran.stdout),
    stderrMatch: (pattern) => matches(pattern, ran.stderr),
    setupStdoutMatch: (pattern) => matches(pattern, setUp),
    diagnosticsMatch: (pattern) => last().findings.some(({ message }) => matches(pattern, message)),
    anyOf: (options) => options.some((option) => isRight(option, ran, setUp)),
  }
  return Object.entries(right).every(([key, wanted]) => checks[key](wanted))
}

test.for(cases)('$kind', async ({ setup, command, right }) => {
  const cwd = folderWith()
  cpSync(`${TESTING}/cases`, cwd, { recursive: true })
  const setUp = setup ? (await cli(setup.command, { cwd })).stdout : ''
  if (setup) writeFileSync(`${cwd}/${setup.stdoutTo}`, setUp)
  const ran = await cli(command.includes('--mcp') ? [...command, '--yes'] : command, { cwd })
  expect(isRight(right, ran, setUp), ran.stdout + ran.stderr).toBe(true)
})

test('--tools is recorded by test --update, exported, and then not needed; a server that fails stops no other', async () => {
  const cwd = folderWith({
    'a.py': "# /// monty-playground\n# format = 2\n# ///\nadd_book('a'), (await ping())['content'][0]['text']\n",
    'mcp.json': JSON.stringify({
      mcpServers: {
        bad: { command: 'no-such-program' },
        shop: { command: 'node', args: ['server.mjs', 'config-1.tools.json'] },
      },
    }),
  })
  cpSync(`${TESTING}/cases`, cwd, { recursive: true })
  cpSync(`${TESTING}/library.py`, `${cwd}/library.py`)
  const granted = (...args) =>
    cli([...args, '--tools', 'library.py', '--mcp', 'mcp.json', '--yes'], { cwd, env: PYTHON_ENV })
  expect((await granted('export', 'a.py', '--to', 'pyi')).stdout).toMatch(/def lend\([\s\S]*def ping\(/)
  expect((await granted('test', 'a.py', '--update')).stderr).toContain('warning: the MCP server "bad" cannot start')
  expect(readFileSync(`${cwd}/a.py`, 'utf8')).toContain("#=> (1, 'pong')")
  expect((await cli(['test', 'a.py'], { cwd })).code).toBe(0)
})
