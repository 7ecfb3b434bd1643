import { FIRST_LOGGED_CALLS, LAST_LOGGED_CALLS } from '@shared/bounds'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { readCase, stubsOf, useSessions } from '../testing/sessions'
import { Catalog } from './declarations/catalog'

const sessions = useSessions()
const findingsIn = (...stubs) => sessions.services.stubChecker.check(Catalog.of(stubsOf(...stubs)))
const desk = (name) => readCase(`support-desk/${name}`)

test.for(['triage.py', 'refunds.py', 'call_tool.py'])('the support desk runs %s', async (name) => {
  const modules = { tools: desk('tools.pyi'), 'tools.mail': desk('tools.mail.pyi') }
  const { status, error, findings } = await sessions.open({ stubs: desk('stubs.pyi'), modules }).result(desk(name))
  expect({ status, error, findings: findings.filter(({ severity }) => severity === 'error') }).toEqual({
    status: 'ok',
    error: null,
    findings: [],
  })
})

test('a generated value of any type meets its contract and crosses into Monty', async () => {
  const declarations = `from typing import Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar
from dataclasses import dataclass
from datetime import date, datetime, timedelta
T = TypeVar('T')
class Tree(TypedDict):
    label: str
    children: list['Tree']
    parent: NotRequired['Tree | None']
class Page(TypedDict, Generic[T]):
    items: list[T]
class Point(NamedTuple):
    x: int
@dataclass
class User:
    email: str
    friend: 'User | None' = None
`
  const hashable = fc.constantFrom('int', 'str', 'bytes', 'bool', 'float', 'date', "Literal['a', 2]", 'Point')
  const { type } = fc.letrec((tie) => ({
    type: fc.oneof(
      { maxDepth: 3 },
      hashable,
      fc.constantFrom('None', 'datetime', 'timedelta', 'Tree', 'User'),
      fc
        .tuple(fc.constantFrom('list[_]', 'Page[_]', 'tuple[_, ...]', 'tuple[int, _]', '_ | str'), tie('type'))
        .map(([outer, inner]) => outer.replace('_', inner)),
      fc.tuple(hashable, tie('type')).map(([key, value]) => `dict[${key}, ${value}]`),
      hashable.map((item) => `set[${item}]`),
    ),
  }))
  const types = fc.sample(type, { seed: 4, numRuns: 150 })
  const functions = types.map(
    (each, at) => `def make${at}(n: int) -> ${each}: ...\ndef take${at}(value: ${each}) -> None: ...`,
  )
  const session = sessions.open({ stubs: declarations + functions.join('\n'), typeCheck: 'off' })
  for (const [at, each] of types.entries()) {
    expect(await session.result(`take${at}(make${at}(${at}))`), each).toMatchObject({ status: 'ok', findings: [] })
  }
})

test('generated values are plausible, and the same for the same arguments', async () => {
  const session = sessions.open({
    stubs: 'from typing import TypedDict\nclass User(TypedDict):\n    email: str\ndef user(id: int) -> User: ...',
  })
  expect(
    await session.value("['@' in user(1)['email'], user(1) == user(1), len({user(n)['email'] for n in range(9)}) > 1]"),
  ).toBe('[True, True, True]')
})

test('a lie gets a finding with its path, also inside eval, and the run goes on', async () => {
  const stubs =
    "from typing import TypedDict\nfrom datetime import datetime\nclass Row(TypedDict):\n    since: str\ndef rows() -> list[Row]:\n    return [{'since': 'x'}, {'since': datetime(2020, 1, 1)}]"
  expect(await sessions.open({ stubs }).result("len(eval('rows()'))")).toMatchObject({
    value: '2',
    findings: [
      { source: 'contract', message: expect.stringContaining("result[1]['since']: declared str, got datetime") },
    ],
  })
})

test('an edited body answers the next call, and the other state stays', async () => {
  const stubs = (step) =>
    `_seen = []\nLIMIT: int = ${step}\ndef bump() -> int:\n    _seen.append(${step})\n    return sum(_seen)`
  const session = sessions.open({ stubs: stubs(1) })
  await session.value('bound = bump\nbound(), LIMIT')
  session.host.setStubs(stubsOf(`${stubs(10)}\ndef half_typed(`))
  expect(await session.value('bound(), LIMIT')).toBe('(11, 10)')
})

