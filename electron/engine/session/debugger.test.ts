import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { MAX_STEPS } from '@shared/bounds'
import { streamText } from '@shared/results'
import { describe, expect, test, vi } from 'vitest'
import { readSession } from '../files/read-session'
import { writeSession } from '../files/write-session'
import { countingTool, useSessions } from '../testing/sessions'

const { open, start } = useSessions()

const PROGRAMS = {
  'loops and branches': `total = 0
for n in range(6):
    if n == 1:
        continue
    elif n == 4:
        break
    else:
        total += n
while total > 2:
    total -= 2
else:
    done = True
print(total)`,
  recursion: `def factorial(n):
    """The usual."""
    if n < 2:
        return 1
    smaller = factorial(n - 1)
    return n * smaller
answer = factorial(4)
answer`,
  'changes in place, through two names': `rows = [{'id': 1, 'tags': []}, {'id': 2, 'tags': []}]
first = rows[0]
def tag(row, name):
    row['tags'].append(name)
    row['id'] *= 10
tag(first, 'a')
rows += [{'id': 3}]
rows[1]['tags'].extend('xy')
first.pop('id')
pair = (rows, 'é')
rows.reverse()
len(rows)`,
  'methods and dataclasses': `from dataclasses import dataclass
@dataclass
class Account:
    owner: str
    balance: int
    def pay(self, amount):
        self.balance -= amount
        return self.balance
mine = Account('me', 10)
left = mine.pay(3)
mine.pay(left)`,
  'stars before a call, a subscript and an operator': `rows = [[1, 2], [3]]
parts = {}
last = [*rows.pop()]
*parts['head'], tail = [5, 6, 7]
both = *rows.pop() + last, tail
both`,
  'sort keys': `def length(word):
    size = len(word)
    return -size
words = ['a', 'ccc', 'bb']
ordered = sorted(words, key=length)
words.sort()
ordered`,
  'exceptions and globals': `count = 0
def risky(n):
    global count
    count += 1
    try:
        return 10 // n
    except ZeroDivisionError:
        raise ValueError('zero')
try:
    risky(5)
    risky(0)
except KeyError:
    pass
except ValueError:
    count = -count
risky(0)`,
  collections: `from collections import defaultdict, deque
groups = defaultdict(list)
queue = deque([1, 2])
seen = set()
while queue:
    item = queue.popleft()
    groups[item % 2].append(item)
    seen.add(item)
groups`,
}

