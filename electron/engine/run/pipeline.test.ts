import { snippet } from '@shared/transcript'
import { describe, expect, test, vi } from 'vitest'
import { EMPTY_DOCUMENT } from '../files/document'
import { useSessions } from '../testing/sessions'
import { CheckpointStore } from './checkpoints'

const sessions = useSessions()
const headOf = (session) => session.transcript.recordBefore()

describe('a preview', () => {
  test('is one run, which no __repr__ can change and which adds no name', async () => {
    const session = sessions.open({ typeCheck: 'off' })
    const source =
      'seen = []\nclass A:\n    def __repr__(self):\n        seen.append(1)\n        return "<a>"\na = A()\nlen(seen), sorted(locals())'
    const { previews } = await session.assess(source)
    expect(previews.map(({ text }) => text)).toEqual(['seen = []', 'a = <a>', await session.value(source)])
  })

  test('calls a stub once', async () => {
    const session = sessions.open({ stubs: 'def ping() -> int: ...' })
    const { pipeline } = session.analyser
    const run = pipeline.run.bind(pipeline)
    let calls = 0
    pipeline.run = async (request, after, options) => {
      const record = await run(request, after, options)
      calls += record.exchanges.filter(({ stub }) => stub).length
      return record
    }
    expect([(await session.assess('n = ping()')).verdict, calls]).toEqual(['runs', 1])
  })

  test('works in a large session, and after a slow snippet', async () => {
    const session = sessions.open()
    await session.run(
      "text = 'x' * 30_000_000\nimport time\nstart = time.monotonic()\nwhile time.monotonic() - start < 0.3: pass\n1",
    )
    expect(await session.drafts.assess({ source: 'len(text)', editing: null }, true)).toMatchObject({
      previews: [{ text: '30000000' }],
    })
  })
})

test('looking into several values at once leaks no worker', async () => {
  const session = sessions.open()
  const cells = []
  for (let n = 0; n < 4; n++) cells.push(await session.run(`[${n}]`))
  const open = () => Promise.all(cells.map(({ id }) => session.variables.children({ cellId: id }, [], 0)))
  await open()
  // The pool starts its spare worker at a moment of its own.
  const { pool } = sessions.services
  const inUse = () => pool.pids.length - pool.idle.length
  const before = inUse()
  for (let round = 0; round < 5; round++)
    expect((await open()).map(({ items }) => items[0].text)).toEqual(['0', '1', '2', '3'])
  await expect.poll(inUse).toBeLessThanOrEqual(before)
})

describe('limits', () => {
  test('apply from the next snippet, whether looser or stricter', async () => {
    const session = sessions.open({ limits: { max_memory: 2 ** 24 } })
    const setMemory = (max_memory) => session.setSettings({ ...session.view.settings, limits: { max_memory } })
    const allocate = async () => (await session.result("kept + len('x' * 40_000_000)")).error?.type
    await session.run('kept = 1')
    expect(await allocate()).toBe('MemoryError')
    await session.run('kept')
    setMemory(2 ** 28)
    expect(await allocate()).toBe(undefined)
    setMemory(2 ** 24)
    expect(await allocate()).toBe('MemoryError')
  })

  test('a snippet that breaks the suspension limit has spent it, until it is deleted', async () => {
    const session = sessions.open({ stubs: 'def ping() -> int: ...', limits: { max_suspensions: 3 } })
    const greedy = await session.run('[ping() for _ in range(9)]')
    expect((await session.result('ping()')).error.message).toBe('suspension limit 3 exceeded')
    await session.revisions.remove(greedy.id)
    expect(session.view.cells[0].result.status).toBe('ok')
  })

  test.for([
    [{ max_recursion_depth: 3 }, 'kept = 1'],
    [{ max_recursion_depth: 5 }, 'kept = 1'],
    [{ max_memory: 1_000_000 }, "big = 'x' * 900_000\nkept = 1"],
  ])('a limit that only the showing of a value breaks does not fail the snippet: %j', async ([limits, start]) => {
    const session = sessions.open({ limits })
    await session.value(start)
    const results = [await session.result('kept += 1\n[kept]'), await session.result('kept += 1\n[kept]')]
    for (const result of results) expect(result).toMatchObject({ status: 'ok', error: null })
    expect(results.flatMap(({ notices }) => notices).join()).toContain("would break the session's limits")
    expect(await session.value('kept')).toBe('3')
  })

  test('a shallow recursion limit does not stop a value from being shown', async () => {
    expect(await sessions.open({ limits: { max_recursion_depth: 8 } }).value("[1, {'a': 2}]")).toBe("[1, {'a': 2}]")
  })
})

