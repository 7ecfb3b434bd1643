import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { countingTool, useSessions } from '../testing/sessions'

const sessions = useSessions()
const stubs =
  '_ticks = []\ndef tick() -> int:\n    _ticks.append(1)\n    return len(_ticks)\ndef ask(n: int) -> int: ...'

test('rewind takes the host back too, and undo takes the rewind back', async () => {
  const session = sessions.open({ stubs })
  const first = await session.run('a = tick()')
  await session.run('b = tick()')
  await session.revisions.rewind(first.id)
  expect((await session.variables.list(10)).items.map(({ label }) => label)).toEqual(['a'])
  await session.revisions.undo()
  expect(await session.value('b, tick()')).toBe('(2, 3)')
  await session.revisions.rewind(first.id)
  expect(await session.value('tick()')).toBe('2')
})

test('a branch goes its own way', async () => {
  const session = sessions.open()
  const first = await session.run('items = [1]')
  await session.run('items.append(2)')
  const { result } = await session.branch(first.id).run('items.append(9)\nitems')
  expect([result.value, await session.value('items')]).toEqual(['[1, 9]', '[1, 2]'])
})

test('an edit replays the rest and marks what changed', async () => {
  const session = sessions.open()
  const first = await session.run('n = 1')
  await session.run('n + 1')
  await session.run("'same'")
  await session.revisions.edit(first.id, { source: 'n = 5' })
  expect(session.view.cells.slice(1)).toMatchObject([
    { result: { value: '6' }, previous: { value: '2' } },
    { previous: null },
  ])
})

test('an edit also replays the snippets that a stopped replay left out', async () => {
  const session = sessions.open({ stubs })
  const first = await session.run('n = 1')
  await session.run('m = n + 1')
  await session.run('m')
  const stopsAtSecond = session.subscribe(({ cell }) => {
    if (cell?.phase === 'running' && cell.source === 'm = n + 1') queueMicrotask(() => session.stop())
  })
  await session.revisions.edit(first.id, { source: 'n = 2' })
  stopsAtSecond()
  expect(session.view.cells.map(({ phase }) => phase)).toEqual(['done', 'recorded', 'recorded'])
  await session.revisions.edit(first.id, { source: 'n = 3' })
  expect(session.view.cells[2].result.value).toBe('4')
})

test('stopping Run All does not make the next one skip the snippet whose turn it was', async () => {
  const session = sessions.open()
  for (const source of ['import time\nprint(1)\ntime.sleep(0.3)\nn = 1', 'n + 1'])
    session.revisions.insert('snippet', source, null)
  const stopsAtOutput = session.subscribe(({ output }) => output?.length && session.stop())
  await session.revisions.runAll()
  stopsAtOutput()
  expect(session.view.cells[0].result).toMatchObject({ status: 'stopped', output: [{ text: '1\n' }] })
  expect(session.document.cells[0].recorded).toBeNull()
  await session.revisions.runAll()
  expect(session.view.cells[1].result.value).toBe('2')
})

test('after a delete, a stateless snippet has the random numbers that Run All gives it', async () => {
  const session = sessions.open({ profile: 'python_repl' })
  const first = await session.run('1')
  await session.run('import random\nrandom.random()')
  await session.revisions.remove(first.id)
  const { value } = session.view.cells[0].result
  await session.revisions.runAll()
  expect(session.view.cells[0].result.value).toBe(value)
})

test('a snippet that is rolled back says that its calls to real tools are not', async () => {
  const session = sessions.open({ toolbox: countingTool().toolbox, limits: { max_suspensions: 3 } })
  const { notices } = await session.result('for n in range(9):\n    await real(n=n)')
  expect(notices).toContain('What its calls to real tools did is not undone.')
})

/** Pauses at `ask`, and answers each call with what its arguments say. */
function answerPauses(session, answer = (call) => `${call.arguments.at(-1)} + 40`) {
  session.setPausePoints(['ask'])
  return session.subscribe(({ state }) => {
    if (state?.paused) queueMicrotask(() => session.decide({ kind: 'answer', expression: answer(state.paused.call) }))
  })
}

