import { snippet } from '@shared/transcript'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stubsOf, useSessions } from '../../testing/sessions'
import { contextOf } from './context'
import { Lane } from './lane'

const sessions = useSessions()

test('a context that has grown in place gives the diagnostics of one built afresh', async () => {
  const declared = { globals: 'def host(n: int) -> str: ...\n', modules: new Map() }
  const source = fc.constantFrom(
    'a = 1',
    "a = 'x'",
    'b = host(1)',
    'import math',
    'math = 2',
    'def f():\n    """Doc."""\n    return 1',
    "c = '\\\\'",
    'c = "\\d" ',
    "c = '''\"'''",
    '_p = 1',
    'class K:\n    v: int = 1',
    '# ty: ignore',
  )
  const question = ['a', 'b', 'c', 'math', 'f', '_p', 'K'].map((name) => `n: None = ${name}`).join('\n')
  const grown = new Lane(sessions.services.pool)
  for (const sources of fc.sample(fc.array(source, { minLength: 6, maxLength: 6 }), { seed: 2, numRuns: 12 })) {
    const history = sources.map((text) => ({ request: { source: text, check: 'passed', host: {} }, completed: true }))
    for (const count of history.keys()) {
      const context = contextOf(declared, history.slice(0, count + 1), 'block')
      const fresh = new Lane(sessions.services.pool)
      expect(await grown.check(context, question), sources.join('\n')).toEqual(await fresh.check(context, question))
      fresh.release()
    }
  }
})

test('a worker that is killed as its context grows is replaced', async () => {
  const declared = { globals: 'limit: int\n', modules: new Map() }
  const history = [{ request: { source: 'a = 1', check: 'passed', host: {} }, completed: true }]
  const lane = new Lane(sessions.services.pool)
  await lane.check(contextOf(declared, [], 'block'), 'limit')
  for (const pid of sessions.services.pool.pids) process.kill(pid, 'SIGKILL')
  expect(await lane.check(contextOf(declared, history, 'block'), 'a + limit')).toEqual({
    diagnostics: null,
    parser: null,
    death: null,
  })
})

test('a long Run All, which checks ahead, gives what running its snippets one by one does', async () => {
  const sources = Array.from({ length: 20 }, (_, n) => `start${n} = ${n}`).concat(
    fc.sample(
      fc.constantFrom(
        'a = 1',
        "a = 'x'",
        'a + 1',
        'b = a\n1 / len([])',
        'b',
        "c: int = ''",
        'c',
        'import math',
        'math.e',
      ),
      { seed: 5, numRuns: 24 },
    ),
    // Each of these depends on whether the guess about the one before it was right.
    ['d = 1', 'd + 1', "d = 'x'\n1 / len([])", 'e = d\n1 / len([])', 'e', 'e = 1', 'e'],
  )
  const resultsOf = ({ view }) => view.cells.map(({ result }) => [result.status, result.value, result.findings])
  const oneByOne = sessions.open()
  for (const source of sources) await oneByOne.result(source)
  const expected = resultsOf(oneByOne)
  expect(new Set(expected.map(([status]) => status))).toEqual(new Set(['ok', 'error', 'refused']))
  expect(
    expected
      .slice(-7)
      .map(([status]) => status)
      .join(' '),
  ).toBe('ok ok error error refused ok ok')
  // With the recorded results it guesses right, and without them wrong.
  for (const [round, cells] of [oneByOne.document.cells, sources.map((source) => snippet(source))].entries()) {
    // Stubs of its own, or the checker would answer from what it remembers of the other runs.
    const together = sessions.start({ ...oneByOne.document, stubs: stubsOf(`round_${round}: int`), cells })
    await together.revisions.runAll()
    expect(resultsOf(together)).toEqual(expected)
  }
})

test('a panic of the checker is reported, and checking goes on', async () => {
  const session = sessions.open()
  await session.result('def init():\n    global g\n    g = 1\ng = None')
  expect((await session.result('g')).findings.map(({ message }) => message).join()).toMatch(/real host/)
  expect((await session.result('nope')).findings).toContainEqual(
    expect.objectContaining({ code: 'unresolved-reference' }),
  )
})

test('a session too large to checkpoint says so, and keeps running', async () => {
  const session = sessions.open({ limits: { max_memory: 40e6 } })
  expect((await session.result("big = 'x' * 25_000_000")).notices).toEqual([
    expect.stringContaining('too large to copy'),
  ])
  expect(await session.value('len(big)')).toBe('25000000')
})

test('checkpoints that the budget drops are made again by replay', async () => {
  const { checkpoints } = sessions.services
  const { budgetBytes } = checkpoints
  checkpoints.budgetBytes = 3e6
  const session = sessions.open()
  const first = await session.run("text = 'a' * 1_000_000")
  const step = session.transcript.recordBefore()
  await session.variables.list(1)
  expect(checkpoints.get(step)).toBeDefined()
  for (let n = 0; n < 5; n++) {
    await session.run(`text = text[1:] + '${n}'`)
    await session.variables.list(1)
  }
  expect(checkpoints.get(step)).toBeUndefined()
  await session.revisions.rewind(first.id)
  expect(await session.value('text[-1]')).toBe("'a'")
  checkpoints.budgetBytes = budgetBytes
})
