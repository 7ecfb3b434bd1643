// With no option given, nothing is lost, run unasked or passed falsely. Secrets have secrets.test.ts.
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readSession } from '../engine/files/read-session'
import { writeSession } from '../engine/files/write-session'
import { AGENT_ENV } from './testing/agents'
import { cli, command, folderWith, LAUNCHER, RUFF } from './testing/cli'

const header = (...lines) =>
  ['/// monty-playground', 'format = 2', ...lines, '///'].map((line) => `# ${line}\n`).join('')
const read = (cwd, name = 's.py') => readFileSync(`${cwd}/${name}`, 'utf8')
const RECORDING = `${header('answers = "recorded"')}
# %% [stubs]
def customer(id: int) -> str: ...

# %%
customer(1)
#-> customer(1) => 'Ada Lovelace'
#=> 'Ada Lovelace'
`
const TOOLS = `
def refund(id: int) -> str:
    open('refunded', 'w').close()
    return 'done'

def customer(id: int) -> str:
    return 'Grace'

def look(id: int) -> int:
    return id

look.read_only = True
`

test('with no terminal, only a tool that says it is read-only is called', async () => {
  const cwd = folderWith({ 'tools.py': TOOLS, 's.py': '# %%\nlook(7)\n# %%\nrefund(1)\n' })
  const ran = await cli(['run', 's.py', '--tools', 'tools.py'], { cwd })
  expect(ran).toMatchObject({ code: 1, stdout: '7\n', stderr: expect.stringMatching(/--yes.*read_only = True/) })
  const updated = await cli(['test', 's.py', '--update', '--tools', 'tools.py'], { cwd })
  expect([updated.code, existsSync(`${cwd}/refunded`), read(cwd).includes('denied')]).toEqual([1, false, false])
})

test('a made-up answer never replaces a real one', async () => {
  const cwd = folderWith({ 's.py': RECORDING, 'tools.py': TOOLS })
  const update = (...more) => cli(['test', 's.py', '--update', '--answers', 'live', ...more], { cwd })
  expect(await update()).toMatchObject({ code: 1, stdout: expect.stringContaining('never replaces a real one') })
  expect(read(cwd)).toBe(RECORDING)
  await update('--tools', 'tools.py', '--yes')
  expect(read(cwd)).toBe(RECORDING.replaceAll('Ada Lovelace', 'Grace'))
})

test('record moves aside every file that is in its way', async () => {
  const host = `
import pydantic_monty as monty
with monty.Monty() as pool:
    for depth in (50, 60):
        with pool.checkout(limits={'max_recursion_depth': depth}) as session:
            session.feed_run('1')
`
  const cwd = folderWith({ 'run.py': 'mine', 'run.py.bak': 'older', 'run-2.py': 'mine too' })
  const { stderr } = await cli(['record', '-o', 'run.py', '--', 'python3', '-c', host], { cwd, env: AGENT_ENV })
  expect(stderr).toMatch(/is now run\.py\.2\.bak.*is now run-2\.py\.bak/s)
  expect(['run.py.2.bak', 'run.py.bak', 'run-2.py.bak'].map((name) => read(cwd, name))).toEqual([
    'mine',
    'older',
    'mine too',
  ])
  expect((await cli(['test', '.', '--json'], { cwd })).json().files).toHaveLength(2)
})

