import { arrowsIn } from '@shared/values/diagram/arrows'
import { layOutScene } from '@shared/values/diagram/layout'
import { describe, expect, test } from 'vitest'
import { readSession } from '../files/read-session'
import { countingTool, useSessions } from '../testing/sessions'

const { open, start } = useSessions()

/** Debugs the last of the sources, and stands at its last step. */
async function debugged(sources, options = {}) {
  const session = open({ typeCheck: 'off', ...options })
  for (const source of [sources].flat()) await session.run(source)
  const steps = session.debugger
  const run = await steps.open({ cellId: session.view.cells.at(-1).id })
  const at = (step) => steps.move({ step: 0, frame: null }, { kind: 'to', step })
  expect(run.notices).toEqual([])
  return { steps, run, at, end: at(run.stepCount), session }
}

const placeOf = ({ stack: [{ call, line }] }) => `${call}:${line}`
const endsOf = ({ lineValues }) => Object.fromEntries(lineValues.map(({ line, text }) => [line, text]))
const textsOf = ({ table }) => [table.columns, ...table.rows.map((row) => row.map((cell) => cell?.text))]

test('frames and the tree of calls have arguments and results', async () => {
  const { steps, at } = await debugged(`class Box:
    def halve(self, n, *rest, by=2):
        n //= by
        return self.halve(n) + 1 if n > 1 else 1 // n
Box().halve(4, 'x')
Box().halve(1)`)
  const calls = steps.calls()
  expect(calls.map(({ depth, text, result }) => [depth, text, result?.text])).toEqual([
    [0, "Box.halve(n=4, rest=('x',), by=2)", '2'],
    [1, 'Box.halve(n=2, rest=(), by=2)', '1'],
    [0, 'Box.halve(n=1, rest=(), by=2)', undefined],
  ])
  expect(at(calls[1].result.step).stack.map(({ call }) => call)).toEqual([calls[1].text, calls[0].text, 'top level'])
})

test('each line that has run ends in its value, and the one that is running does not', async () => {
  const { steps, end } = await debugged(`from collections import defaultdict
totals, log = defaultdict(int), []
def bump(key):
    totals[key] += 2
    return totals[key]
for key in 'aba':
    if bump(key) > 2:
        log.append(key)
    try:
        share = 1 / len(log)
    except ZeroDivisionError:
        pass
len(log)`)
  expect(endsOf(end)).toEqual({
    2: "totals = defaultdict(<class 'int'>, {}), log = []",
    4: 'totals[key] = 4',
    5: 'returns 4',
    6: "key = 'a'",
    7: 'True',
    8: "log = ['a']",
    10: 'share = 1.0',
    13: '1',
  })
  const inLastRound = steps.move(end, { kind: 'line', snippet: 0, line: 7, direction: -1 })
  expect(Object.keys(endsOf(inLastRound))).toEqual(['2', '4', '5', '6'])
})

test("a line's table has every value that it took, also from the middle of a long list", async () => {
  const { steps, at } = await debugged(`rows = [{'id': n, 'usd': n / 2} for n in range(300)]
def tax(usd): return usd / 10
total = 0
for n in (3, 150):
    row = rows[n]
    total += tax(rows[n]["usd"]) * len(row)`)
  const [{ snippet, at: offset }] = steps.move(at(0), { kind: 'line', snippet: 0, line: 6, direction: 1 }).stack
  const found = steps.lineTable(snippet, offset)
  expect(textsOf(found)).toEqual([
    ['total', 'n', "row['id']", "row['usd']", "tax(rows[n]['usd'])", "rows[n]['usd']"],
    ['0.3', '3', '3', '1.5', '0.15', '1.5'],
    ['15.3', '150', '150', '75.0', '7.5', '75.0'],
  ])
  expect(found.steps.map((step) => placeOf(at(step)))).toEqual(['top level:6', 'top level:6'])
})

test('watching a line calls nothing twice, and leaves the words of a failed assert alone', async () => {
  const { run } = await debugged(`class Loud:
    def __getitem__(self, key):
        print('get')
        return [0]
def key():
    print('key')
    return 0
counts = [0]
counts[key()] += 1
Loud()[0][0] += 1
assert counts[0] == 2`)
  expect(run.error.message).toBe('assert 1 == 2')
})

describe('a condition', () => {
  const SOURCE = `from collections import defaultdict
LIMIT, seen = 2, defaultdict(int)
def check(n):
    half = n / 2
    return half
for n in [1, 5, 6, None, 1]:
    seen[n] += n and check(n) or 0
len(seen)`

  test('finds each step at which it comes to hold, or holds of new values', async () => {
    const { steps, at } = await debugged(SOURCE)
    const placesWhere = async (condition) => (await steps.stepsWhere(condition)).map((step) => placeOf(at(step)))
    expect(await placesWhere('half > LIMIT')).toEqual(['check(n=5):5', 'check(n=6):5'])
    expect(await placesWhere('any(key is None for key in seen) and check(4) == 2')).toEqual(['top level:6'])
    // Asking for a key must not add it.
    expect(await placesWhere("seen['other'] == 0 and len(seen) == 5")).toEqual([])
    for (const [condition, why] of [
      ['half = 1', 'write =='],
      ['half <', 'not a Python expression'],
      ['hlaf < 0', "NameError: name 'hlaf' is not defined"],
      ['half < "a"', 'TypeError'],
      ['seen.pop(1)', 'may only look'],
    ])
      await expect(steps.stepsWhere(condition)).rejects.toThrow(why)
  })

  test('is not answered from a run that went another way', async () => {
    const { steps } = await debugged('items = iter(range(9))\nfor n in items:\n    pass')
    await expect(steps.stepsWhere('next(items) > 99')).rejects.toThrow('another course')
  })

  test('calls no real tool, and works in a file that has not been run', async () => {
    const tool = countingTool()
    const { steps } = await debugged('for n in (1, 2):\n    got = await real(n=n)', { toolbox: tool.toolbox })
    expect([(await steps.stepsWhere('got == 20')).length, tool.calls]).toEqual([1, [1, 2]])
    const unrun = start(readSession('# %%\nbase = 4\n\n# %%\nn = base\nn += 1'))
    await unrun.debugger.open({ cellId: unrun.view.cells[1].id })
    expect(await unrun.debugger.stepsWhere('n > base')).toEqual([2])
  })
})

