import { headlineOf } from '@shared/findings'
import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()

/** The first finding about the last of the snippets, which are run in turn. */
async function refusalAfter(snippets) {
  const session = sessions.open()
  for (const source of snippets.slice(0, -1)) await session.result(source)
  const result = await session.result(snippets.at(-1))
  await session.dispose()
  expect(result.status).toBe('refused')
  return result.findings[0]
}

test.for([
  ["prices = {'a': 1}\nmax(prices, key=prices.get)", /is not itself a value/, /No overload of function `max`/],
  ['import matplotlib.pyplot as plt', /^Monty has no `matplotlib.pyplot`/, /Cannot resolve/],
  ['import heapq', /Monty has no `heapq`/, /Cannot resolve/],
])("the real cause leads, and ty's words are kept: %j", async ([source, cause, words]) => {
  const found = await refusalAfter([source])
  expect([headlineOf(found), found.message]).toEqual([expect.stringMatching(cause), expect.stringMatching(words)])
})

test('a plotting library points to the Chart button', async () => {
  expect((await refusalAfter(['import seaborn'])).help).toContain('press Chart')
})

test.for([
  ["total = 5; float('')", 'total', /exists, but the checker.*set it raised/, true],
  ['_total = 5', '_total + 1', /exists, but the checker.*underscore/, true],
  ["float(''); total = 5", 'total', /never set.*raised first/, undefined],
  ["total: int = 'five'", 'total', /never set.*was refused/, undefined],
])('after %j, the refusal of %j says why the name is unknown', async ([earlier, source, reason, nameExists]) => {
  const found = await refusalAfter([earlier, source])
  expect([`${found.cause} ${found.help}`, found.nameExists]).toEqual([expect.stringMatching(reason), nameExists])
})

test("a plain typo is left in ty's words", async () => {
  const found = await refusalAfter(["total = 5; float('')", 'totl'])
  expect([found.cause, found.fix]).toEqual([undefined, null])
})