test('an edit marks the earlier snippets that it would refuse', async () => {
  const session = sessions.open({ stubs: 'def f(n: int) -> int: ...' })
  await session.run('f(1)')
  session.host.setStubs(stubsOf('def f(n: str) -> int: ...'))
  await vi.waitFor(() => expect(session.view.cells[0].nowRefused).toMatch('str'), { timeout: 20_000 })
})

test('gathered calls overlap', async () => {
  const stubs = 'async def slow() -> int: ...\nasync def quick() -> int: ...'
  const session = sessions.open({ stubs, behaviours: { slow: { delay_ms: 1_000 } } })
  const source =
    "import asyncio\norder = []\nasync def note(name, f):\n    await f()\n    order.append(name)\nawait asyncio.gather(note('slow', slow), note('quick', quick))\norder"
  expect(await session.value(source)).toBe("['quick', 'slow']")
})

test("a body's exception reaches the snippet, and the log has its line", async () => {
  const result = await sessions
    .open({ stubs: "def f() -> int:\n    print('hi')\n    raise KeyError('k')" })
    .result('f()')
  expect(result).toMatchObject({
    error: { type: 'KeyError' },
    output: [],
    calls: [{ answeredBy: 'body', stub: { line: 3 }, output: 'hi\n' }],
  })
})

test.for(['while True: pass', "while True: print('x' * 999)", "x = 'x' * 10**10"])(
  'a body that does `%s` fails only its call',
  async (body) => {
    const session = sessions.open({ stubs: `def f() -> None:\n    ${body}\ndef g() -> int:\n    return 1` })
    await session.value('kept = 1')
    expect((await session.result('f()')).error.message).toMatch(/limit/)
    expect(await session.value('kept + g()')).toBe('2')
  },
)

test('many calls keep the log bounded', async () => {
  const { calls, callCount } = await sessions.open({ stubs: 'def f() -> int: ...' }).result('for _ in range(5000): f()')
  expect([calls.length, callCount]).toEqual([FIRST_LOGGED_CALLS + LAST_LOGGED_CALLS, 5000])
})

test("the snippet that passes a default host's limit says so", async () => {
  const session = sessions.open({ stubs: 'def f() -> int: ...' })
  const notices = []
  for (const count of [1_000, 1, 1]) notices.push((await session.result(`[f() for _ in range(${count})]`)).notices)
  expect(notices).toEqual([[], [expect.stringContaining('max_suspensions')], []])
})

test('max_suspensions is enforced, and OS calls are logged and refused', async () => {
  const session = sessions.open({ stubs: 'def f() -> int: ...', limits: { max_suspensions: 5 }, typeCheck: 'off' })
  expect(await session.result("open('/etc/hosts')")).toMatchObject({
    error: { type: 'PermissionError' },
    calls: [{ answeredBy: 'none' }],
  })
  expect((await session.result('for _ in range(9): f()')).error.message).toMatch(/suspension/)
})

test.for([
  ['def len(x: str) -> int: ...', /builtin/],
  ['class Oops(Exception): ...', /catch/],
  ['from uuid import UUID\ndef f() -> UUID: ...', /cross/],
  ['from typing import Any\ndef f() -> Any: ...', /Any/],
  ['from enum import StrEnum\nclass State(StrEnum):\n    NEW = "new"', /bare value/],
  ['def f() -> Nope: ...', /Nope/],
])('a trap gets a finding: %s', async ([stubs, message]) => {
  expect((await findingsIn(stubs)).map((found) => found.message).join()).toMatch(message)
})

test.for(['json', 'not-id'])('a host module cannot be called %s', async (module) => {
  expect(await findingsIn('', { [module]: 'def f() -> int: ...' })).toMatchObject([{ module, severity: 'error' }])
})

test('mangled stubs give findings, and never break the session', async () => {
  const text = desk('stubs.pyi')
  const session = sessions.open({ typeCheck: 'off' })
  for (const [at, cut, junk] of fc.sample(
    fc.tuple(fc.nat(text.length), fc.nat(40), fc.constantFrom('', '(', '"""', '\n\t', '\0', ']', 'class ')),
    { seed: 9, numRuns: 60 },
  )) {
    const mangled = text.slice(0, at) + junk + text.slice(at + cut)
    expect(await findingsIn(mangled)).toBeInstanceOf(Array)
    session.host.setStubs(stubsOf(mangled))
    expect(await session.value('1 + 1')).toBe('2')
  }
})
