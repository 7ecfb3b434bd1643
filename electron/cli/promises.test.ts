// No lost work, and nothing let in, on the command line.
import { appendFileSync, chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { cli, command, folderWith, LAUNCHER } from './testing/cli'

const LOUD = '# %%\nfor n in range(5000): print(n)\n\n# %%\n"kept"\n'
const AWKWARD = resolve('electron/engine/host/tools/testing/awkward-server.mjs')
const SERVERS = JSON.stringify({ mcpServers: { odd: { command: process.execPath, args: [AWKWARD] } } })

/** Past this limit a write is cut short, exactly as on a disk that fills up. */
const withLittleRoom = (rest, cwd) =>
  command('sh', ['-c', `ulimit -f 16; "$0" "$1" ${rest}`, process.execPath, LAUNCHER], { cwd })

async function serve(cwd, ...args) {
  const client = new Client({ name: 'test', version: '1' })
  const transport = { command: process.execPath, args: [LAUNCHER, 'serve', ...args], cwd, stderr: 'ignore' }
  await client.connect(new StdioClientTransport(transport))
  onTestFinished(() => client.close())
  return Object.assign(client, { run: (code, name = 'python_repl') => client.callTool({ name, arguments: { code } }) })
}

test('a write that is cut short fails, and leaves the old file whole', async () => {
  const cwd = folderWith({ 's.py': LOUD })
  const failed = { code: 2, stderr: expect.stringContaining('cannot be written') }
  expect(await withLittleRoom('test s.py --update', cwd)).toMatchObject(failed)
  expect([readdirSync(cwd), readFileSync(`${cwd}/s.py`, 'utf8')]).toEqual([['s.py'], LOUD])
  expect(await withLittleRoom('run s.py --json > out.json', cwd)).toMatchObject(failed)
})

test('a read-only file is not replaced, and a link and a mode are kept', async () => {
  const cwd = folderWith({ 's.py': '1' })
  symlinkSync('s.py', `${cwd}/link.py`)
  chmodSync(`${cwd}/s.py`, 0o444)
  expect((await cli(['test', 'link.py', '--update'], { cwd })).stderr).toContain('read-only')
  expect(readFileSync(`${cwd}/s.py`, 'utf8')).toBe('1')
  chmodSync(`${cwd}/s.py`, 0o750)
  await cli(['test', 'link.py', '--update'], { cwd })
  expect([readFileSync(`${cwd}/s.py`, 'utf8'), statSync(`${cwd}/s.py`).mode & 0o777]).toEqual([
    expect.stringMatching(/\n1\n#=> 1\n$/),
    0o750,
  ])
})

test('--update does not overwrite an edit that was made while it ran', async () => {
  const cwd = folderWith({ 's.py': "await write_file(path='s.py', content='edited')" })
  const { stderr } = await cli(['test', 's.py', '--update', '--workspace', '.', '--yes'], { cwd })
  expect([stderr, readFileSync(`${cwd}/s.py`, 'utf8')]).toEqual([expect.stringContaining('was changed'), 'edited'])
})

test('results past 20 MB are cut visibly, the code is saved, and a change in the cut part still fails', async () => {
  const cells = Array.from({ length: 110 }, (_, n) => `# %%\nprint('x' * 199_000 + '${n}')\n`)
  const cwd = folderWith({ 's.py': cells.join('\n') })
  const run = (...more) => cli(['test', 's.py', '--type-check', 'off', ...more], { cwd })
  expect((await run('--update')).stderr).toContain('only the start of 110 results')
  const saved = readFileSync(`${cwd}/s.py`, 'utf8')
  expect([saved.length < 20e6, saved.includes("'109')"), saved.includes('The rest was cut')]).toEqual([
    true,
    true,
    true,
  ])
  writeFileSync(`${cwd}/s.py`, saved.replace("'109')", "'end')"))
  expect((await run('--json')).json().files[0].differences).toHaveLength(1)
})

test('two recording servers and an editor all add to one file', async () => {
  const cwd = folderWith()
  const servers = await Promise.all([1, 2].map(() => serve(cwd, '--record', 'calls.py')))
  await servers[0].run('0')
  appendFileSync(`${cwd}/calls.py`, '\n# %% [markdown]\n# Added by hand.\n')
  await Promise.all([1, 2, 3, 4, 5, 6].map((n) => servers[n % 2].run(`${n}`)))
  await Promise.all(servers.map((server) => server.close()))
  const text = readFileSync(`${cwd}/calls.py`, 'utf8')
  expect([
    text
      .match(/(?<=#=> )\d/g)
      .sort()
      .join(''),
    text.includes('Added by hand'),
  ]).toEqual(['0123456', true])
})

test('calls that a broken recording will not take go to a file beside it', async () => {
  const cwd = folderWith()
  const server = await serve(cwd, '--record', 'calls.py')
  writeFileSync(`${cwd}/calls.py`, '# %% [stub]\n')
  await server.run('6 * 7')
  await server.close()
  expect(
    readdirSync(cwd)
      .map((name) => readFileSync(`${cwd}/${name}`, 'utf8'))
      .sort(),
  ).toEqual(['# %% [stub]\n', expect.stringContaining('#=> 42')])
})

test('a tool with no annotations needs --yes, in run and in serve', async () => {
  const cwd = folderWith({ 'mcp.json': SERVERS })
  const input = 'await echo_keys(), await echo_keys()'
  expect(await cli(['run', '-', '--mcp', 'mcp.json'], { cwd, input })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/denied.*--yes.*readOnlyHint/),
  })
  const call = async (...flags) =>
    (await (await serve(cwd, '--mcp', 'mcp.json', ...flags)).run("await call_tool('echo-keys', {})", 'execute_code'))
      .isError
  expect([await call(), await call('--yes')]).toEqual([true, false])
})

test('a list of files that is cut says so', async () => {
  const cwd = folderWith(Object.fromEntries(Array.from({ length: 2_001 }, (_, n) => [`${n}`, ''])))
  const { stderr } = await cli(['run', '-', '--workspace', '.'], { cwd, input: 'files = await list_files()' })
  expect(stderr).toContain('only the first 2,000 files')
})

test('a worker that would run the code that it is asked to check is refused', async () => {
  // It answers `Configure` with `Ok`, and the feed with `Complete`.
  const monty = `#!/bin/sh\n[ "$1" = --version ] && echo monty 1.9.0 && exit\nprintf '\\2\\0\\0\\0R\\0\\2\\0\\0\\0002\\0'\n/bin/cat >/dev/null\n`
  const cwd = folderWith({ monty })
  chmodSync(`${cwd}/monty`, 0o755)
  expect(await cli(['check', '-', '--monty', './monty'], { cwd, input: '1' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('would run what you are still typing'),
  })
})

test.for([
  ['# %% Encoding: base64\n6 * 7', 0, '42'],
  ['# %% [markdown]\n# Encoding: hex\n# %%\n6 * 7', 0, '42'],
  ['# coding: base64\n6 * 7', 2, 'not a text encoding'],
  [Buffer.from('6 * 7', 'utf16le'), 2, 'UTF-16 with no BOM'],
])('only a coding line or a BOM names an encoding: %j', async ([input, status, said]) => {
  const { code, stdout, stderr } = await cli(['run', '-'], { input })
  expect([code, stdout + stderr]).toEqual([status, expect.stringContaining(said)])
})

test('a stopped snippet is never skipped in silence, and can be run', async () => {
  const input = '# %%\nassert 1 == 2\n#!> stopped\n'
  const said = expect.stringMatching(/<stdin>:2:1: warning: .*skipped; --run-stopped/)
  expect(await cli(['run', '-'], { input })).toMatchObject({ code: 0, stderr: said })
  expect(await cli(['test', '-'], { input })).toMatchObject({ code: 0, stdout: said })
  expect((await cli(['test', '-', '--json'], { input })).json().files[0].skipped).toEqual(['<stdin>:2:1'])
  for (const command of ['run', 'test']) expect((await cli([command, '-', '--run-stopped'], { input })).code).toBe(1)
})