describe('a replay', () => {
  const rebuilt = async (sources) => {
    const session = sessions.open({ limits: { max_memory: 2 ** 27 } })
    for (const source of sources) await session.run(source)
    // No checkpoint can serve looser limits.
    session.setSettings({ ...session.view.settings, limits: {} })
    await session.run('0')
    return session.view.notice
  }

  test.for([
    [['from time import time as clock', 't = clock()'], 'Snippet 2 read a clock'],
    [
      ['import datetime as d\ndef today():\n    return d.date.today()', 'x = 1', 't = today()'],
      'Snippet 3 read a clock',
    ],
    [['x = 1  # time (constant), now()', "print('time.time()')"], null],
  ])('says when it cannot repeat a clock: %j', async ([sources, said]) => {
    expect(await rebuilt(sources)).toEqual(said && expect.stringContaining(said))
  })

  test('is not needed to take back a snippet after one that read a clock', async () => {
    const session = sessions.open({ limits: { max_feed_duration_secs: 0.1 } })
    session.setInUse(false)
    void session.run('import time\nt = time.time_ns()\nt')
    void session.run('while True: pass')
    await session.run('t')
    const [first, , last] = session.view.cells
    expect([last.result.value, session.view.notice]).toEqual([first.result.value, null])
  })
})

describe('checkpoints', () => {
  test('are not taken after each of many quick snippets', async () => {
    const session = sessions.open({ typeCheck: 'off' })
    for (let n = 0; n < 99; n++) void session.run(`n${n} = [${n}]\nn${n}`)
    await session.run('0')
    const held = session.transcript.cells.filter(({ record }) => sessions.services.checkpoints.get(record))
    expect(held.length).toBeLessThan(50)
  })

  test('thin out with their distance, and stay within the budget', () => {
    const store = new CheckpointStore()
    const records = Array.from({ length: 200 }, (_, depth) => ({ request: {}, depth }))
    const add = (record) => store.add(store, record, { runner: { state: new Uint8Array(100_000) }, host: null })
    for (const record of records) add(record)
    const kept = records.filter((record) => store.get(record)).map(({ depth }) => depth)
    expect([kept.length < 45, kept[0], kept.slice(-4)]).toEqual([true, 0, [196, 197, 198, 199]])
    store.budgetBytes = 250_000
    add({ request: {}, depth: 200 })
    expect(store.bytes).toBe(200_000)
  })
})

describe('stubs with much state', () => {
  const stubs = `_rows = []
def fill(n: int) -> int:
    _rows.extend([{'id': i, 'name': f'row {i}'} for i in range(n)])
    return len(_rows)
def rows() -> list[dict]:
    return _rows
def spin() -> None:
    while True: pass
`

  test.for(['repl', 'code-mode'])(
    'keep it from snippet to snippet under %s, and through a body that breaks its limit',
    async (profile) => {
      const session = sessions.open({ stubs, profile })
      const call = (name, n) =>
        profile === 'repl' ? `${name}(${n ?? ''})` : `(await call_tool('${name}', {${n ? `'n': ${n}` : ''}}))['output']`
      for (let third = 0; third < 3; third++) await session.run(call('fill', 200_000))
      await session.analyser.pipeline.rest(headOf(session), () => false)
      expect(await session.value(call('fill', 1))).toBe('600001')
      expect((await session.result(call('spin'))).error.message).toMatch('ran past its limit')
      expect(await session.value(call('fill', 1))).toBe('600002')
    },
  )

  test('a result that is too large to cross costs only its own call, also after a reload', async () => {
    const session = sessions.open({
      stubs: 'def huge() -> list[int]:\n    return list(range(600_000))\ndef one() -> int:\n    return 1',
    })
    expect((await session.result('huge()')).error.message).toMatch('cannot cross')
    await session.analyser.pipeline.rest(headOf(session), () => false)
    expect(await session.value('one()')).toBe('1')
  })
})

