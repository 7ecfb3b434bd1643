import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { builtCli, cli, folderWith, LAUNCHER } from './testing/cli'

const PLAIN =
  '#!/usr/bin/env python\n"""Counts."""\nimport string\n\nseen = {"a": 1}  # so far\ndel seen["a"]\nprint(seen, string.digits)\n'
const SESSION = `# %%
class Box:
    @property
    def size(self):
        return 3
#!> refused

# %% [markdown]
# A note.

# %%
Box().size + 1
#!> refused
`

test('a plain file stays plain, and then runs', async () => {
  const { code, stdout, stderr } = await cli(['fix', '-'], { input: PLAIN })
  expect([code, stderr]).toEqual([0, expect.stringContaining('Monty has no `del` statement')])
  expect(stdout).toMatch(
    /^#!\/usr\/bin\/env python\n"""Counts."""\n.*\nseen = \{"a": 1\} {2}# so far\nseen.pop\("a"\)\nprint\(seen, digits\)\n$/s,
  )
  expect(stdout).not.toContain('%%')
  expect((await cli(['run', '-'], { input: stdout })).stdout).toContain('{} 0123456789')
  expect(await cli(['fix', '-'], { input: stdout })).toMatchObject({
    code: 0,
    stdout,
    stderr: '<stdin>: done. CPython gives the same. Every line ran.\n',
  })
})

test('--diff changes nothing, and --write keeps the line ends', async () => {
  const cwd = folderWith({ 'a.py': PLAIN.replaceAll('\n', '\r\n') })
  expect((await cli(['fix', 'a.py', '--diff'], { cwd })).stdout).toMatch(/^--- a\.py\n\+\+\+ a\.py\n@@.*\n-del seen/s)
  expect(readFileSync(`${cwd}/a.py`, 'utf8')).toContain('del seen')
  expect(await cli(['fix', 'a.py', '--write'], { cwd })).toMatchObject({ code: 0, stdout: '' })
  expect(readFileSync(`${cwd}/a.py`, 'utf8')).toContain('# so far\r\nseen.pop("a")\r\n')
})

test("a session's snippets are rewritten together, and its results are renewed", async () => {
  const cwd = folderWith({ 'a.py': SESSION })
  expect((await cli(['fix', 'a.py', '--write'], { cwd })).code).toBe(0)
  expect(readFileSync(`${cwd}/a.py`, 'utf8')).toContain('# A note.\n\n# %%\nBox().size() + 1\n#=> 4\n')
  expect((await cli(['test', 'a.py'], { cwd })).code).toBe(0)

  // The file has kept the originals, so a snippet that is added later is rewritten for them.
  const written = readFileSync(`${cwd}/a.py`, 'utf8')
  expect(await cli(['fix', 'a.py'], { cwd })).toMatchObject({ code: 0, stdout: written })
  writeFileSync(`${cwd}/a.py`, `${written}\n# %%\nprint(Box().size)\n`)
  const { code, stdout } = await cli(['fix', 'a.py'], { cwd })
  expect([code, stdout]).toEqual([0, expect.stringContaining('print(Box().size())')])
})

test('what is left is said with its place, and fails', async () => {
  const { code, stderr } = await cli(['fix', '-'], { input: 'x = {1: 1}\ndel x[1]\nimport sqlite3\nsqlite3.connect\n' })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/:3:8: error.*sqlite3/)])
})

const UNFORETOLD = 'print(type(iter([])).__name__, type(zip()).__name__)\n'

test('with no display and no Python, the sandboxed CPython finds a difference that nothing foretold', async () => {
  const env = { DISPLAY: '', WAYLAND_DISPLAY: '' }
  const input = `# %%\n${UNFORETOLD}# %%\nimport js\njs.process\n`
  const { code, stderr } = await builtCli(['fix', '-'], { input, env })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/CPython gives something else.*- #> list_iterator zip/s)])
  expect(stderr).toContain('AttributeError: process')
})

