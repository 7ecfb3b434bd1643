// Host calls in the session file, and answering from them.
import { describe, expect, test } from 'vitest'
import { readSession } from '../../files/read-session'
import { writeSession } from '../../files/write-session'
import { dict } from '../../monty/values'
import { countingTool, useSessions } from '../../testing/sessions'
import { Toolbox } from '../tools/toolbox'

const sessions = useSessions()
const textOf = (session) => writeSession(session.document)

async function recorded(stubs, ...snippets) {
  const header = '# /// monty-playground\n# format = 2\n# answers = "recorded"\n# ///'
  const session = sessions.start(
    readSession([header, `# %% [stubs]\n${stubs}`, ...snippets.map((each) => `# %%\n${each}`)].join('\n')),
  )
  await session.revisions.runAll()
  return session
}

test('an answer keeps its exact type through the file', async () => {
  const values = `[1, 1.0, -0.0, True, None, 10**30, float('inf'), float('nan'), 'a\\n\\'"#) => \\x00\\u2028😀', b'\\xff', (1,), (), set(), frozenset({1}), {(1, 2): {3}},
    Decimal('1.10'), Path('/a'), dt.date(2025, 3, 1), dt.datetime(2025, 3, 1, 9, 0, 0, 5, dt.timezone(dt.timedelta(hours=-2), 'X')), dt.time(1, 2),
    dt.timedelta(days=-1, seconds=5), dt.timezone.utc, 1+2j, ..., ValueError('v'), Pair(1, [2]), Order(7, [Order(8, [])])]`
  const declarations = `import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
class Pair(NamedTuple):
    a: int
    b: list
@dataclass
class Order:
    id: int
    parts: list
    def double(self) -> int:
        return self.id * 2
def every() -> Any:`
  const session = sessions.open({ stubs: `${declarations}\n    return ${values}` })
  const source = 'found = every()\n[(type(each).__name__, each) for each in found], found[-1].parts[0].id, found[-2].b'
  const { value } = await session.result(source)
  session.host.setStubs([{ module: null, source: `${declarations}\n    raise KeyError()\n` }])
  session.setSettings({ ...session.view.settings, answers: 'recorded' })
  const reopened = await sessions.reopen(session)
  expect(reopened.view.cells[0].result).toMatchObject({ value, calls: [{ answeredBy: 'recording' }] })
  expect(textOf(reopened)).toBe(textOf(session))
  expect(await reopened.value('found[-1].double()')).toBe('14')
})

test('lines answer by name and arguments, in order, and a call with none goes to the stub and is marked', async () => {
  const session = await recorded(
    'def get(id: int, deep: dict | None = None) -> int:\n    return -1',
    `def safely(id):
    try:
        return get(id)
    except KeyError as error:
        return str(error)
[get(2), get(id=1), get(1), get(1), safely(3), get(4, {'b': 2, 'a': 1})]
#-> get(1) => 10
#-> get(id=1) => 11
#-> get(2) => 20
#-> get(3) !> KeyError('gone')
#-> get(deep={"a": 1, "b": 2}, id=4) => 40`,
  )
  const { result } = session.view.cells[0]
  expect(result.value).toBe(`[20, 10, 11, -1, "'gone'", 40]`)
  expect(result.calls.map(({ answeredBy, isUnrecorded }) => isUnrecorded ?? answeredBy)).toEqual([
    'recording',
    'recording',
    'recording',
    true,
    'recording',
    'recording',
  ])
  expect(result.notices).toEqual(['The recording has no answer for 1 call, so the stubs answered: get.'])
  expect((await sessions.reopen(session)).view.cells[0].result.calls[3]).toMatchObject({
    answeredBy: 'body',
    isUnrecorded: true,
  })
})