test('a session that is too large to copy keeps running, and shows its values', async () => {
  const session = sessions.open({ limits: { max_memory: 100e6 } })
  expect(await session.result("text = 'x' * 40_000_000\nlist(range(9999))")).toMatchObject({
    value: expect.stringMatching(/^\[0, 1, 2/),
    notices: [expect.stringContaining('too large')],
  })
  expect(await session.value('len(text)')).toBe('40000000')
})

/** How many workers are set up for type checking during the work. Each has to read ty's typeshed first. */
async function checkersStartedBy(work) {
  const acquire = vi.spyOn(sessions.services.pool, 'acquire')
  try {
    await work()
    return acquire.mock.calls.filter(([options]) => options?.typeCheck).length
  } finally {
    acquire.mockRestore()
  }
}

test("the checker's context grows in its worker, which is not configured again for each snippet", async () => {
  const session = sessions.open()
  await session.run('n0 = 0')
  await session.run('n1 = 0')
  const checkers = await checkersStartedBy(async () => {
    for (let n = 2; n < 22; n++) await session.value(`n${n} = n${n - 1} + 1`)
  })
  expect([checkers < 10, (await session.result('n21.upper()')).status]).toEqual([true, 'refused'])
})

test.for([
  [5, 1],
  [40, 2],
])("Run All on %i snippets uses %i of the checker's lanes", async ([count, lanes]) => {
  const cells = Array.from({ length: count }, (_, n) => snippet(`n${n} = ${n}`))
  const stubs = [{ module: null, source: `def one_of_${count}() -> int: ...` }]
  const session = sessions.start({ ...EMPTY_DOCUMENT, stubs, cells })
  expect(await checkersStartedBy(() => session.revisions.runAll())).toBe(lanes)
})

test('a trial does not call the session too large because its workers were killed a moment before', async () => {
  const session = sessions.open({ stubs: 'def double(n: int) -> int:\n    return n * 2' })
  const { pool } = sessions.services
  await session.value('n = double(2)')
  const addIdleWorker = () => pool.use({}, (worker) => worker.send({ kind: 'feed', code: '1' }))
  await Promise.all([addIdleWorker(), addIdleWorker(), addIdleWorker()])
  await session.assess('n + 1')
  await new Promise(setImmediate)
  for (const pid of pool.pids) process.kill(pid, 'SIGKILL')
  const { conditions, after } = session.startBefore(null)
  const request = { ...conditions, cellId: 'trial', source: 'n + 1', check: 'off' }
  const { result } = await session.analyser.pipeline.run(request, after, { answers: 'replay', keep: false })
  expect([result.error, result.value]).toEqual([null, '5'])
})

test("the stubs' state is not lost with workers that die as a checkpoint is taken", async () => {
  const session = sessions.open({ stubs: 'seen = []\ndef count() -> int:\n    seen.append(1)\n    return len(seen)' })
  for (const expected of ['1', '2', '3']) {
    expect(await session.value('count()')).toBe(expected)
    // The runner lives, so that only the host's death is there to be noticed.
    process.kill(session.analyser.pipeline.live.host.worker.pid, 'SIGKILL')
    await session.analyser.pipeline.rest(session.transcript.recordBefore(), () => true)
  }
})
