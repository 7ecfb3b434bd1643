// `npm run test:install`: installs each kind of package in a folder of its own, and uses it from there.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { chromium, expect } from '@playwright/test'
import { ROOT } from './playground'

const home = mkdtempSync(join(tmpdir(), 'monty install '))
const shell = (command, args, options = {}) =>
  execFileSync(command, args, { cwd: home, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], ...options })
const built = (ending) =>
  join(
    ROOT,
    'dist',
    readdirSync(join(ROOT, 'dist')).find((name) => name.endsWith(ending)),
  )
writeFileSync(join(home, 's.py'), '# %% [stubs]\ndef double(n: int) -> int:\n    return n * 2\n# %%\ndouble(21)\n')

writeFileSync(join(home, 'port.py'), 'import heapq\nprint(heapq.heappop([1]))\n')
writeFileSync(join(home, 'tools.py'), 'def half(n: int) -> float:\n    return n / 2\n')

const PYTHON = shell('python3', ['-c', 'import sys; print(sys.executable)']).trim()
const PYTHON_ENV = { PYTHONPATH: join(ROOT, '.runtime/official-client') }
const AGENT = `import os, pydantic_monty
with pydantic_monty.Monty() as pool, pool.checkout() as session:
    print(session.feed_run('6 * 7'), flush=True)
os._exit(0)`

async function use(name, command, env) {
  expect(shell(command, ['run', 's.py'], { env })).toBe('42\n')
  expect(shell(command, ['doctor'], { env })).not.toContain(ROOT)
  expect(JSON.parse(shell(command, ['fix', 'port.py', '--json'], { env }))).toMatchObject({
    source: expect.stringContaining('def heappop'),
    snippets: [{ cpython: { status: 'same' } }],
  })
  expect(shell(command, ['can-i-use', 'inheritance'], { env })).toContain('Inheritance: yes')
  expect(shell(command, ['export', 's.py', '--to', 'html'], { env })).toContain('<html')
  expect(
    shell(command, ['record', '-o', 'run.py', '--', PYTHON, '-c', AGENT], { env: { ...env, ...PYTHON_ENV } }),
  ).toBe('42\n')
  expect(shell(command, ['test', 'run.py', '--tools', 'tools.py', '--python', PYTHON], { env })).toMatch(
    /^ok: no real tool was called/,
  )
  const profile = join(home, `profile of ${name}`)
  const app = spawn(command, ['s.py', `--user-data-dir=${profile}`, '--remote-debugging-port=0'], {
    cwd: home,
    env,
    stdio: 'ignore',
  })
  try {
    await expect.poll(() => existsSync(join(profile, 'DevToolsActivePort')), { timeout: 60_000 }).toBe(true)
    const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n')
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    await page.getByRole('button', { name: 'Run All' }).click()
    await expect(page.getByRole('article')).toContainText('42')
    await page.getByRole('switch', { name: 'Compare with CPython' }).click()
    await expect(page.getByRole('article')).toContainText('CPython gives the same.', { timeout: 60_000 })
    await page.getByRole('textbox', { name: 'Snippet' }).focus()
    await page.keyboard.type('dou')
    await expect(page.getByRole('listbox', { name: 'Suggest' })).toContainText('double', { timeout: 20_000 })
  } finally {
    app.kill()
    await once(app, 'exit')
  }
  console.log(`ok  ${name}`)
}

// A PATH with what the shell wrapper needs, and no Node or Python.
mkdirSync(join(home, 'bare'))
for (const tool of ['dirname', 'readlink']) symlinkSync(shell('which', [tool]).trim(), join(home, 'bare', tool))
const bare = { ...process.env, PATH: join(home, 'bare') }

shell('tar', ['-xzf', built('.tar.gz')])
await use('.tar.gz', join(home, 'monty-playground/monty-playground'), bare)
const fuses = await getCurrentFuseWire(join(home, 'monty-playground/monty-playground-app'))
const {
  RunAsNode,
  EnableNodeOptionsEnvironmentVariable,
  EnableNodeCliInspectArguments,
  GrantFileProtocolExtraPrivileges,
} = FuseV1Options
expect(
  [RunAsNode, EnableNodeOptionsEnvironmentVariable, EnableNodeCliInspectArguments, GrantFileProtocolExtraPrivileges]
    .map((fuse) => String.fromCharCode(fuses[fuse]))
    .join(''),
).toBe('1000')

shell('dpkg-deb', ['--extract', built('.deb'), 'deb'])
expect(readFileSync(join(home, 'deb/usr/share/applications/monty-playground.desktop'), 'utf8')).toContain(
  'Exec=monty-playground',
)
expect(existsSync(join(home, 'deb/usr/share/pixmaps/monty-playground.png'))).toBe(true)
expect(readFileSync(join(home, 'deb/usr/share/doc/monty-playground/copyright'), 'utf8')).toMatch(
  /pydantic_monty_runtime[\s\S]*monaco-editor/,
)
await use('.deb', join(home, 'deb/usr/bin/monty-playground'), bare)

// The Electron that is already here, to spare two more downloads of it.
const withNode = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: dirname(process.env.ELECTRON_EXEC_PATH) }
const tarball = shell('npm', ['pack', '--silent', '--pack-destination', home], { cwd: ROOT }).trim().split('\n').at(-1)
for (const [name, source] of [
  ['npm tarball', `./${tarball}`],
  ['git URL', `git+file://${ROOT}`],
]) {
  const prefix = join(home, name.replace(' ', '-'))
  shell('npm', ['install', '--global', '--install-links', '--loglevel=error', '--prefix', prefix, source])
  await use(name, join(prefix, 'bin/monty-playground'), withNode)
}
rmSync(home, { recursive: true })