describe.for(['repl', 'code-mode'])('under %s', (profile) => {
  const call = (name, args = '') =>
    profile === 'repl'
      ? `${name}(${args && `n=${args}`})`
      : `(await call_tool('${name}', {${args && `'n': ${args}`}}))['output']`
  const real = (n) => (profile === 'repl' ? `await ${call('real', n)}` : call('real', n))

  test('an answer at a pause outlives the pause, and an edit above', async () => {
    const session = sessions.open({ stubs, profile })
    const first = await session.run('1')
    answerPauses(session, () => '40')
    await session.run(call('ask', '1'))
    session.setPausePoints([])
    await session.revisions.edit(first.id, { source: '1 # a comment' })
    expect(session.view.cells[1].result).toMatchObject({ value: '40', calls: [{ answeredBy: 'user' }] })
  })

  test("a real tool's reply comes along through an undo, a branch and a restart", async () => {
    const { toolbox, calls } = countingTool()
    const session = sessions.open({ toolbox, profile })
    const first = await session.run('1')
    const second = await session.run(real('1'))
    await session.revisions.edit(second.id, { source: real('2') })
    await session.revisions.undo()
    const branch = session.branch(second.id)
    await branch.revisions.restart()
    for (const each of [session, branch]) {
      await each.revisions.edit(first.id, { source: '2' })
      expect(each.view.cells[1].result).toMatchObject({ value: '10', calls: [{ answeredBy: 'tool' }] })
    }
    expect(calls).toEqual([1, 2])
  })

  test('deleting a snippet that called a stub replays the later ones', async () => {
    const session = sessions.open({ stubs, profile })
    const first = await session.run(call('tick'))
    await session.run(call('tick'))
    await session.revisions.remove(first.id)
    expect(session.view.cells).toMatchObject([{ result: { value: '1' }, previous: { value: '2' } }])
  })
})

test('a replay fakes a call that is new, says so, and never makes it', async () => {
  const { toolbox, calls } = countingTool()
  const session = sessions.open({ toolbox })
  const first = await session.run('n = 1')
  await session.run('await real(n=n)')
  await session.revisions.edit(first.id, { source: 'n = 2' })
  expect(session.view.cells[1].result).toMatchObject({
    calls: [{ answeredBy: 'generated' }],
    notices: [expect.stringContaining('never calls a real tool')],
  })
  await session.revisions.edit(first.id, { source: 'n = 1' })
  expect([session.view.cells[1].result.value, calls]).toEqual(['10', [1]])
})

test('gathered real tools finish in the same order in a replay', async () => {
  const session = sessions.open({ toolbox: countingTool((n) => (n === 1 ? 300 : 0)).toolbox })
  const first = await session.run('import asyncio\norder = []')
  await session.run(
    'async def one(n: int):\n    order.append(await real(n=n))\nawait asyncio.gather(one(1), one(2))\norder',
  )
  await session.revisions.edit(first.id, { source: 'import asyncio\norder = [] # again' })
  expect(session.view.cells[1]).toMatchObject({ result: { value: '[20, 10]' }, previous: null })
})

test('an edit above a running snippet runs it again, and does not mark it stopped or call its tool twice', async () => {
  const { toolbox, calls } = countingTool()
  const session = sessions.open({ toolbox })
  const first = await session.run('spins = bool(1)')
  void session.run('print(await real(n=1))\nwhile spins: pass\nawait real(n=2)')
  await expect.poll(() => calls).toEqual([1])
  await new Promise((resolve) => session.subscribe(({ output }) => output?.length && resolve()))
  await session.revisions.edit(first.id, { source: 'spins = bool(0)' })
  expect([session.view.cells[1].result.value, calls]).toEqual(['20', [1, 2]])
})

const PROGRAMS = {
  repl: [
    'log.append(tick())',
    'log.append(random.random())',
    'log = log[1:]',
    'log.append(7)\n[][0]',
    'log.append(nope)',
    'len(log)',
    'log.append(ask(3))',
    'log.append(await real(n=4))',
    "log.append(tick())\nbig = 'x' * 10**10",
    'class A:\n    def __repr__(self):\n        log.append(0)\n        return "a"\nA()',
  ],
  'code-mode': [
    "await call_tool('tick', {})",
    "await call_tool('tick', {})\n[][0]",
    "await call_tool('tick', {})\n'x' * 10**10",
    "await call_tool('ask', {'n': 3})",
    "await call_tool('real', {'n': 4}), await call_tool('tick', {})",
    "await call_tool('nope', {})",
  ],
  python_repl: ['n = 1\nn', 'n', "'x' * 10**10", '[][0]'],
}
const ACTIONS = [
  'run',
  'run',
  'run',
  'run',
  'stop',
  'rewind',
  'edit',
  'remove',
  'undo',
  'kill',
  'branch',
  'limits',
  'rest',
  'preview',
]

