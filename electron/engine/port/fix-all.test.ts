// What Fix all reports, what it leaves, and how it treats a session's earlier snippets.
import { streamText } from '@shared/results'
import { expect, test } from 'vitest'
import { compareDraft } from '../testing/programs'
import { readCase, useSessions } from '../testing/sessions'
import { fixDraft } from './porting'

const sessions = useSessions()
const DIFFERENCES = JSON.parse(readCase('differences.json'))

async function fixed(source, options) {
  const session = sessions.open(options)
  return fixDraft(session, { source, editing: null }).finally(() => session.dispose())
}

test.for(DIFFERENCES.filter(({ kind }) => kind === 'rewrite'))(
  'a rewrite keeps the meaning: $id',
  async ({ code, cpython }) => {
    const { source } = await fixed(code)
    expect(streamText((await sessions.open().result(source)).output), source).toBe(cpython)
  },
)

test.for(DIFFERENCES.filter(({ kind }) => kind !== 'rewrite'))(
  '$id gets a finding, and Fix all fixes it or leaves that',
  async ({ code, cpython }) => {
    const { findings } = await sessions.open({ typeCheck: 'off' }).assess(code, 5_000)
    expect(findings.filter(({ source }) => source === 'probe')).not.toEqual([])
    const { source, left } = await fixed(code)
    const printed = streamText((await sessions.open({ seed: 1 }).result(source)).output)
    expect(left.length === 0, source).toBe(printed === cpython)
  },
)

test('a certain gap is not blamed on chance', async () => {
  const { code } = DIFFERENCES.find(({ id }) => id === 'gap-blamed-on-chance')
  expect((await sessions.open().assess(code, 5_000)).verdict).toBe('fails')
})

test("every construct that Monty's parser refuses is marked at once", async () => {
  const code =
    'def g():\n    yield 1\nd = {1: 1}\ndel d[1]\nclass A:\n    @property\n    def x(self):\n        return 1'
  const { findings } = await sessions.open().assess(code, 5_000)
  expect(findings.map(({ line, severity }) => `${severity} ${line}`).sort()).toEqual(['error 2', 'error 4', 'error 6'])
})

test('only the helpers that are used are put in, and not again in a later snippet', async () => {
  const session = sessions.open()
  const draft = { source: 'import heapq\nh = [3]\nheapq.heappush(h, 1)\nh', editing: null }
  const first = await fixDraft(session, draft)
  expect(first.source.match(/(?<=^def )\w+/gm)).toEqual(['_rise', 'heappush'])
  await session.run(first.source)
  const second = await fixDraft(session, draft)
  expect(second.source).not.toContain('def heappush')
  expect(await session.value(second.source)).toBe('[1, 3]')
})

test.for([
  ['import numpy\nnumpy.zeros(1)', /numpy/],
  ['def never():\n    return nope', /nope/],
  ["def never():\n    return add('1')", /Expected `int`/],
  ['x = (', /./],
])('what no rewrite fixes is left, and not silenced: %j', async ([source, message]) => {
  const port = await fixed(source, { stubs: 'def add(n: int) -> int: ...' })
  expect(port).toMatchObject({ source, changes: [] })
  expect(port.left[0].message).toMatch(message)
})

test('a module that only an unused function imports no longer refuses the snippet, and is still left', async () => {
  const { source, left } = await fixed("def never():\n    import sqlite3\n    return sqlite3\n'ran'")
  expect(left).toMatchObject([{ severity: 'warning', line: 2, message: expect.stringContaining('sqlite3') }])
  expect(await sessions.open().value(source)).toBe("'ran'")
})

test("a snippet's own inputs stay at its top", async () => {
  const { source } = await fixed("#<- word = 'a-b'\nprint(word.translate(str.maketrans('-', ' ')))")
  expect(streamText((await sessions.open().result(source)).output)).toBe('a b\n')
})

test.for([
  [
    'an endless generator',
    'def naturals():\n    n = 0\n    while True:\n        yield n\n        n += 1\nnext(naturals())',
  ],
  [
    'a generator over what its caller changes',
    'work = [1]\ndef drain():\n    while work:\n        yield work.pop()\nfor x in drain():\n    print(x, x < 3 and work.append(x + 1))',
  ],
  [
    'a generator whose exception is caught midway',
    "def parse(rows):\n    for r in rows:\n        yield int(r)\ntry:\n    for n in parse(['1', 'x']):\n        print(n)\nexcept ValueError:\n    pass",
  ],
  [
    'a long generator of which one item is taken',
    'def up():\n    n = 0\n    while n < 10**9:\n        n += 1\n        yield n\ng = up()\nnext(g)',
  ],
  [
    'a generator that may raise after its caller has stopped',
    "def parse(rows):\n    for r in rows:\n        yield int(r)\nfor n in parse(['1', 'x']):\n    break",
  ],
  [
    'a property whose name another object has too',
    "from pathlib import Path\nclass T:\n    @property\n    def name(self):\n        return 'a'\np = Path('/a')\nT().name, p.name",
  ],
  ['an item of a deque', 'from collections import deque\nq = deque([1])\ndel q[0]\nq'],
  ['a bound method as a value', 'out = [1]\nadd = out.append\nadd(2)\nout'],
  ['a function in re.sub', "import re\nre.sub('a', lambda m: 'b', 'a')"],
  ['an any that does not stop early', "any(x == '' or x[5] for x in ['', 'a'])"],
  [
    'an exception class with behaviour',
    'class Bad(Exception):\n    def __init__(self, code):\n        self.code = code\nBad(1).code',
  ],
])('the simplest rewrite would change the meaning of %s, and the one that is made does not', async ([, original]) => {
  const session = sessions.open()
  const { source, left } = await fixDraft(session, { source: original, editing: null })
  const { monty, cpython: theirs } = await compareDraft(session, source, original)
  expect([monty, monty.error, left], source).toEqual([theirs, null, []])
})

