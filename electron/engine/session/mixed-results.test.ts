// Sessions in which only some snippets have run, as in a file that has just been opened.
import { expect, test } from 'vitest'
import { edgeCasesOf } from '../authoring/edge-cases'
import { readSession } from '../files/read-session'
import { countingTool, stubsOf, useSessions } from '../testing/sessions'

const sessions = useSessions()
const opened = () => sessions.start(readSession('# %%\nn = [1]\n# %%\nn.append(2)\n# %%\nn\n#=> [1, 2]\n'))
const phasesOf = (session) => session.view.cells.map(({ phase }) => phase)

/** Asks as the window does: again whenever the context changes. */
async function verdictOn(session, draft) {
  const changed = new Promise((resolve) => session.subscribe(({ state }) => state?.contextRevision && resolve()))
  expect(await session.drafts.assess(draft, false)).toMatchObject({ verdict: 'unknown', findings: [] })
  await changed
  return session.drafts.assess(draft, false)
}

test('an edit is judged after the snippets above it, which stay as they were', async () => {
  const session = opened()
  const editing = session.view.cells[2].id
  const before = session.view.cells
  expect(await verdictOn(session, { source: 'n[1]', editing })).toMatchObject({ verdict: 'runs', findings: [] })
  expect(await session.drafts.assess({ source: 'n[2]', editing }, false)).toMatchObject({ verdict: 'fails' })
  expect(await session.drafts.check({ source: 'n.nope', editing })).toMatchObject([{ code: 'unresolved-attribute' }])
  expect(session.view).toMatchObject({ cells: before, undoable: null, notice: null })
})

test('what a model would see of an edit waits for the snippets above it', async () => {
  const session = opened()
  expect(await session.drafts.render({ source: 'n', editing: session.view.cells[2].id }, 'concise')).toEqual({
    text: '',
    isEnforced: true,
  })
  const [, stubs] = await session.drafts.checkerView(session.view.cells[1].id)
  expect(stubs.text.trim()).toBe('n = [1]')
})

test("a type error is no refusal where the profile's host would not check the snippet", async () => {
  const session = sessions.open({ profile: 'pydantic-ai', stubs: 'async def tool() -> int: ...' })
  const draft = { source: "b: int = 'y'", editing: null }
  expect((await session.drafts.render(draft, 'concise')).isEnforced).toBe(true)
  await session.value('1')
  expect((await session.drafts.render(draft, 'concise')).isEnforced).toBe(false)
})

test('the snippets above an edit take the time that they will take', async () => {
  const above = 'import time\nstart = time.time()\ntime.sleep(0.2)\nslept = time.time() - start'
  const session = sessions.start(readSession(`# %%\n${above}\n# %%\nslept\n`))
  const draft = { source: 'slept > 0.15', editing: session.view.cells[1].id }
  // The debugger replays them again, with no waits.
  expect((await session.debugger.open(draft)).notices).toEqual([expect.stringContaining('clock')])
  expect((await session.drafts.assess(draft, true)).previews).toMatchObject([{ text: 'True' }])
  expect(session.view.notice).toBe(null)
})

test('the snippets above an edit follow the stubs, and call no real tool', async () => {
  const { calls, toolbox } = countingTool()
  const session = sessions.start(readSession('# %%\nawait real(n=1)\nn = size()\n# %%\nn\n'), toolbox)
  const draft = { source: 'assert n == 2', editing: session.view.cells[1].id }
  const sizeIs = (size) => session.host.rewriteStubs(stubsOf(`def size() -> int:\n    return ${size}\n`))
  sizeIs(1)
  expect((await verdictOn(session, draft)).findings).toMatchObject([{ message: expect.stringContaining('Assertion') }])
  sizeIs(2)
  expect([(await verdictOn(session, draft)).verdict, calls]).toEqual(['runs', []])
})

test('a snippet that ran without those above it is edited without them, and follows them once they run', async () => {
  const session = opened()
  const { id } = await session.run('len(n)')
  expect(await session.drafts.check({ source: 'n', editing: id })).toMatchObject([{ code: 'unresolved-reference' }])
  expect(phasesOf(session)).toEqual(['recorded', 'recorded', 'recorded', 'done'])
  await session.revisions.replayBefore(session.view.cells[1].id)
  expect(phasesOf(session)).toEqual(['done', 'recorded', 'recorded', 'done'])
  expect(session.view.cells[3].result.value).toBe('1')
})

test('snippets that have been replayed for an edit do not run again when it is submitted', async () => {
  const session = opened()
  const { id } = session.view.cells[2]
  await session.revisions.replayBefore(id)
  const { record } = session.transcript.cells[0]
  await session.revisions.edit(id, { source: 'len(n)' })
  expect([session.transcript.cells[0].record === record, session.view.cells[2].result.value]).toEqual([true, '2'])
})

test.for(['search', 'debugger'])('stopping the %s does not wait for the snippets above', async (which) => {
  const endless = readSession('# %%\nwhile True: pass\n# %%\n1\n')
  const limits = { max_feed_duration_secs: 600, max_turn_duration_secs: 600 }
  const session = sessions.start({ ...endless, settings: { ...endless.settings, limits } })
  const [cellId, stop] = [session.view.cells[1].id, new AbortController()]
  const asked =
    which === 'search' ? edgeCasesOf(session, cellId, { signal: stop.signal }) : session.debugger.open({ cellId })
  stop.abort()
  session.debugger.close()
  // Had it waited, the replay's own time limit would have made it throw.
  expect(await asked).toEqual(which === 'search' ? expect.objectContaining({ isCutShort: true }) : null)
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
