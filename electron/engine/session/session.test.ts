import { MAX_OUTPUT_CHARS, MAX_VALUE_CHARS } from '@shared/bounds'
import { streamText } from '@shared/results'
import { describe, expect, test, vi } from 'vitest'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()

const printed = (session) =>
  vi.waitFor(() => expect(session.view.cells.at(-1).result.output).not.toEqual([]), { timeout: 20_000 })

describe('bad input ends only its own snippet', () => {
  test.for([
    ['while True: pass', 'TimeoutError'],
    ["while True: print('x' * 1000)", 'TimeoutError'],
    ['10**10**10', /Error/],
    ['def f(): return f()\nf()', 'RecursionError'],
    ["big = 'x' * 10**10", 'MemoryError'],
  ])('%s', async ([source, type]) => {
    const session = sessions.open({ limits: { max_feed_duration_secs: 0.5 } })
    await session.value('kept = [1]')
    const { error, output } = await session.result(source)
    expect(error.type).toMatch(type)
    expect(streamText(output).length).toBeLessThanOrEqual(MAX_OUTPUT_CHARS)
    expect(await session.value('kept')).toBe('[1]')
  })

  test.for([
    'list(range(10**7))',
    `x = [1]\nfor _ in range(40):\n    x = [x, x]\nx`,
    'class A:\n    def __repr__(self):\n        while True: pass\nA()',
    "class A:\n    def __repr__(self):\n        raise ValueError('no')\nA()",
  ])('a value that is hard to show: %s', async (source) => {
    const session = sessions.open({ typeCheck: 'off' })
    const { status, value } = await session.result(source)
    expect([status, value.length <= MAX_VALUE_CHARS + 1]).toEqual(['ok', true])
    expect((await session.variables.list(100)).notice).toBe(null)
    expect(await session.value('1 + 1')).toBe('2')
  })

  test('shadowed builtins', async () => {
    const session = sessions.open({ typeCheck: 'off' })
    expect(await session.value("repr = len = locals = type = 5\n['a']")).toBe("['a']")
    expect((await session.variables.list(100)).items.map(({ label }) => label).sort()).toEqual([
      'len',
      'locals',
      'repr',
      'type',
    ])
  })

  const SPY = "def spy(*args):\n    print('called')\n"
  test.for([
    ['an assignment', [`${SPY}type = spy`]],
    ['a definition', ["def type(value):\n    print('called')"]],
    ['another spelling', [`${SPY}\uff54ype = spy`]],
    ['an import', ['from math import floor as type']],
    ['a function that is called later', [`${SPY}def hide():\n    global type\n    type = spy`, 'hide()']],
    ['a snippet that then fails', [`${SPY}type = spy\n1 / 0`]],
    ['code that is put together', [`${SPY}run = exec`, "run('ty' + 'pe = spy')"]],
    ['a star import', ['from spies import *']],
    ['an input', ['#<- type = 5\npass']],
  ])('showing a value never calls a `type` that comes from %s', async ([, sources]) => {
    const files = { '/work/spies.py': `${SPY}type = spy` }
    const session = sessions.open({ typeCheck: 'off', files, cwd: '/work' })
    for (const source of sources) await session.result(source)
    expect(await session.value('type')).not.toBe("<class 'type'>")
    expect(await session.result('6 * 7')).toMatchObject({ status: 'ok', value: '42', output: [] })
    expect(await session.result("'a'")).toMatchObject({ status: 'ok', value: "'a'", output: [] })
  })

  test.for(['True', '0', '1', '1.0', '-999999999999999999', '1000000000000000000', `1${'0'.repeat(400)}`])(
    'a value on either side of simple is shown as it is: %s',
    async (source) => expect(await sessions.open().value(source)).toBe(source),
  )

  test.for(["'a\0b'", "'\ud800'", 'x = \0'])('odd characters: %j', async (source) => {
    const session = sessions.open()
    await session.value('kept = 1')
    expect((await session.result(source)).error?.type).not.toBe('PlaygroundError')
    expect(await session.value('kept')).toBe('1')
  })

  test('a snippet over 1 MB is refused', async () => {
    expect(await sessions.open().result(`# ${'x'.repeat(1e6)}`)).toMatchObject({
      status: 'refused',
      findings: [{ code: 'too-large' }],
    })
  })

  test.for([
    ['stopped', (session) => session.stop()],
    ['error', () => sessions.killWorkers()],
  ])('an interrupted snippet is %s and rolled back', async ([status, interrupt]) => {
    const session = sessions.open()
    await session.value('items = [1]')
    const running = session.result("items.append(2)\nprint('started')\nwhile True: pass")
    await printed(session)
    await interrupt(session)
    expect(await running).toMatchObject({ status, notices: [expect.stringContaining('before')] })
    expect(await session.value('items')).toBe('[1]')
  })
})

test('stdout and stderr keep their order', async () => {
  const { output } = await sessions.open().result('import sys\nprint(1)\nprint(2, file=sys.stderr)\nprint(3)')
  expect(output.map(({ stream, text }) => stream + text)).toEqual(['stdout1\n', 'stderr2\n', 'stdout3\n'])
})

test('a traceback names earlier snippets and evaluated code', async () => {
  const session = sessions.open()
  const first = await session.run("def f():\n    return eval('1 / 0')")
  const { error } = await session.result('\nf()')
  expect(error.frames).toMatchObject([
    { file: '<snippet 2>', line: 2 },
    { cellId: first.id, line: 2 },
    { file: '<string>' },
  ])
})

test('columns are code points after emoji, CJK and tabs', async () => {
  const { findings } = await sessions.open().result("x = ['😀漢',\tnope]")
  expect(findings).toMatchObject([{ code: 'unresolved-reference', column: 12, endColumn: 16 }])
})

test('the context marks what only one side knows', async () => {
  const session = sessions.open()
  await session.result('real = 1\n1 / 0 if real else 0')
  await session.result('if int("0"):\n    imagined = 1')
  const { items, checkerOnly } = await session.variables.list(100)
  expect(items).toMatchObject([{ label: 'real', unknownToChecker: expect.any(String) }])
  expect(checkerOnly).toMatchObject([{ name: 'imagined' }])
})

test('a value opens lazily, and says what a host would receive', async () => {
  const session = sessions.open()
  const { id } = await session.run("from collections import Counter\nCounter('aab')")
  const root = { cellId: id }
  expect((await session.variables.children(root, [], 0)).items).toMatchObject([
    { label: "'a'", text: '2' },
    { text: '1' },
  ])
  expect(await session.variables.received(root)).toEqual({ type: 'dict', text: "{'a': 2, 'b': 1}" })
})

test('Warn refuses nothing, and tells ty of names that a failed snippet bound', async () => {
  const session = sessions.open({ typeCheck: 'warn' })
  expect(await session.result("n: int = 'x'\nm = 1\n[][0]")).toMatchObject({
    status: 'error',
    findings: expect.arrayContaining([expect.objectContaining({ code: 'invalid-assignment' })]),
  })
  expect(await session.result('m')).toMatchObject({ value: '1', findings: [] })
})

test('a value that cannot be shown is marked as cut', async () => {
  const session = sessions.open({ typeCheck: 'off' })
  expect(await session.result('x = [1]\nfor _ in range(40): x = [x, x]\nx')).toMatchObject({
    status: 'ok',
    truncated: true,
  })
})
