import fc from 'fast-check'
import { expect, test } from 'vitest'
import { useSessions } from '../../testing/sessions'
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