test('an edit that fails, or calls less, loses no recorded answer, even through a save', async () => {
  const session = await recorded('def get(id: int) -> int: ...', 'get(1) + get(1)\n#-> get(1) => 10\n#-> get(1) => 11')
  const [{ id }] = session.view.cells
  for (const source of ['nope(', '1 / 0', 'get(1)']) await session.revisions.edit(id, { source })
  expect(textOf(session)).toContain('#-> get(1) => 10\n#-? get(1) => 11\n')
  const reopened = await sessions.reopen(session)
  await reopened.revisions.edit(reopened.view.cells[0].id, { source: 'get(1) * get(1)' })
  expect(reopened.view.cells[0].result.value).toBe('110')
  expect(await reopened.value('get(1)')).toBe('10')
  expect((await reopened.assess('1 / (get(1) - 10)')).findings.at(-1).code).toBe('ZeroDivisionError')
})

test('a recorded answer is held to the contract', async () => {
  const session = await recorded('def get() -> int: ...', "get()\n#-> get() => 'text'")
  expect(session.view.cells[0].result.findings).toMatchObject([{ source: 'contract', code: 'result-type' }])
})

describe.for(['repl', 'code-mode'])('under %s', (profile) => {
  test('a session that used real tools runs again without them', async () => {
    const tool = {
      name: 'get-order',
      description: 'One order.',
      inputSchema: { type: 'object', properties: { 'order-id': { type: 'integer' } }, required: ['order-id'] },
      outputSchema: { type: 'object', properties: { total: { type: 'number' } }, required: ['total'] },
      isReadOnly: true,
      call: async ({ kwargs: [[, orderId]] }) =>
        orderId ? { output: dict([['total', Number(orderId) + 0.5]]) } : { output: null, error: 'no such order' },
    }
    const toolbox = new Toolbox(
      [{ kind: 'server', name: 'shop', detail: '', tools: [tool, { ...tool, name: 'unused' }], listeners: new Set() }],
      false,
      async () => null,
    )
    const session = sessions.open({ profile, toolbox })
    const call = (id) =>
      profile === 'repl' ? `await get_order(order_id=${id})` : `await call_tool('get-order', {'order-id': ${id}})`
    for (const id of [7, 0]) await session.run(call(id))
    expect(session.hasUsedTools).toBe(true)
    expect(textOf(session)).not.toContain('unused')
    const reopened = await sessions.reopen(session)
    expect(reopened.view.cells).toMatchObject([
      { previous: null, result: { value: expect.stringContaining('7.5'), calls: [{ answeredBy: 'recording' }] } },
      { previous: null, result: { error: { message: 'get-order: no such order' } } },
    ])
  })
})

test('what stood in for a real tool in a replay is not saved as its answer', async () => {
  const session = sessions.open({ toolbox: countingTool().toolbox })
  const first = await session.run('n = 1')
  await session.run('await real(n=1), await real(n=n + 1)')
  await session.revisions.edit(first.id, { source: 'n = 5' })
  const { calls } = (await sessions.reopen(session)).view.cells[1].result
  expect(calls.map(({ answeredBy }) => answeredBy)).toEqual(['recording', 'generated'])
})

test('an answer given at a pause is saved', async () => {
  const session = sessions.open({ stubs: 'def ask() -> int: ...' })
  session.setPausePoints(['ask'])
  session.subscribe(
    ({ state }) => state?.paused && queueMicrotask(() => session.decide({ kind: 'answer', expression: '6 * 7' })),
  )
  await session.run('ask()')
  expect((await sessions.reopen(session)).view.cells[0].result).toMatchObject({
    value: '42',
    calls: [{ answeredBy: 'user' }],
  })
})

