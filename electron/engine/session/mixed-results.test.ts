// Sessions in which only some snippets have run, as in a file that has just been opened.
import { expect, test } from 'vitest'
import { readSession } from '../files/read-session'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const opened = () => sessions.start(readSession('# %%\nn = [1]\n# %%\nn.append(2)\n# %%\nn\n#=> [1, 2]\n'))
const phasesOf = (session) => session.view.cells.map(({ phase }) => phase)

test('an edit gets no verdict until the snippets above it have run, and they run once', async () => {
  const session = opened()
  const draft = { source: 'len(n)', editing: session.view.cells[2].id }
  expect(await session.drafts.check(draft)).toEqual([])
  expect(await session.drafts.assess(draft, false)).toMatchObject({ verdict: 'unknown', findings: [] })
  const started = new Promise((resolve) => session.subscribe(() => session.isBusy && resolve()))
  void session.revisions.replayAbove(draft.editing)
  await started
  expect(session.isBusy).toBe(true)
  await session.revisions.replayAbove(draft.editing)
  expect(await session.drafts.assess(draft, false)).toMatchObject({ verdict: 'runs', findings: [] })
  const { record } = session.transcript.cells[0]
  await session.revisions.edit(draft.editing, draft)
  expect([session.transcript.cells[0].record === record, session.view.cells[2].result.value]).toEqual([true, '2'])
})

test('a snippet that ran without those above it is edited without them, and follows them once they run', async () => {
  const session = opened()
  const { id } = await session.run('len(n)')
  await session.revisions.replayAbove(id)
  expect(phasesOf(session)).toEqual(['recorded', 'recorded', 'recorded', 'done'])
  await session.revisions.replayAbove(session.view.cells[1].id)
  expect(phasesOf(session)).toEqual(['done', 'recorded', 'recorded', 'done'])
  expect(session.view.cells[3].result.value).toBe('1')
})

const CHANGES = {
  'without the ones above': (session) => session.revisions.restart().then(() => session.run('1')),
  'under other settings': (session) => session.setSettings({ ...session.view.settings, typeCheck: 'warn' }),
  async 'since a change above'(session) {
    void session.revisions.edit(session.view.cells[1].id, { source: 'while True: pass' })
    await expect.poll(() => session.queue.running).not.toBeNull()
    await session.stop()
  },
}

test.for(Object.keys(CHANGES))('results are said to be mixed until Run All: %s', async (why) => {
  const session = opened()
  await session.revisions.runAll()
  expect(session.whyResultsAreMixed()).toBeNull()
  await CHANGES[why](session)
  expect(session.whyResultsAreMixed()).toContain(why)
  await session.revisions.runAll()
  expect(session.whyResultsAreMixed()).toBeNull()
})

test('a profile that checks only some snippets does not make them mixed', async () => {
  const session = sessions.open({ profile: 'pydantic-ai', stubs: 'async def one() -> int: ...' })
  for (const source of ['n = await one()', 'n']) await session.run(source)
  expect(session.whyResultsAreMixed()).toBeNull()
})

test('results that have not run are mixed once a snippet above them has moved, but not for a new note', async () => {
  const session = opened()
  const saved = session.document
  session.revisions.insert('note', 'A note.', session.view.cells[0].id)
  expect(session.whyResultsAreMixed(saved)).toBeNull()
  await session.revisions.move(session.view.cells[3].id, -1)
  expect(session.whyResultsAreMixed(saved)).toContain('since a change above')
})

test('an edit is debugged after the snippets above it, which stay as they were', async () => {
  const session = opened()
  const run = await session.debugger.open({ source: 'len(n)', editing: session.view.cells[2].id })
  expect([run.error, phasesOf(session)]).toEqual([null, ['recorded', 'recorded', 'recorded']])
})
