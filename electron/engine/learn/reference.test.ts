import { readdirSync } from 'node:fs'
import type { Reference } from '@shared/reference'
import { searchReference } from '@shared/reference-search'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { cli, folderWith } from '../../cli/testing/cli'
import { RULES } from '../rules'
import { useSessions } from '../testing/sessions'
import { loadReference, measureReference } from './reference'
import { rewriteOf } from './versus'

const sessions = useSessions()

test('the reference is measured on the worker, then read from the cache', async () => {
  const folder = folderWith()
  const onProgress = vi.fn()
  const reference = await loadReference(sessions.services.pool, folder, onProgress)
  const row = (id) => reference.rows.find((each) => each.id === id)
  expect(row('math.sqrt')).toMatchObject({ isAccepted: true, runs: true, agrees: true, substitute: null })
  expect(row('map')).toMatchObject({ isAccepted: false, runs: true, substitute: expect.any(String) })
  expect(row('generator')).toMatchObject({ isAccepted: true, runs: false, substitute: expect.any(String) })
  expect(row('heapq')).toMatchObject({ isAccepted: false, runs: false, substitute: expect.stringContaining('bisect') })
  expect(row('ignored-bool')).toMatchObject({ runs: true, agrees: false, monty: 'True', cpython: 'False' })
  expect(onProgress).toHaveBeenLastCalledWith(1)

  onProgress.mockClear()
  expect(await loadReference(sessions.services.pool, folder, onProgress)).toEqual(reference)
  expect([onProgress.mock.calls, readdirSync(folder)]).toEqual([[], [expect.stringContaining('1.7.0')]])
})

describe('the rows', () => {
  let reference: Reference
  beforeAll(async () => {
    reference = await measureReference(sessions.services.pool)
  })

  test('a yes uses the thing, and a no fails where CPython does not', () => {
    const untrue = reference.rows.filter(({ runs, cpython }) =>
      runs ? cpython === null : cpython?.startsWith('raises'),
    )
    expect(untrue.map(({ id }) => id)).toEqual([])
  })

  test('an example that only names a member fails because Monty lacks it, and not for how it is named', () => {
    const named = reference.rows.filter(({ cpython }) => cpython === null)
    expect(
      named.filter(({ monty }) => !/^(Attribute|Name|ModuleNotFound)Error/.test(monty)).map(({ id }) => id),
    ).toEqual([])
  })

  test('what needs the host says so, and gives what CPython does on a host that has it', async () => {
    const needing = reference.rows.filter(({ needs }) => needs)
    expect(needing.map(({ id }) => id)).toEqual(expect.arrayContaining(['open', 'pathlib.Path.read_text', 'os.getenv']))
    for (const { id, example, cpython } of needing.filter((row) => row.id !== 'os.urandom')) {
      const session = sessions.open({ typeCheck: 'off', mounts: { '/work': 'rw' }, env: {} })
      const { value, error } = await session.result(example).finally(() => session.dispose())
      expect.soft(error?.message ?? value ?? 'None', id).toBe(cpython)
    }
  })

  test.for([
    ['list comprehension', 'list-comprehension', true],
    ['Can I use list comprehensions?', 'list-comprehension', true],
    ['inheritance', 'inheritance', true],
    ['super()', 'super', false],
    ['property', 'property', false],
    ['@staticmethod', 'classes-staticmethod', false],
    ['datetime.now', 'datetime.datetime.now', true],
    ['date.today', 'datetime.date.today', true],
    ['strptime', 'datetime.datetime.strptime', true],
    ['fromisoformat', 'datetime.datetime.fromisoformat', true],
    ['combine', 'datetime.datetime.combine', true],
    ['f-strings', 'fstring-debug-nested', true],
    ['match', 'syntax-match-structure', true],
    ['yield', 'generator', false],
    ['generators', 'generator', false],
    ['classes', 'classes-basic', true],
    ['regex', 'regular-expressions', true],
    ['split', 'str.split', true],
    ['from collections import Counter', 'collections.Counter', true],
    ['import json', 'json', true],
    ['custom exceptions', 'custom-exception', false],
    ['context manager', 'with', true],
    ['dictionary comprehension', 'syntax-comprehensions', true],
    ['how do I sort a list', 'sorting', true],
    ['getters and setters', 'method-decorator', false],
    ['round to 2 decimals', 'decimals', true],
    ['threads', 'threading', false],
    ['lamda', 'syntax-lambda-sort', true],
  ])('the first hit for %j is %s', ([query, id, runs]) => {
    expect(searchReference(reference.rows, query)[0]).toMatchObject({ id, runs })
  })

  test("a member's row has its known gaps, and a gap has a rewrite", async () => {
    const [sub] = searchReference(reference.rows, 're.sub')
    expect(sub).toMatchObject({ id: 're.sub', runs: true, gaps: expect.arrayContaining(['re-sub-callable']) })
    const [gap] = searchReference(reference.rows, 're-sub-callable')
    const { source } = await rewriteOf(sessions.services, gap)
    expect(await sessions.open().value(source)).toBe(gap.cpython)
  })

  test("each rule's findings lead to a row", () => {
    const unlisted = [
      'magic',
      'typography',
      'last-value',
      'stand-in',
      'missing-method',
      'host-call-in-key',
      'ignored-del',
    ]
    const lost = RULES.map(({ id, topic = id }) => topic).filter(
      (topic) => searchReference(reference.rows, topic).length === 0,
    )
    expect(lost.filter((topic) => !unlisted.includes(topic))).toEqual([])
  })
})

test('`can-i-use` answers in words, as JSON and as one page', async () => {
  expect((await cli(['can-i-use', 're.sub'])).stdout).toMatch(
    /^re\.sub: yes\n.*Known gap: re\.sub with a function: no/s,
  )
  expect((await cli(['can-i-use', 'inheritance', '--json'])).json().rows[0]).toMatchObject({
    name: 'Inheritance',
    checker: true,
    runs: true,
  })
  expect(await cli(['can-i-use', 'numpy'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Nothing in the reference'),
  })
  expect((await cli(['can-i-use', 'plot'])).stderr).toContain('press Chart')
  expect((await cli(['can-i-use', '--page', 'markdown'])).stdout).toMatch(
    /^# Monty versus Python.*Only these modules exist: .*`json`.*### del: fails.*d\.pop\('a'\)/s,
  )
})