test('fix --write prints a partial rewrite, and renews no result that was wrong', async () => {
  const partial = "d = {'a': 1}\ndel d['a']\nimport socket\nsocket.socket()\n"
  const wrong = `${header()}\n# %%\nd = {'a': 1}\ndel d['a']\n\n# %%\n1 + 1\n#=> 3\n`
  const cwd = folderWith({ 'partial.py': partial, 's.py': wrong })
  expect(await cli(['fix', 'partial.py', '--write'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('.pop('),
  })
  await cli(['fix', 's.py', '--write'], { cwd })
  expect([read(cwd, 'partial.py'), read(cwd)]).toEqual([
    partial,
    expect.stringMatching(/\.pop\(.*#=> 3\n\n# %% \[original /s),
  ])
})

test('what we write, and what the last release wrote, passes after ruff format', async () => {
  const awkward = `${header('answers = "recorded"')}
# %% [stubs]
def customer(id: int) -> str: ...

# %% [file /data/padded.txt]
# a line that ends in spaces${'  '}

# %% lines=4

def  twice(n): return [n,
   n]

# %%
#<- n = 2
print(repr(open('padded.txt').read()), end='')
customer(twice(n)[0])
# => only a comment
#-> customer(2) => 'Ada'
`
  const released = readFileSync('electron/cli/testing/released/format-2/recorded.py', 'utf8')
  const cwd = folderWith({
    'script.py': 'print(1)\n2\n',
    'no-header.py': '# %%\nprint(1)\n#> 1\n# %%\n2\n#=> 2\n',
    'released.py': released
      .replace(/# %% lines=6.*/s, '')
      .replace('total \n', 'total\n')
      .replace('total \n', 'total\n'),
    'awkward.py': awkward,
  })
  await cli(['test', '--update', 'script.py', 'awkward.py'], { cwd })
  writeFileSync(`${cwd}/awkward.py`, writeSession(readSession(read(cwd, 'awkward.py'))))
  await command(RUFF, ['format', '--isolated', '--no-cache', '.'], { cwd })
  expect(read(cwd, 'awkward.py')).toContain("# -> customer(2) => 'Ada'")
  const { code, stdout } = await cli(['test', '.'], { cwd })
  expect([code, stdout.match(/^ok/gm).length, stdout.includes('made up')], stdout).toEqual([0, 4, false])
})

test('a plain script whose last comment may be a formatted result is told why it fails', async () => {
  const cwd = folderWith({ 's.py': '1 + 1\n# => 2\n' })
  expect(await cli(['test', '.'], { cwd })).toMatchObject({ code: 1, stdout: expect.stringContaining('a formatter') })
})

test('an exported notebook runs again, and test finds it in a folder and behind a link', async () => {
  const input = `${header('profile = "pydantic-ai"', '[inputs]', 'n = "3"')}
# %% [stubs]
async def area(side: int) -> int:
    return side * side

# %%
x = await area(side=n)
x
# %% [restart]
# %% [skip-check]
x
`
  const cwd = folderWith({
    'elsewhere/s.ipynb': (await cli(['export', '-', '--to', 'ipynb'], { input })).stdout,
    'tests/helper.py': '1',
  })
  symlinkSync('../elsewhere', `${cwd}/tests/linked`)
  symlinkSync('.', `${cwd}/tests/circle`)
  expect(read(cwd, 'elsewhere/s.ipynb')).toContain('"text/plain": "9"')
  expect((await cli(['test', 'tests'], { cwd })).stdout).toBe(
    'ok: 1 snippet fails as recorded, in tests/linked/s.ipynb (2 snippets)\n',
  )
})

test('a change past the cut of a value, of output or of an error fails', async () => {
  const sources = [
    'list(range(50_000)) + [LAST]',
    "print('x' * 300_000, LAST)",
    "raise ValueError('x' * 20_000 + str(LAST))",
    "return 'x' * 200_000 + str(LAST)",
  ]
  const cwd = folderWith({
    's.py': `${header('type-check = "off"', '[inputs]', 'LAST = "1"')}${sources.map((each) => `# %%\n${each}\n`).join('')}`,
  })
  await cli(['test', '--update', 's.py'], { cwd })
  const differences = async (last) =>
    (await cli(['test', 's.py', '--json', '--input', `LAST=${last}`], { cwd })).json().files[0].differences
  expect([(await differences(1)).length, (await differences(2)).length]).toEqual([0, 4])
})

test('a closed pipe changes neither the exit status nor the report', async () => {
  const cwd = folderWith({
    'a.py': '1\n#=> 1\n',
    'b.py': 'print("x\\n" * 50_000)\n#=> 1\n',
    'c.py': 'print("x\\n" * 90_000)\n# %%\n1 / 0',
  })
  const script = `for job in "test . --junit out.xml" "run c.py"; do "$0" "$1" $job | head -1 >/dev/null; echo \${PIPESTATUS[0]}; done`
  expect((await command('bash', ['-c', script, process.execPath, LAUNCHER], { cwd })).stdout).toBe('1\n1\n')
  expect(readdirSync(cwd)).toContain('out.xml')
})

test('test says what it did not prove', async () => {
  const many = Array.from({ length: 5_000 }, (_, n) => `#-> get(${n}) => [1]\n`).join('')
  const cwd = folderWith({
    'empty.py': '',
    'right.py': 'x = 1\nx + 1\n#=> 2\nprint(x)\n#> 1\nx\n#> 1\n#=> 1\n',
    'wrong.py': 'x = 1\nx + 1\n#=> 3\nx\n#=> 1\n',
    'made-up.py': `${RECORDING}\n# %%\nx = customer(2)\n#-> customer(2) => 'x'\n`.replace(
      "'x'",
      "'x'  # not recorded; the stub answered",
    ),
    'long.py': `${header('answers = "recorded"')}# %% [stubs]\nfrom typing import Any\ndef get(n: int) -> Any: ...\n# %%\nsum(get(n)[0] + 1 for n in range(5_001))\n${many}#-> ...(more_calls=1, checksum='0')\n#=> 10002\n`,
    'tools.py': TOOLS,
  })
  const { stdout, stderr } = await cli(
    ['test', 'empty.py', 'right.py', 'wrong.py', 'made-up.py', 'long.py', '--tools', 'tools.py', '--read-only'],
    { cwd },
  )
  expect(stderr).toContain('empty.py: there is nothing to test')
  expect(stdout).toContain('ok: no real tool was called, in right.py')
  expect(stdout).toMatch(/wrong\.py:3:1: the result differs.*\n {2}- #=> 3\n {2}\+ #=> 2\n/)
  expect(stdout).toContain('ok: 1 answer is made up, no real tool was called, in made-up.py')
  expect(stdout).toMatch(/past the limit .*5,000 calls a snippet.*\nFAILED {2}long\.py/)
  expect(stdout).not.toContain('Error')
})

test('a call line in the middle of a snippet is compared, and comments are neither code nor results', async () => {
  const withLine = (line) => `# %% [stubs]\ndef f() -> int: return 1\n# %%\nx = f()\n#-> ${line}\ny = 2\n`
  const cwd = folderWith({
    'right.py': withLine('f() => 1'),
    'wrong.py': withLine('g() => 1'),
    'remark.py': '# %%\nx = 1\n# => x is now one\n',
    'comments.py': '# %%\n# nothing\n',
  })
  const { stdout, stderr } = await cli(['test', 'right.py', 'wrong.py', 'remark.py', 'comments.py'], { cwd })
  expect(stdout.match(/^(ok|FAILED) +\w+/gm)).toEqual(['ok      right', 'FAILED  wrong', 'ok      remark'])
  expect(stderr).toContain('comments.py: there is nothing to test')
})

test("check fails a snippet that passes the session's own time limit", async () => {
  const input = `${header('[limits]', 'max_feed_duration_secs = 0.1')}while True:\n    pass\n`
  expect(await cli(['check', '-'], { input })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('time limit exceeded'),
  })
})
