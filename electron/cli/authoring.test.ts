import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readCase } from '../engine/testing/sessions'
import { cli, folderWith, PYTHON_ENV } from './testing/cli'

const toolsWith = (field) => `from pathlib import Path
from typing import TypedDict

class Invoice(TypedDict):
    id: int
    ${field}: float

def get_invoice(id: int) -> Invoice:
    Path(__file__).with_name('called').touch()
    return {'id': id, '${field}': 2.5}

get_invoice.read_only = True
`

async function recordedRun(source) {
  const cwd = folderWith({ 'old.py': toolsWith('total'), 'new/tools.py': toolsWith('amount_due'), 'run.py': source })
  const run = (...args) => cli(args, { cwd, env: PYTHON_ENV })
  expect((await run('test', 'run.py', '--update', '--tools', 'old.py')).code).toBe(0)
  return { run, read: (name) => readFileSync(join(cwd, name), 'utf8') }
}

test('stubs diff names the differences and what they break, calls no tool, and --write ends them', async () => {
  const { run, read } = await recordedRun("# %%\nget_invoice(1)['id']\n\n# %%\nget_invoice(2)['total']\n")
  expect(await run('stubs', 'diff', 'run.py', '--tools', 'old.py')).toMatchObject({
    code: 0,
    stdout: 'run.py: the stubs agree\n',
  })
  const differing = await run('stubs', 'diff', '.', '--tools', 'new/tools.py', '--json')
  expect(differing.code).toBe(1)
  expect(differing.json().files).toMatchObject([
    {
      differences: ['`Invoice.total` is gone', '`Invoice.amount_due` is new'],
      broken: [expect.stringMatching(/^Snippet 2 would fail: .*total/)],
    },
  ])
  expect((await run('stubs', 'diff', 'run.py', '--tools', 'new/tools.py', '--write')).code).toBe(0)
  expect(read('run.py')).toContain('amount_due: float')
  expect((await run('stubs', 'diff', 'run.py', '--tools', 'new/tools.py')).code).toBe(0)
  expect(() => read('new/called')).toThrow('ENOENT')
})

test('test --update --tools renews the stubs with the results, so that the file passes', async () => {
  const { run, read } = await recordedRun('get_invoice(1)\n')
  await run('test', 'run.py', '--update', '--tools', 'new/tools.py', '--answers', 'live')
  expect(read('run.py')).not.toContain('total')
  expect((await run('test', 'run.py')).code).toBe(0)
})

test('stubs diff --stubs keeps the bodies of a stub file, and refuses stubs that do not parse', async () => {
  const cwd = folderWith({
    'mine.py': 'def area(side: int) -> int:\n    return side * side  # mine\n',
    'real.pyi': 'def area(side: float, unit: str = "m") -> float: ...\n',
    'broken.pyi': 'def area(\n',
  })
  expect(await cli(['stubs', 'diff', 'mine.py', '--stubs', 'broken.pyi'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('broken.pyi:1:'),
  })
  await cli(['stubs', 'diff', 'mine.py', '--stubs', 'real.pyi', '--write'], { cwd })
  expect(readFileSync(join(cwd, 'mine.py'), 'utf8')).toBe(
    'def area(side: float, unit: str = "m") -> float:\n    return side * side  # mine\n',
  )
})

test('stubs fake prints a session, and changes it only with --write', async () => {
  const cwd = folderWith({ 'shop.py': readCase('shop-api.py') })
  const printed = await cli(['stubs', 'fake', 'shop.py'], { cwd })
  expect(readFileSync(join(cwd, 'shop.py'), 'utf8')).toBe(readCase('shop-api.py'))
  await cli(['stubs', 'fake', 'shop.py', '--write'], { cwd })
  expect(readFileSync(join(cwd, 'shop.py'), 'utf8')).toBe(printed.stdout)
  expect((await cli(['run', 'shop.py'], { cwd })).stdout).toBe('True\n'.repeat(8))
})

test('edge-cases has an item for each snippet, and exits with 1 if it finds one', async () => {
  const stubs = '# %% [stubs]\ndef ids() -> list[int]: ...\n\n'
  const found = await cli(['edge-cases', '-', '--json'], { input: `${stubs}# %%\nids()\n\n# %%\nids()[0]\n` })
  expect(found.code).toBe(1)
  expect(found.json().snippets).toMatchObject([
    { edgeCases: [] },
    {
      edgeCases: [{ error: { type: 'IndexError', line: 1 }, answers: [{ name: 'ids', arguments: '', result: '[]' }] }],
    },
  ])
  expect((await cli(['edge-cases', '-'], { input: `${stubs}# %%\nids()\n` })).code).toBe(0)
})

test('an exported host says that it leaves out a kept edge case', async () => {
  const input =
    '# /// monty-playground\n# format = 2\n# ///\n\n# %% [stubs]\ndef ids() -> list[int]:\n    return [1]\n\n# %%\nids()[0] + 41\n#-> ids() => []  # an edge case\n'
  expect(await cli(['export', '-', '--to', 'python'], { input })).toMatchObject({
    stdout: expect.not.stringContaining('+ 41'),
    stderr: expect.stringContaining('leaves out 1 kept edge case'),
  })
})