test('a CPython that cannot start is said to have compared nothing', async () => {
  const env = { ELECTRON_OVERRIDE_DIST_PATH: folderWith() }
  expect(await builtCli(['fix', '-'], { input: PLAIN, env })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(
      /it runs, but is not proved\. Not compared with CPython: it could not be started.*not exist/,
    ),
  })
})

test('the summary says what could not be compared', async () => {
  const { code, stderr } = await cli(['fix', '-'], { input: 'import time\nprint(time.time_ns())\n' })
  expect([code, stderr]).toEqual([0, expect.stringMatching(/is not proved\. Not compared with CPython: .*clock\.\n$/)])
})

test('a rewrite that changes the result is named, and nothing is written', async () => {
  const source = "import string\nprint('digits' in locals(), string.digits)\n"
  const cwd = folderWith({ 'a.py': source })
  const { code, stderr } = await cli(['fix', 'a.py', '--write'], { cwd })
  expect([code, readFileSync(`${cwd}/a.py`, 'utf8')]).toEqual([1, source])
  expect(stderr).toContain('Left out, since it changes the result: "Define what it uses of string", on lines 1, 2')
})

test.for([[], ['--python', 'python3']])('`compare` has CPython as its last column: %j', async (flags) => {
  const { columns, snippets } = (await cli(['compare', '-', ...flags, '--json'], { input: UNFORETOLD })).json()
  expect([columns.at(-1).label, snippets[0].results.at(-1).stdout]).toEqual([
    expect.stringContaining('CPython 3.'),
    'list_iterator zip\n',
  ])
})

test('--python says what never ran too', async () => {
  const input = 'def never(d):\n    del d[1]\nprint(1)\n'
  const { snippets } = (await cli(['fix', '-', '--python', 'python3', '--json'], { input })).json()
  expect(snippets[0].unproved).toMatchObject([{ rule: 'del', lines: [2] }])
})

test('--write keeps the original if the result differs from it', async () => {
  const source = 'd = {1: 1}\ndel d[1]\nprint(type(zip()).__name__)\n'
  const cwd = folderWith({ 'a.py': source })
  const { code, stderr } = await cli(['fix', 'a.py', '--write'], { cwd })
  expect([code, stderr, readFileSync(`${cwd}/a.py`, 'utf8')]).toEqual([
    1,
    expect.stringContaining('not written'),
    source,
  ])
})

test('a --python that is not there is bad usage', async () => {
  const { code, stderr } = await cli(['fix', '-', '--python', 'absent'], { input: '1' })
  expect([code, stderr]).toEqual([2, expect.stringContaining('--python absent: there is no such program')])
})

test.for([
  ['ids = [3, 1, 2]\nprint(set(ids).pop())', 'set-pop'],
  ['seen = set()\nfor n in (n for n in [1, 1] if n not in seen):\n    seen.add(n)\n    print(n)', 'eager-iteration'],
  ['class Box:\n    def __len__(self):\n        return 0\nprint(not Box())', 'ignored-len'],
])('`check` warns of what runs and gives something else: %j', async ([input, code]) => {
  expect((await cli(['check', '-'], { input })).stdout).toContain(code)
})

test('Ctrl+C ends it at once, and leaves no folder behind', async () => {
  const [cwd, temporary] = [folderWith({ 'a.py': PLAIN }), folderWith()]
  const env = { ...process.env, TMPDIR: temporary }
  const child = spawn(process.execPath, [LAUNCHER, 'fix', 'a.py', '--write'], { cwd, env })
  const ours = () => readdirSync(temporary).filter((name) => name.startsWith('monty-playground'))
  await expect
    .poll(() => ours().flatMap((name) => readdirSync(`${temporary}/${name}`)), { interval: 5, timeout: 30_000 })
    .not.toEqual([])
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT'])
  expect(ours()).toEqual([])
  expect(readFileSync(`${cwd}/a.py`, 'utf8')).toBe(PLAIN)
})