test('"Where did this change?" follows a value into the calls that made it, and a part to its own change', async () => {
  const { steps, end } = await debugged(`def add_up(prices):
    result = 0
    for price in prices:
        result += price
    return result
def report():
    return add_up([1, 2])
def same(value):
    return value
def bounds():
    return 1.5, 2.5
total = report()
kept = same(total)
low, high = bounds()
table = {'a': 0, 'b': 0}
table['a'] = report()
table['b'] = 7`)
  const change = (view, variable, path) => steps.move(view, { kind: 'change', variable, path })
  expect(['total', 'kept', 'high', 'table'].map((name) => placeOf(change(end, name)))).toEqual([
    'add_up(prices=[1, 2]):4',
    'same(value=3):9',
    'bounds():11',
    'top level:17',
  ])
  expect(placeOf(change(change(end, 'kept'), 'value'))).toBe('top level:13')
  expect(change(end, 'table', [0]).stack.map(({ line }) => line)).toEqual([4, 7, 16])
})

test('an opened long list says where items are left out', async () => {
  const { steps, end } = await debugged('long, bag = list(range(300)), set(range(300))')
  const gapsIn = (name) =>
    steps
      .children({ ...end, name }, [])
      .items.flatMap(({ label, omittedAfter }) => (omittedAfter ? [label, omittedAfter] : []))
  expect([gapsIn('long'), gapsIn('bag')]).toEqual([
    ['99', 190],
    ['99', 200],
  ])
})

describe('the diagram', () => {
  /** Each variable's object, as a tree in which an object that is met again is only its number. */
  function reached({ frames, objects }) {
    const numbers = new Map()
    const write = ({ id, text }) => {
      const object = objects.find((each) => each.id === id)
      if (!object) return text
      if (numbers.has(id)) return `#${numbers.get(id)}`
      numbers.set(id, numbers.size)
      return `${object.type}(${object.parts.map((part) => (object.shape === 'sequence' ? '' : `${part.label}=`) + write(part))})`
    }
    return frames.flatMap(({ parts }) => parts.map((part) => `${part.label}: ${write(part)}`))
  }

  test('tells an alias from a copy, and shows what closures hold, also those of an earlier snippet', async () => {
    const { steps, end } = await debugged([
      `def counter(by):
    n = 0
    def bump():
        nonlocal n
        n += by
    return bump
old = counter(5)
unrelated = [1]`,
      `row = [0]
grid = [row] * 2
copy = [list(row), grid]
new = counter(1)
old(); new(); new()
late = [lambda: i for i in range(2)][:1]`,
    ])
    expect(reached(await steps.scene(end.step, []))).toEqual([
      'old: function(n=5,by=5)',
      'unrelated: list(1)',
      'row: list(0)',
      'grid: list(#2,#2)',
      'copy: list(list(0),#3)',
      'new: function(n=2,by=1)',
      'late: list(function(i=1))',
    ])
  })

  test('folds what is large, and unfolds it when asked', async () => {
    const { steps, end } = await debugged(['unrelated = [1]', 'rows = [[n] for n in range(400)]\nrow = rows[50]'])
    const { frames, objects } = await steps.scene(end.step, [])
    expect(frames[0]).toMatchObject({ omitted: 1 })
    expect(objects[0].parts.map(({ label, omittedAfter }) => [label, omittedAfter ?? 0].join('+'))).toEqual([
      '0+0',
      '1+0',
      '2+47',
      '50+348',
      '399+0',
    ])
    expect((await steps.scene(end.step, [frames[0].id, objects[0].id])).objects).toHaveLength(2 + 110)
  })

  test('moves nothing from step to step, and no box or arrow lies on a box', async () => {
    const { steps, run } = await debugged(`class Node:
    def __init__(self, key, parent):
        self.key, self.parent, self.children = key, parent, []
def grow(node, depth):
    for n in range(depth):
        child = Node(node.key + str(n), node)
        node.children.append(child)
        keys[child.key] = depth
        grow(child, depth - 1)
keys = {}
root = Node('', None)
grow(root, 3)
root.children.pop(0)`)
    let before = layOutScene(await steps.scene(0, []))
    const faults = []
    for (let step = 1; step < run.stepCount; step++) {
      const now = layOutScene(await steps.scene(step, []), before)
      const arrows = arrowsIn(now)
      for (const box of now.boxes) {
        const old = before.boxes.find(({ node }) => node.id === box.node.id) ?? box
        const covers = (x, y) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height
        if (old.x !== box.x || old.y !== box.y) faults.push(`${step}: ${box.title} moved`)
        if (now.boxes.some((other) => other !== box && covers(other.x + 1, other.y + 1)))
          faults.push(`${step}: overlap`)
        for (const { from, points } of arrows)
          if (points.some(([x, y], at) => at > (from === box ? 1 : 0) && covers((x + points[at - 1][0]) / 2, y)))
            faults.push(`${step}: an arrow crosses ${box.title}`)
      }
      before = now
    }
    expect([before.boxes.length > 20, faults]).toEqual([true, []])
  })
})