test.for([
  [
    'class T:\n    def __init__(self):\n        self._c = 0\n    @property\n    def c(self):\n        return self._c\n    @c.setter\n    def c(self, v):\n        self._c = max(v, 0)\nt = T()',
    "t.c = -5\nprint(t.c, 'yes' if t.c else 'no')",
    '0 no\n',
  ],
  [
    "class E(ValueError):\n    pass\ndef f():\n    raise E('x')",
    'for kind in [E, ValueError]:\n    try:\n        f()\n    except kind as e:\n        print(type(e).__name__)',
    'E\nE\n',
  ],
  ['class A:\n    def __len__(self):\n        return 0\na = A()', 'print(len(a), not a)', '0 True\n'],
  ['from enum import Enum\nclass C(Enum):\n    A = 1', "print(list(C), C['A'])", '[<C.A: 1>] C.A\n'],
  [
    'class J:\n    def __lt__(self, other):\n        return False',
    'import heapq\nh = [J()]\nheapq.heappush(h, J())\nprint(len(h))',
    '2\n',
  ],
])(
  "a later snippet gets the rewrites that an earlier one's class calls for: %j",
  async ([first, original, printed]) => {
    const session = sessions.open()
    await session.value((await fixDraft(session, { source: first, editing: null })).source)
    const { source, changes } = await fixDraft(session, { source: original, editing: null })
    const { status, cpython: theirs } = await compareDraft(session, source, original)
    expect([status, streamText(theirs.output), changes.length > 0], source).toEqual(['same', printed, true])
    expect(streamText((await session.result(source)).output), source).toBe(printed)
  },
)

test('a method that is used as the property it was is not silenced', async () => {
  const session = sessions.open()
  await session.value('class T:\n    def c(self):\n        return 0\nt = T()')
  for (const source of ['t.c = -5', "print('yes' if t.c else 'no')"])
    expect(await fixDraft(session, { source, editing: null })).toMatchObject({ source, left: [{ source: 'checker' }] })
})

test('a property that a format string reads is left, with the line that does it', async () => {
  const { left } = await fixed(
    "class A:\n    @property\n    def v(self):\n        return 1\nprint('{0.v}'.format(A()))",
  )
  expect(left[0].help).toMatch(/^Line 5 reads `v` by its name/)
})

const SEVERAL = `import heapq
def evens(n):
    for i in range(n):
        if i % 2 == 0:
            yield i
def never(table):
    del table['key']
ages = {'a': 1}
del ages['a']
print(heapq.nsmallest(2, list(evens(9))), ages)`

test('each rewrite says which rule made it, and which lines of the original it touched', async () => {
  const { rewrites } = await fixed(SEVERAL)
  expect(rewrites).toMatchObject([
    { id: 'stand-in@draft:1:1', rule: 'stand-in', lines: [1, 10] },
    { id: 'del@draft:7:5', rule: 'del', lines: [7] },
    { id: 'del@draft:9:1', rule: 'del', lines: [9] },
    { id: 'generator@draft:5:13', rule: 'generator', lines: [3, 5] },
  ])
})

test('a rewrite that is left out is not made, and the others keep their ids', async () => {
  const all = (await fixed(SEVERAL)).rewrites
  for (const { id, lines } of all.filter(({ id }) => id.includes('@draft'))) {
    const leaveOut = new Set([id])
    const port = await fixDraft(sessions.open(), { source: SEVERAL, editing: null }, { leaveOut })
    const ids = (rewrites) => rewrites.flatMap((each) => (each.id.includes('@draft') ? each.id : []))
    expect(ids(port.rewrites)).toEqual(ids(all).filter((each) => each !== id))
    expect(port.source).toContain(SEVERAL.split('\n')[lines.at(-1) - 1])
    expect(port.verdict).toBe('fails')
  }
})

test('a rewrite that may change the meaning is offered by itself, and is no part of Fix all', async () => {
  const source = 'for n in {3, 1, 2}:\n    print(n)'
  const { findings } = await sessions.open().assess(source, 5_000)
  expect(findings).toMatchObject([{ fix: { title: 'Sort it', caveat: expect.stringContaining('not all numbers') } }])
  const port = await fixed(source)
  expect(port).toMatchObject({ source, rewrites: [], left: [{ help: expect.stringContaining('not all numbers') }] })
})

test('a snippet that would need an earlier one rewritten too is left with a warning', async () => {
  const session = sessions.open()
  await session.value("def describe(box):\n    return 'full' if box else 'empty'")
  const source = 'class Box:\n    def __len__(self):\n        return 0\ndescribe(Box())'
  const { left } = await fixDraft(session, { source, editing: null })
  expect(left).toMatchObject([{ code: 'earlier-snippet', differs: true }])
})