/** Functions, classes and modules are written differently, or by their address. */
const comparable = ({ variables, line, depth, function: name }) => ({
  line,
  name,
  depth,
  variables: Object.fromEntries(
    Object.entries(variables).map(([key, text]) => [key, /^<(?!class '(list|int))/.test(String(text)) ? '<>' : text]),
  ),
})

describe("the steps agree with CPython's sys.settrace", () => {
  test.each(Object.entries(PROGRAMS))('%s', async (_, source) => {
    const session = open({ typeCheck: 'off' })
    const { id } = await session.run(source)
    const { steps, notices } = await session.debugger.list(id)
    const script = join(import.meta.dirname, '../inspect/testing/trace.py')
    const traced = JSON.parse(execFileSync('python3', [script, source], { encoding: 'utf8' }))
    const ours = steps.map(comparable)
    expect(ours.length).toBeGreaterThan(5)
    expect(ours).toEqual(traced.map(comparable))
    expect(notices).toEqual([])
  })
})

async function debugging(session, target) {
  const run = await session.debugger.open(target)
  let view = session.debugger.move({ step: 0, frame: null }, { kind: 'to', step: run.opensAt })
  const walk = {
    run,
    get view() {
      return view
    },
    get place() {
      return view.stack.map(({ name, line }) => `${name}:${line}`).join(' < ')
    },
    get values() {
      return Object.fromEntries(view.variables.map(({ label, text }) => [label, text]))
    },
    go(move) {
      view = session.debugger.move(view, move)
      return walk
    },
  }
  return walk
}

const debugSource = async (source, options = {}) => {
  const session = open({ typeCheck: 'off', ...options })
  return Object.assign(await debugging(session, { cellId: (await session.run(source)).id }), { session })
}

test('it opens at the error, also in a function of an earlier snippet, and leaves the session alone', async () => {
  const session = open({ typeCheck: 'off' })
  const first = await session.run('log = []\ndef ratio(a, b):\n    log.append(b)\n    return a / b')
  await session.run('scale = 2')
  const { id } = await session.run('for n in (1, 0):\n    print(ratio(scale, n))')
  const walk = await debugging(session, { cellId: id })
  expect(walk.view.kind).toBe('error')
  expect(walk.place).toBe('ratio:4 < <module>:2')
  expect(walk.run.snippets[walk.view.stack[0].snippet].cellId).toBe(first.id)
  expect(walk.values).toEqual({ a: '2', b: '0' })
  expect(walk.run.error.frames.map(({ line }) => line)).toEqual([2, 4])
  expect(streamText(walk.run.output)).toBe('2.0\n')
  expect(walk.go({ kind: 'frame', frame: walk.view.stack[1].id }).values).toMatchObject({ log: '[1, 0]', n: '0' })
  expect(walk.go({ kind: 'to', step: 0 }).view.printedChars).toBe(0)
  expect((await session.run('log')).result.value).toBe('[1, 0]')
  expect((await session.variables.list(100)).items.map(({ label }) => label)).toEqual(['log', 'ratio', 'scale', 'n'])
  expect(session.view.notice).toBeNull()
})

test('moves go over, out, to a line and to the last change, in both directions', async () => {
  const walk = await debugSource(
    'def double(n):\n    twice = n * 2\n    return twice\ntotal = 0\nfor n in (1, 2):\n    total += double(n)\nprint(total)',
  )
  const over = (direction) => walk.go({ kind: 'over', direction }).place
  expect([over(1), over(1), over(1), over(1), over(-1)]).toEqual([4, 5, 6, 5, 6].map((line) => `<module>:${line}`))
  expect(walk.go({ kind: 'step', direction: 1 }).place).toBe('double:2 < <module>:6')
  expect(walk.go({ kind: 'out', direction: 1 }).place).toBe('<module>:5')
  expect(walk.view.variables.filter(({ isChanged }) => isChanged).map(({ label }) => label)).toEqual(['total'])
  expect(walk.go({ kind: 'line', snippet: 0, line: 7, direction: 1 }).values.total).toBe('6')
  expect(walk.go({ kind: 'change', variable: 'total' }).values).toMatchObject({ total: '2', n: '2' })
  expect(walk.place).toBe('<module>:6')
  expect(walk.go({ kind: 'change', variable: 'total' }).values).toMatchObject({ total: '0', n: '1' })
})

test('two names for one object are shown as such, and its parts open as they were', async () => {
  const walk = await debugSource('row = [0]\ngrid = [row] * 2\nother = row\nrow[0] = 7')
  walk.go({ kind: 'line', snippet: 0, line: 4, direction: 1 })
  expect(walk.view.variables.map(({ sameAs }) => sameAs)).toEqual([
    'other, grid[0] and grid[1]',
    undefined,
    'row, grid[0] and grid[1]',
  ])
  const parts = () => walk.session.debugger.children({ ...walk.view, name: 'grid' }, []).items
  expect(parts()).toMatchObject([
    { text: '[0]', sameAs: 'row, other and grid[1]' },
    { sameAs: 'row, other and grid[0]' },
  ])
  walk.go({ kind: 'step', direction: 1 })
  expect(parts()[1]).toMatchObject({ text: '[7]', isChanged: true })
})

test('a variable that is a part of another value says which', async () => {
  const walk = await debugSource(`DEFAULTS = {'fees': [2.0]}
def charge(terms):
    fees = terms['fees']
    fees.append(1 / 0)
charge(dict(DEFAULTS))`)
  expect(walk.view.variables.map(({ sameAs }) => sameAs)).toEqual([
    undefined,
    "terms['fees'] and DEFAULTS['fees'] at the top level",
  ])
})

test.each([
  ['passes through', 'data.clear()', 'inner:2 < outer:5 < <module>:10'],
  ['is replaced in', 'data[1]', '<module>:13'],
])('it opens where the error was raised, if that %s a finally clause', async (_, last, place) => {
  const walk = await debugSource(`def inner(b):
    return 1 / b
def outer(d):
    try:
        return inner(d['b'])
    finally:
        print('outer')
data = {'b': 0}
try:
    outer(data)
finally:
    print('top')
    ${last}`)
  expect(walk.place).toBe(place)
})

test('gathered tasks have their own stacks, and the calls so far follow the step', async () => {
  const walk = await debugSource(
    'import asyncio\nasync def job(n):\n    got = await fetch(n)\n    return got + n\nawait asyncio.gather(job(1), job(2))',
    { stubs: 'async def fetch(n: int) -> int:\n    return n * 10' },
  )
  expect(walk.run.value).toBe('[11, 22]')
  expect(walk.view.callCount).toBe(0)
  const seen = [1, 2].map(() => [walk.go({ kind: 'line', snippet: 0, line: 4, direction: 1 }).place, walk.values.got])
  expect(seen.sort()).toEqual([
    ['job:4 < <module>:5', '10'],
    ['job:4 < <module>:5', '20'],
  ])
  expect(walk.view.callCount).toBe(2)
})

test('a long run keeps its last steps, and says so', async () => {
  const walk = await debugSource(`for n in range(${MAX_STEPS}):\n    last = n\n1 / 0`)
  expect(walk.place).toBe('<module>:3')
  expect(walk.values.last).toBe(String(MAX_STEPS - 1))
  expect(walk.run.stepCount).toBeLessThanOrEqual(MAX_STEPS + 1)
  expect(walk.run.notices.join()).toContain('These are its last')
})

test('a paused call shows the stack and the variables so far', async () => {
  const session = open({ stubs: 'def price(n: int) -> int:\n    return n + 100' })
  session.setPausePoints(['price'])
  const running = session.run('def cost(n: int) -> int:\n    return price(n)\nfirst = cost(1)\ncost(first)')
  await vi.waitFor(() => expect(session.view.paused).not.toBeNull(), 20_000)
  session.decide({ kind: 'answer', expression: '42' })
  await vi.waitFor(() => expect(session.view.paused?.call.arguments).toBe('42'), 20_000)
  const walk = await debugging(session, 'paused')
  expect(walk.place).toBe('cost:2 < <module>:4')
  expect(walk.values).toEqual({ n: '42' })
  session.decide({ kind: 'continue' })
  expect((await running).result.value).toBe('142')
})

test('the prompt, and a snippet of a file that has not been run, can be debugged', async () => {
  const first = open()
  await first.run('base = 40')
  await first.run('answer = base + 2')
  const session = start(readSession(writeSession(first.document)))
  const walk = await debugging(session, { cellId: session.view.cells[1].id })
  expect(walk.go({ kind: 'over', direction: 1 }).values).toEqual({ base: '40', answer: '42' })
  expect(session.view.cells.map(({ phase }) => phase)).toEqual(['recorded', 'recorded'])
  expect((await debugging(first, { source: 'answer * 2', editing: null })).run.value).toBe('84')
})

test('a clock that is read again is noted in the debugger, and not in the session', async () => {
  const session = open()
  await session.run('import time\nnow = time.time()\ndef since():\n    return now')
  const walk = await debugging(session, { cellId: (await session.run('x = since()')).id })
  expect([walk.run.notices, session.view.notice]).toEqual([[expect.stringContaining('clock was read again')], null])
})

test('a return at the top level shows its value', async () => {
  const walk = await debugSource('total = 3\nreturn total + 1', { profile: 'fastmcp' })
  expect(walk.go({ kind: 'to', step: 2 }).values).toMatchObject({ return: '4' })
})

test('no real tool is called again', async () => {
  const tool = countingTool()
  const walk = await debugSource('first = await real(n=1)\nsecond = await real(n=2)\nfirst + second', {
    toolbox: tool.toolbox,
  })
  expect(walk.run.value).toBe('30')
  const draft = await debugging(walk.session, { source: 'await real(n=3)', editing: null })
  expect(draft.run.notices.join()).toContain('calls no real tool')
  expect(tool.calls).toEqual([1, 2])
})

test.each(['python_repl', 'code-mode', 'pydantic-ai', 'fastmcp'])('it works under %s', async (profile) => {
  const walk = await debugSource('items = [3, 1]\nitems.sort()\nitems[5]', { profile })
  expect([walk.place, walk.values]).toEqual(['<module>:3', { items: '[1, 3]' }])
})

test('previews reach inside loops and functions, up to an error', async () => {
  const source =
    'def grow(xs):\n    ys = xs + [0]\n    return len(ys)\nseen = []\nfor n in range(3):\n    seen.append(grow(seen))\n    seen[-1] * 2\nseen[9]'
  const { previews } = await open({ typeCheck: 'off' }).drafts.assess({ source, editing: null }, true)
  expect(Object.fromEntries(previews.filter(({ isError }) => !isError).map(({ line, text }) => [line, text]))).toEqual({
    2: '3 times, last: ys = [1, 2, 0]',
    3: '3 times, last: returns 3',
    4: 'seen = []',
    5: '3 times, last: n = 2',
    7: '3 times, last: 6',
  })
})
