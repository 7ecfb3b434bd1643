// The proof of Fix all: what it covers, which rewrite it blames, and the originals that it needs.
import { describeCoverage, describeUnproved, isSound } from '@shared/porting'
import { expect, test } from 'vitest'
import { readSession } from '../files/read-session'
import { writeSession } from '../files/write-session'
import { mapTexts } from '../secrets/document-texts'
import { cpython } from '../testing/cpython'
import { compareDraft } from '../testing/programs'
import { useSessions } from '../testing/sessions'
import { compareCell, fixDraft, proveDraft } from './porting'

const sessions = useSessions()
const BOX = 'class Box:\n    @property\n    def size(self):\n        return 3'

const proved = (source, session = sessions.open()) => proveDraft(session, { source, editing: null }, cpython)

async function withBox() {
  const session = sessions.open()
  const cell = await session.run((await fixDraft(session, { source: BOX, editing: null })).source)
  return { session, cell }
}

test('a rewrite on a line that never ran is unproved', async () => {
  const port = await proved(
    'def drop(table, key):\n    if key:\n        del table[key]\n    else:\n        del table[0]\nd = {1: 1}\ndrop(d, 1)\nd',
  )
  expect([port.agreement.status, describeCoverage([port]), describeUnproved(port)]).toEqual([
    'same',
    '6 of 7 lines ran. 1 rewrite is unproved.',
    ['Unproved: "Remove it without del", since line 5 of the original never ran.'],
  ])
})

test('code on one line counts as run', async () => {
  const port = await proved('class Late(Exception): pass\ndef f(n): return n\nprint(list(f(n) for n in [1]))')
  expect(describeCoverage([port])).toMatch(/^Every line ran/)
})

test('a clock excuses only a difference in numbers', async () => {
  const timed = (text) =>
    proved(`import time\nstart = time.perf_counter()\nprint(${text}, time.perf_counter() - start)`)
  expect([(await timed('1')).agreement.status, (await timed('type(zip())')).agreement.status]).toEqual([
    'unknown',
    'differs',
  ])
})

test('a comparison of a later snippet also tries the originals of earlier ones', async () => {
  const { session } = await withBox()
  const statusOf = async (source) => (await compareCell(session, (await session.run(source, true)).id, cpython)).status
  expect([await statusOf('Box().size()'), await statusOf('Box().size == 3')]).toEqual(['same', 'differs'])
})

test('a function that is defined and never called has not run', async () => {
  const port = await proved(BOX)
  expect(describeCoverage([port])).toMatch(/1 rewrite is unproved\. It shows no result to compare\.$/)
})

test('an agreement rules out a possible difference only on a line that ran', async () => {
  const source = 'def take():\n    return set([1, 1]).pop()\n'
  const [uncalled, called] = [await proved(`${source}print(1)`), await proved(`${source}print(take())`)]
  expect([uncalled.left.map(({ code }) => code), isSound(uncalled), called.left]).toEqual([['set-pop'], false, []])
})

test('the rewrites that change the result are left out, and only those', async () => {
  const port = await proved(`import heapq
import string
from queue import Queue
d = {1: 1}
del d[1]
print('digits' in locals(), string.digits, heapq.nsmallest(1, [2, 1]))
print(hasattr(Queue(), 'mutex'))`)
  expect(port.leftOut.map(({ title }) => title).sort()).toEqual([
    'Define what it uses of queue',
    'Define what it uses of string',
  ])
  expect(port.source).toMatch(/def nsmallest.*d\.pop\(1\).*string\.digits/s)
  expect(isSound(port)).toBe(false)
})

test('a program that was right as it was is not broken', async () => {
  const source = `class Box:
    def __len__(self):
        return 1
if Box():
    print(len([name for name in locals() if name[:2] != '__']))`
  expect((await fixDraft(sessions.open(), { source, editing: null })).source).not.toBe(source)
  expect(await proved(source)).toMatchObject({ source, leftOut: [{ lines: [4] }], agreement: { status: 'same' } })
})

test("no rewrite is blamed for a difference that is Monty's own", async () => {
  const port = await proved('d = {1: 1}\ndel d[1]\nprint(type(zip()).__name__)')
  expect(port).toMatchObject({ leftOut: [], rewrites: [{ rule: 'del' }], agreement: { status: 'differs' } })
})

test('a host call that only Monty makes is a difference', async () => {
  const session = sessions.open({ stubs: 'def send(n: int) -> None: ...' })
  expect(await compareDraft(session, 'send(1)\nsend(1)', 'send(1)')).toMatchObject({
    status: 'differs',
    reason: expect.stringContaining('`send`'),
  })
})

test('`logging` is set up anew for each program', async () => {
  const source = "import logging\nlogging.basicConfig(level='INFO')\nlogging.info('once')"
  for (const _ of [1, 2]) expect((await proved(source)).agreement.status).toBe('same')
})

test('the originals are kept in a branch, and in the file', async () => {
  const { session, cell } = await withBox()
  const reopened = sessions.start(readSession(writeSession(session.document)))
  await reopened.revisions.runAll()
  const branch = session.branch(cell.id)
  for (const each of [branch, reopened])
    expect(await proved('Box().size', each)).toMatchObject({
      source: 'Box().size()',
      agreement: { status: 'same', cpython: { value: '3' } },
    })
  await branch.dispose()
})

test('an original is masked with its snippet, and goes when that is edited', async () => {
  const { session, cell } = await withBox()
  const masked = writeSession(mapTexts(session.document, (text) => text.replace('return 3', 'return 0')))
  expect([masked.includes('# %% [original '), masked.includes('return 3')]).toEqual([true, false])
  await session.revisions.edit(cell.id, { source: 'class Box: pass' })
  expect(writeSession(session.document)).not.toContain('@property')
})

test('a snippet that was written for an earlier result is left as it is', async () => {
  const { session } = await withBox()
  expect(await proved('Box().size()', session)).toMatchObject({ source: 'Box().size()', agreement: { status: 'same' } })
})

test.for([
  'import timeit\nprint(timeit.timeit(list, number=9))',
  'from timeit import default_timer as now\nprint(now())',
])('a time that `timeit` measures is no difference from CPython: %s', async (source) => {
  expect((await proved(source)).agreement).toMatchObject({ status: 'unknown', reason: 'it depends on a clock' })
})

test('what is proved of a program that times its sleep is what a real run prints', async () => {
  const timing = 'import time\nstart = time.monotonic()\ntime.sleep(0.1)\nprint(time.monotonic() - start > 0.09)'
  const { agreement } = await proved(`${BOX}\nBox().size\n${timing}`)
  expect(agreement).toMatchObject({ status: 'same', monty: { output: [{ text: 'True\n' }] } })
})
