import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { cli, folderWith } from '../../cli/testing/cli'
import { bundledBinary } from '../locations'
import { useSessions } from '../testing/sessions'
import { findRuntime } from './find'

const older = (version) => resolve(`.runtime/monty-${version}/bin/monty`)

describe.for([
  ['1.0.0', older('1.0.0')],
  ['1.4.0', older('1.4.0')],
  ['1.7.0', bundledBinary('monty')],
])('Monty %s', ([version, path]) => {
  const sessions = useSessions(path)

  test('checks, runs, serves stubs, shows its context and rewinds', async () => {
    const stubs =
      'from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\ndef double(n: int) -> int:\n    return n * 2\nasync def point() -> P: ...'
    const session = sessions.open({ stubs })
    expect(sessions.services.pool.runtime.version).toBe(version)
    const first = await session.run('import math\nitems = [double(2)]\nitems')
    expect(first.result).toMatchObject({ value: '[4]', expandable: true })
    expect((await session.result("double('x')")).status).toBe('refused')
    const { error } = await session.result('items.append(1)\n(await point()).x')
    expect(error?.message).toEqual(version === '1.7.0' ? undefined : expect.stringContaining('too old'))
    await session.revisions.rewind(first.id)
    expect((await session.variables.list(10)).items).toContainEqual(
      expect.objectContaining({ label: 'items', text: '[4]' }),
    )
  })

  test('shows classes, instances and long collections, and steps through them', async () => {
    const session = sessions.open()
    await session.value(
      "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\nclass Own:\n    def __repr__(self):\n        return 'own'",
    )
    const expected = {
      'P(1)': 'P(x=1)',
      P: "<class 'P'>",
      "{'a': [P(1), Own()]}": "{'a': [P(x=1), own]}",
      'Own()': 'own',
      'list(range(1000))': `[${[...Array(1000).keys()].join(', ')}]`,
    }
    for (const [source, value] of Object.entries(expected))
      expect(await session.result(source), source).toMatchObject({ value, error: null, notices: [] })
    const { id, result } = await session.run('many = list(range(10**5))\np = P(2)\nmany')
    expect(result).toMatchObject({ value: expect.stringMatching(/^\[0, 1, .*…\]$/), expandable: true })
    expect((await session.variables.list(10)).items).toContainEqual(expect.objectContaining({ text: 'P(x=2)' }))
    expect(await session.debugger.open({ cellId: id })).toMatchObject({ error: null, stepCount: 4 })
  })

  test('runs a body that raises and catches', async () => {
    const stubs =
      'def f() -> str:\n    try:\n        raise KeyError\n    except (EOFError, KeyError) as e:\n        raise ValueError(str(len(e.args)))'
    expect((await sessions.open({ stubs }).result('f()')).error).toMatchObject({ type: 'ValueError', message: '0' })
  })

  test('serves host modules, or says why not', async () => {
    const problem = await sessions.services.stubChecker.moduleNameProblem('tools')
    const { value } = await sessions
      .open({ modules: { tools: 'def one() -> int:\n    return 1' } })
      .result('import tools\ntools.one()')
    expect([problem, value]).toEqual(version === '1.0.0' ? [expect.stringContaining('1.0.0'), null] : [null, '1'])
  })
})

test.for(['.venv/bin/monty', 'node_modules/@pydantic/monty-linux-x64-gnu/monty'])(
  'a worker is found at %s',
  async (place) => {
    const folder = folderWith()
    await expect(findRuntime(folder)).rejects.toThrow('no monty binary')
    mkdirSync(dirname(`${folder}/${place}`), { recursive: true })
    symlinkSync(older('1.4.0'), `${folder}/${place}`)
    expect(await findRuntime(folder)).toMatchObject({ version: '1.4.0', protocol: 6 })
  },
)

test('a newer worker that cannot be driven says so', async () => {
  const folder = folderWith({ monty: '#!/bin/sh\n[ "$1" = --version ] && echo "monty 1.99.0"\n' })
  chmodSync(`${folder}/monty`, 0o755)
  await expect(findRuntime(`${folder}/monty`)).rejects.toThrow(/1\.99\.0.*cannot be driven/)
})

test('compare shows what differs between versions', async () => {
  const input = "# %%\nprint('hi')\n2.0 * 3\n# %%\nmatch 1:\n    case 1:\n        print('one')"
  const { columns, snippets } = (
    await cli(['compare', '-', '--monty', older('1.0.0'), '--monty', bundledBinary('monty'), '--json'], { input })
  ).json()
  expect(columns.map(({ label }) => label)).toEqual([
    'Monty 1.0.0',
    'Monty 1.7.0',
    '@pydantic/monty 0.0.18',
    'CPython 3.14.2',
  ])
  expect(snippets).toMatchObject([
    { differs: false, results: Array(4).fill({ stdout: 'hi\n', value: '6.0' }) },
    {
      differs: true,
      results: [
        {},
        { stdout: 'one\n' },
        { error: expect.stringContaining('NotImplementedError') },
        { stdout: 'one\n' },
      ],
    },
  ])
})

test('@pydantic/monty is killed at the time limit, and CPython is not given the endless snippet', async () => {
  const input = '# /// monty-playground\n# [limits]\n# max_feed_duration_secs = 0.2\n# ///\nwhile True: pass'
  const [{ results, cpython }] = (await cli(['compare', '-', '--json'], { input })).json().snippets
  expect([results[1].error, cpython.reason]).toEqual([
    expect.stringContaining('TimeoutError'),
    'Monty reached its time limit',
  ])
})