test('past the limits calls are summed and answers left out, and a change in them still shows', async () => {
  const stubs = "def f(x: object) -> str:\n    return 'a' * (6_000_000 if x == 'big' else 1)"
  const session = sessions.open({ stubs })
  await session.run("len(f('big')), f('b' * 200_000)")
  await session.run('for n in range(5_002):\n    f(n)')
  const text = textOf(session)
  expect(text).toMatch(/#-> f\('big'\) {2}# the answer is too large to record\n#-> f\(long_arguments='\w+'\) => 'a'\n/)
  expect(text).toMatch(/#-> f\(4999\) => 'a'\n#-> \.\.\.\(more_calls=2, checksum='\w+'\)\n$/)
  const changed = sessions.start(readSession(text.replace('f(n)', 'f(min(n, 5_000))')))
  await changed.revisions.runAll()
  expect(changed.view.cells.map(({ previous }) => previous !== null)).toEqual([false, true])
})

test('a rewind and a delete keep the recorded answers, and a verdict that rests on them is certain', async () => {
  const session = sessions.start(
    readSession(`# /// monty-playground
# answers = "recorded"
# ///
# %% [stubs]
def rate(name: str) -> dict[str, float]: ...
# %%
1
#=> 1
# %%
rate('a')['USD']
#-> rate('a') => {'USD': 1.0}
#=> 1.0
# %%
rate('b')
#-> rate('b') => {}
#=> {}
`),
  )
  await session.revisions.runAll()
  await session.revisions.remove(session.view.cells[2].id)
  await session.revisions.rewind(session.view.cells[0].id)
  expect((await session.assess("rate('a')['EUR']")).verdict).toBe('fails')
  expect((await session.assess("rate('new')['EUR']")).verdict).toBe('unknown')
  expect(await (await sessions.reopen(session)).value("rate('a'), rate('b')")).toBe("({'USD': 1.0}, {})")
})

test('going Live with no real tool marks what is made up, and keeps the real answers', async () => {
  const { toolbox } = countingTool()
  const first = sessions.open({ toolbox })
  await first.run('await real(n=4)')
  const session = sessions.start(readSession(writeSession(first.document)))
  const runAllWith = async (answers) => {
    session.setSettings({ ...session.view.settings, answers })
    await session.revisions.runAll()
    return session.view.cells[0].result
  }
  expect((await runAllWith('live')).calls).toMatchObject([{ answeredBy: 'generated', isMadeUp: true }])
  await session.revisions.edit(session.view.cells[0].id, { source: 'await real(n=4) + 0' })
  expect(writeSession(session.document)).toMatch(/the stub answered\n#-\? real\(n=4\) => 40\n/)
  expect((await runAllWith('recorded')).value).toBe('40')
})

test.for([
  ["d = {}\ndef add(x): d['c'] = x", 'add(c)', "d['c'] + 1"],
  ['rows = []\nalias = rows', 'rows.append(c)', 'alias[0] + 1'],
  ['pass', 'pass', "eval('c') + 1"],
])('a made-up answer is followed through %j', async ([before, after, draft]) => {
  const session = sessions.open({ toolbox: countingTool().toolbox })
  const first = await session.run('n = 1')
  for (const source of [`other = [1]\n${before}`, 'c = await real(n=n)', after]) await session.run(source)
  await session.revisions.edit(first.id, { source: 'n = 2' })
  expect((await session.assess(draft)).reason).toContain('made-up answer from real')
  expect((await session.assess('other[0]')).reason).toBe(null)
})

test('a session whose real answers have all been edited away is saved with its tools, and replays', async () => {
  const session = sessions.open({ toolbox: countingTool().toolbox })
  const first = await session.run('n = 1')
  await session.run('await real(n=n)')
  await session.revisions.edit(first.id, { source: 'n = 2' })
  const reopened = await sessions.reopen(session)
  expect(reopened.view.settings.answers).toBe('recorded')
  expect(reopened.view.cells[1].result.value).toBe(session.view.cells[1].result.value)
})

test('a real tool is never sent the stand-in for a secret', async () => {
  const session = sessions.open({ toolbox: countingTool().toolbox })
  const { error, calls } = await session.result('await real(n=999000990123456789)')
  expect([error.message, calls[0].isDenied]).toEqual([expect.stringContaining('stand-in for a masked secret'), true])
})

test('a verdict and its previews say so when an earlier snippet got a made-up answer', async () => {
  const session = sessions.open({ toolbox: countingTool().toolbox })
  const first = await session.run('n = 1')
  await session.run('x = await real(n=n)')
  expect(await session.assess('x + 1')).toMatchObject({ reason: null, previews: [{ text: '11' }] })
  await session.revisions.edit(first.id, { source: 'n = 2' })
  expect(await session.assess('x + 1\nmore = 2')).toMatchObject({
    reason: expect.stringContaining('made-up answer from real'),
    previews: [{ text: expect.stringMatching(/^\(made up\)/) }, { text: 'more = 2' }],
  })
})
