// Files, variables, inputs and recorded calls on the command line.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cli, folderWith, LAUNCHER, python } from './testing/cli'

const header = (...lines) => ['# /// monty-playground', ...lines.map((line) => `# ${line}`), '# ///', ''].join('\n')
const REMINDER =
  "# %% [stubs]\ndef send(to: str) -> str:\n    return 'sent'\n\n# %%\nfor name in ['ada', 'bob']:\n    send(to=name)\n"

test('the options give the world, and nothing is written to a mounted folder', async () => {
  const cwd = folderWith({ 'in/sub/a.txt': 'A' })
  const input =
    "import os, time\nopen('b.txt', 'w').write('B')\nsorted(os.listdir('.')), os.environ, limit, time.time()"
  const options = [
    '--mount',
    'in::/data::rw',
    '--cwd',
    '/data/sub',
    '--env',
    'URL=a=b',
    '--input',
    'limit=2+1',
    '--clock',
    '1970-01-01T00:01:00Z',
  ]
  const [snippet] = (await cli(['run', '-', '--json', ...options], { cwd, input })).json().snippets
  expect(snippet.value).toBe("(['a.txt', 'b.txt'], {'URL': 'a=b'}, 3, 60.0)")
  expect(new Set(snippet.calls.map(({ answeredBy }) => answeredBy))).toEqual(new Set(['os']))
  expect(readdirSync(`${cwd}/in/sub`)).toEqual(['a.txt'])
  expect((await cli(['run', '-', '--mount', 'in::/data'], { cwd, input: "open('b', 'w')" })).stderr).toContain(
    'Read-only file system',
  )
})

test.for([
  [['--mount', 'in:/data'], '', '--mount needs DIR::/path'],
  [['--mount', 'absent::/data'], '', 'absent: cannot be mounted: there is no such file or folder'],
  [['--mount', '.::data'], '', 'starts with a slash'],
  [['--clock', 'noon'], '', '--clock "noon": it must be a time'],
  [['--input', 'a b=1'], '', 'an input needs a Python name'],
  [['--input', 'region=EU'], '', "--input region: EU raises NameError: name 'EU' is not defined"],
  [[], header('[inputs]', 'a = "1"', 'b = "1 +"'), '<stdin>:4: bad value for "inputs.b": 1 + raises SyntaxError'],
  [
    [],
    `${header('answers = "recorded"')}# %%\nf()\n#-> f() => <Order 7>\n`,
    '<stdin>:6: the recorded answer cannot be read',
  ],
])('%j %j is bad usage', async ([options, input, message]) => {
  expect(await cli(['run', '-', ...options], { input, cwd: folderWith() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
})

test('a mount that lacks its folder is pointed out', async () => {
  expect((await cli(['run', '-'], { input: header('[mounts]', '"/in" = "ro"') })).stderr).toContain('--mount DIR::/in')
})

test('test sees a changed, a missing and an extra call, once the file is format 2', async () => {
  const cwd = folderWith({ 's.py': REMINDER })
  const testWith = async (names) => {
    writeFileSync(`${cwd}/t.py`, readFileSync(`${cwd}/s.py`, 'utf8').replace("['ada', 'bob']", names))
    return cli(['test', 't.py'], { cwd })
  }
  expect((await testWith("['eve']")).code).toBe(0)
  expect((await cli(['test', 's.py', '--update', '--calls'], { cwd })).stdout).toContain('updated s.py')
  expect(readFileSync(`${cwd}/s.py`, 'utf8')).toBe(
    `${header('format = 2')}\n${REMINDER}#-> send(to='ada') => 'sent'\n#-> send(to='bob') => 'sent'\n`,
  )
  expect((await testWith("['ada', 'bob']")).code).toBe(0)
  expect(await testWith("['ada', 'eve']")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("  - #-> send(to='bob')\n  + #-> send(to='eve')\n"),
  })
  expect((await testWith("['ada']")).stdout).toContain("  - #-> send(to='bob')\nFAILED")
  expect((await testWith("['ada', 'bob', 'bob']")).stdout).toContain("  + #-> send(to='bob')\nFAILED")
})

test('a broken contract fails a file of any format', async () => {
  const cells = "# %% [stubs]\ndef n() -> int:\n    return eval('\"a\"')\n# %%\nn()\n#-> n() => 'a'\n#=> 'a'\n"
  expect((await cli(['test', '-'], { input: cells })).stdout).toContain('<stdin>:5:1: a contract is broken')
  expect(await cli(['test', '-'], { input: header('format = 2') + cells })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('<stdin>:8:1: a contract is broken'),
  })
})

test('a session that used real tools passes test without them, after a warning that it holds real data', async () => {
  const cwd = folderWith({ 'ws/a.txt': 'private', 's.py': "# %%\nawait read_file(path='a.txt')\n" })
  expect((await cli(['test', 's.py', '--update', '--calls', '--workspace', 'ws'], { cwd })).stderr).toContain(
    'private data',
  )
  expect(await cli(['test', 's.py'], { cwd })).toMatchObject({ code: 0 })
  expect((await cli(['test', 's.py', '--answers', 'live'], { cwd })).code).toBe(1)
})

test('test takes folders, passes over other Python, and writes JUnit', async () => {
  const cwd = folderWith({
    'tests/a.py': '1\n#=> 1\n',
    'tests/deep/b <&>.py': '# %% A "title"\nprint(\'\\x1b<\')\n#> other\n# %%\nwhile True: pass\n#!> stopped\n',
    'tests/c.py': Buffer.from(`\ufeff${header('format = 9')}`, 'utf16le'),
    'tests/conftest.py': 'import pytest\n',
    'tests/.venv/x.py': '1\n#=> 2\n',
    'empty/tools.py': 'def f(): pass\n',
  })
  const { code, stdout, stderr } = await cli(['test', 'tests', '--junit', 'reports/out.xml'], { cwd })
  expect([code, stdout.match(/^(ok|FAILED) .*?\.py/gm), stderr]).toEqual([
    2,
    ['ok      tests/a.py', 'FAILED  tests/deep/b <&>.py'],
    expect.stringContaining('tests/c.py:2'),
  ])
  const summary =
    "import xml.etree.ElementTree as E\nr = E.parse('reports/out.xml').getroot()\nprint([r.get(k) for k in ('tests', 'failures', 'errors', 'skipped')], [(c.get('name'), [e.tag for e in c]) for c in r.iter('testcase')])"
  expect((await python(['-c', summary], { cwd })).stdout).toBe(
    `['4', '1', '1', '1'] [('snippet 1', []), ('tests/c.py', ['error']), ('snippet 1: A "title"', ['failure']), ('snippet 2', ['skipped'])]\n`,
  )
  expect(await cli(['test', 'empty'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing to test'),
  })
})

test('test runs files side by side, and shows its progress at a terminal', async () => {
  const cwd = folderWith({ 'a.py': 'import time\ntime.sleep(1)\n1\n#=> 1\n', 'b.py': '2\n#=> 2\n' })
  const { stdout } = await python(
    [
      '-c',
      'import pty, sys\npty.spawn(sys.argv[1:], stdin_read=lambda _: b"")',
      process.execPath,
      LAUNCHER,
      'test',
      '.',
    ],
    { cwd },
  )
  expect(stdout).toMatch(/\[0\/2\] [ab]\.py.*\[[01]\/2\] b\.py.*ok +a\.py.*ok +b\.py.*2 files, 0 failed/s)
  expect(stdout.indexOf('] b.py')).toBeLessThan(stdout.indexOf('ok      a.py'))
})