test.for(Object.entries(PROGRAMS))(
  'under %s, any sequence of commands ends in the state that Run All gives',
  async ([profile, programs]) => {
    const action = fc.record({ kind: fc.constantFrom(...ACTIONS), source: fc.constantFrom(...programs), at: fc.nat() })
    const opening = profile === 'repl' ? 'import random\nlog: list[float] = []' : '0'
    const state = profile === 'repl' ? '[log, tick(), random.random()]' : programs[0]
    await fc.assert(
      fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 16 }), async (actions) => {
        let session = sessions.open({ stubs, profile, seed: 7, toolbox: countingTool().toolbox })
        const opened = [session]
        answerPauses(session)
        await session.run(opening)
        for (const { kind, source, at } of actions) {
          const { cells, settings } = session.view
          const target = cells.slice(1)[at % (cells.length - 1)]
          if (kind === 'run') await session.run(source)
          else if (kind === 'undo') await session.revisions.undo()
          else if (kind === 'kill') await sessions.killWorkers()
          else if (kind === 'preview') await session.drafts.assess({ source, editing: null }, true)
          else if (kind === 'rest') await session.analyser.pipeline.rest(session.transcript.recordBefore(), () => false)
          else if (kind === 'limits') session.setSettings({ ...settings, limits: { max_memory: 2 ** (26 + (at % 4)) } })
          else if (kind === 'stop') await stopAfterOutput(session, `${programs[0]}\nprint(1)\nwhile True: pass`)
          else if (target && kind === 'branch') {
            session = session.branch(target.id)
            opened.push(session)
            answerPauses(session)
          } else if (target) await session.revisions[kind](target.id, { source })
        }
        await session.run(state)
        const results = () =>
          session.view.cells.map(({ recorded }) => ({ ...recorded, error: recorded.error?.split(':')[0] }))
        const before = results()
        await session.revisions.runAll()
        expect(before).toEqual(results())
        await Promise.all(opened.map((each) => each.dispose()))
      }),
      { seed: 5, endOnFailure: true, numRuns: profile === 'python_repl' ? 5 : 20 },
    )
  },
)

async function stopAfterOutput(session, source) {
  const unsubscribe = session.subscribe(({ output }) => output?.length && session.stop())
  await session.run(source)
  unsubscribe()
}

test('a moved or inserted snippet replays those whose context changes, and no real tool is called again', async () => {
  const tool = countingTool()
  const session = sessions.open({ toolbox: tool.toolbox })
  const first = await session.run('x = await real(n=1)')
  await session.run('x = 2')
  await session.run('x')
  const last = () => session.view.cells.at(-1).result.value
  await session.revisions.move(first.id, 1)
  expect(last()).toBe('10')
  await session.revisions.edit(session.revisions.insert('snippet', '', first.id), { source: 'x += 1' })
  expect([last(), tool.calls]).toEqual(['11', [1]])
})

test('Undo lasts across notes and runs, and keeps them', async () => {
  const session = sessions.open({ typeCheck: 'off' })
  const sources = () => session.view.cells.map(({ source }) => source)
  const [first, second] = [await session.run('x = 1'), await session.run('x = 2')]
  await session.run('y = 3')
  await session.revisions.remove(second.id)
  await session.revisions.rewind(first.id)
  const note = session.revisions.insert('note', '', null)
  await session.revisions.edit(note, { source: 'A note' })
  expect(await session.value('x')).toBe('1')
  await session.revisions.undo()
  expect(sources()).toEqual(['x = 1', 'y = 3', 'A note', 'x'])
  await session.revisions.undo()
  expect(sources()).toEqual(['x = 1', 'x = 2', 'y = 3', 'A note', 'x'])
  expect([session.view.cells[4].result.value, session.view.undoable]).toEqual(['2', null])
})
