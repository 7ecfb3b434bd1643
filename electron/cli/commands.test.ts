import { existsSync, readFileSync } from 'node:fs'
import { DIAGNOSTIC_FORMATS } from '@shared/settings'
import { expect, test } from 'vitest'
import { builtCli, cli, folderWith, LAUNCHER, python } from './testing/cli'

test('run carries on after a failure, and gives places in the file', async () => {
  const cwd = folderWith({ 's.py': "# %%\nprint('a')\n\n# %%\nx = 1\n[][x]\n\n# %%\n2" })
  expect(await cli(['run', 's.py'], { cwd })).toMatchObject({
    code: 1,
    stdout: 'a\n2\n',
    stderr: expect.stringMatching(/^s\.py:6:1: IndexError/),
  })
})

test('check gives verdicts, as if earlier snippets had completed', async () => {
  const checked = await cli(['check', '-', '--json'], {
    input: '# %%\nn = [1]\n# %%\nlist(map(str, n))\n# %%\ndel n[0]',
  })
  expect(checked.code).toBe(1)
  expect(checked.json().snippets).toMatchObject([
    { verdict: 'runs', findings: [] },
    { verdict: 'runs', findings: [{ falseAlarm: true, fix: {} }] },
    { verdict: 'fails', findings: [{ source: 'parser' }] },
  ])
})

test('check does not just say "runs" of a snippet that needs a name from one that failed', async () => {
  const input = ['kept = 1', 'kept = w = 5\n1 / 0', 'w + 1', 'kept', 'w = 6', 'w']
    .map((each) => `# %%\n${each}\n`)
    .join('')
  const { snippets } = (await cli(['check', '-', '--json'], { input })).json()
  const ran = (await cli(['run', '-', '--json'], { input })).json()
  expect(snippets.map(({ reason }) => /will be refused unless/.test(reason))).toEqual(
    ran.snippets.map(({ status }) => status === 'refused'),
  )
  expect(snippets[2].reason).toContain('sets w')
})

test.for(['raise ValueError', 'assert False'])('check goes on finding type errors after `%s`', async (ending) => {
  const input = `# %%\nn = 1\n# %%\nm = 2\n${ending}\n# %%\nn + 1\n# %%\nlen(n)`
  const { snippets } = (await cli(['check', '-', '--json'], { input })).json()
  expect(snippets.map(({ refused }) => refused)).toEqual([false, false, false, true])
})

test('check does not blame a made-up answer for a failure on a recorded one', async () => {
  const input = `# /// monty-playground\n# answers = "recorded"\n# ///\n# %% [stubs]
def made_up() -> int: ...\ndef rows() -> list[int]: ...
# %%\nn = made_up()\n# %%\nrows()[0]\n#-> rows() => []\n# %%\n[][n]`
  const { snippets } = (await cli(['check', '-', '--json'], { input })).json()
  expect(snippets.map(({ verdict }) => verdict)).toEqual(['runs', 'fails', 'unknown'])
})

test.for(DIAGNOSTIC_FORMATS)("check prints Monty's %s format", async (format) => {
  const { stdout } = await cli(['check', '-', '--type-check-format', format], { input: 'nope' })
  expect([stdout.includes('unresolved-reference'), stdout.includes('\x1b')]).toEqual([true, false])
})

test('test shows a diff, and --update fixes the file', async () => {
  const cwd = folderWith({ 's.py': '# %%\r\n1 + 1\r\n#=> 3\r\n' })
  expect(await cli(['test', 's.py'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('- #=> 3\n  + #=> 2'),
  })
  expect((await cli(['test', 's.py', '--update'], { cwd })).code).toBe(0)
  expect(readFileSync(`${cwd}/s.py`, 'utf8')).toContain('1 + 1\r\n#=> 2\r\n')
  expect((await cli(['test', 's.py'], { cwd })).code).toBe(0)
})

test('a write is denied without a terminal, unless --yes is given', async () => {
  const cwd = folderWith()
  const write = async (...flags) =>
    (
      await cli(['run', '-', '--json', '--profile', 'code-mode', '--workspace', '.', ...flags], {
        cwd,
        input: "await call_tool('write_file', {'path': 'd/a', 'content': ''})",
      })
    ).json().snippets[0].reply
  expect((await write()).error.message).toMatch('denied')
  expect([(await write('--yes', '--read-only')).ok, existsSync(`${cwd}/d`)]).toEqual([false, false])
  expect([(await write('--yes')).ok, existsSync(`${cwd}/d/a`)]).toEqual([true, true])
})

test('Ctrl+C at an approval ends the run', async () => {
  const write = "await call_tool('write_file', {'path': 'a', 'content': ''})"
  const cwd = folderWith({ 's.py': `# %%\n${write}\n\n# %%\nprint('went', 'on')\n` })
  const atTerminal = `
import os, pty, sys
def read(terminal):
    text = os.read(terminal, 1024)
    if b'no [n]' in text:
        os.write(terminal, b'\\x03')
    return text
pty.spawn(sys.argv[1:], read, lambda _: b'')`
  const run = [process.execPath, LAUNCHER, 'run', 's.py', '--profile', 'code-mode', '--workspace', '.']
  const { stdout } = await python(['-c', atTerminal, ...run], { cwd })
  expect(stdout).toContain('Allow write_file?')
  expect(stdout).not.toContain('went on')
})

test('stubs import prints stubs', async () => {
  expect((await cli(['stubs', 'import', '-'], { input: '{"name": "get-time", "input_schema": {}}' })).stdout).toContain(
    'async def get_time()',
  )
})

test('doctor tries everything', async () => {
  expect(await cli(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/1\.7\.0[\s\S]*ty [\s\S]*@pydantic\/monty.*42/),
  })
})

test.for([
  [['run', 'absent.py'], 'no such file'],
  [['run', '-', '--monty', 'absent'], 'npm run setup'],
  [['run', '-', '--monty', process.execPath], 'not a Monty worker'],
  [['run', '-', '--workspace', 'absent'], 'absent'],
  [['run', '-', '--profile', 'nope'], 'code-mode'],
  [['rnu', 'x'], 'run'],
  [[], 'command line'],
])('%j is bad usage, and says what to do', async ([args, hint]) => {
  expect(await builtCli(args, { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(hint),
  })
})

test('run --steps lists each statement with its variables', async () => {
  const ran = await cli(['run', '-', '--steps'], { input: 'def twice(n):\n    return 2 * n\ntwice(4)' })
  expect(ran.json().snippets[0]).toMatchObject({
    value: '8',
    steps: [
      { line: 1, function: '<module>', depth: 0 },
      { line: 3, function: '<module>', depth: 0 },
      { line: 2, function: 'twice', depth: 1, variables: { n: '4' } },
    ],
  })
})

test.for([
  [[], false],
  [['a.py'], false],
  [['--version'], true],
])('with the arguments %j, whether the launcher loads the engine is %s', async ([args, isLoaded]) => {
  const spy =
    "process.on('exit', () => console.log(Object.keys(require.cache).some((path) => /tree-sitter/.test(path))))"
  const env = { DISPLAY: '', WAYLAND_DISPLAY: '', NODE_OPTIONS: '--require ./spy.cjs' }
  const { stdout } = await builtCli(args, { cwd: folderWith({ 'spy.cjs': spy }), env })
  expect(stdout.trim().split('\n').at(-1)).toBe(String(isLoaded))
})
