import { isRefusal } from '@shared/findings'
import { indent } from '@shared/text'
import { expect, test } from 'vitest'
import { RULES } from '../rules'
import { readCase, useSessions } from '../testing/sessions'

const sessions = useSessions()
const PROBES = JSON.parse(readCase('probes.json'))
const REWRITES = JSON.parse(readCase('rewrites.json'))

function assessIn(session, source, budgetMs = 5_000) {
  return session.assess(source, budgetMs)
}

async function assessed(source, options) {
  const session = sessions.open(options)
  return assessIn(session, source).finally(() => session.dispose())
}

test('the verdict on each probe is what the official client found', async () => {
  const wrong = []
  for (const { id, code, runs } of PROBES) {
    const { verdict, reason } = await assessed(code)
    if (verdict !== (runs ? 'runs' : 'fails')) wrong.push(`${id}: ${verdict} ${reason}`)
  }
  expect(wrong).toEqual([])
})

test('a refused program that runs has only false alarms', async () => {
  const unnamed = []
  for (const { id, code } of PROBES.filter((probe) => probe.class === 'refused_but_runs')) {
    const { findings } = await assessed(code)
    unnamed.push(
      ...findings.filter((found) => isRefusal(found) && !found.falseAlarm).map(({ message }) => `${id}: ${message}`),
    )
  }
  expect(unnamed).toEqual([])
})

test.for(['from collections import OrderedDict', 'from math import foo', 'import os\nos.stroll'])(
  'a missing member of a module that exists is no false alarm: %s',
  async (code) => {
    const { verdict, findings } = await assessed(code)
    expect([verdict, findings.map(({ falseAlarm }) => Boolean(falseAlarm))]).toEqual(['fails', [false]])
  },
)

test('a map that makes closures is not made a comprehension', async () => {
  const { findings } = await assessed('list(map(lambda i: lambda: i, range(3)))')
  expect(findings.map(({ fix }) => fix.title)).toEqual(['Add # type: ignore'])
})

test("a mistake inside a `yield` does not get the generator's help", async () => {
  const { findings } = await assessed('def g():\n    yield nope')
  expect(findings.filter(({ topic }) => topic === 'generator').map(({ source }) => source)).toEqual(['parser'])
})

test("an earlier snippet's star import is not taken for a missing name", async () => {
  const session = sessions.open({ typeCheck: 'warn' })
  await session.value('from math import *')
  expect((await session.result('floor(2.5)')).findings.filter(({ source }) => source === 'probe')).toEqual([])
})

test('failing code in a function that is never called still gets a finding', async () => {
  const failing = PROBES.filter(({ runs }) => !runs)
  const missed = []
  for (const { id, code } of failing) {
    const { findings } = await assessed(
      `${/^\S.*\bawait\b/m.test(code) ? 'async ' : ''}def never_called():\n${indent(code)}`,
    )
    if (!findings.some(({ severity }) => severity !== 'info')) missed.push(id)
  }
  expect(missed.length / failing.length, missed.join()).toBeLessThan(0.1)
})

test.for(REWRITES)(
  'the rewrite for $rule gives what CPython gives: $cpython',
  async ({ rule, code, stubs, cpython }) => {
    const { findings } = await assessed(code, { stubs })
    const fix = findings.find(({ topic, fix }) => topic === rule && fix)?.fix
    expect(fix, JSON.stringify(findings)).toBeTruthy()
    expect(await sessions.open({ stubs }).value(fix.source), fix.source).toBe(cpython)
  },
)

test('every rewrite case belongs to a rule', () => {
  expect(RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(REWRITES.map(({ rule }) => rule)))
})

test.for([
  [
    'a property that a format string reads',
    "class T:\n    @property\n    def name(self):\n        return 'a'\n'{0.name}'.format(T())",
    'method-decorator',
  ],
  [
    'an enum that is copied',
    'import copy\nfrom enum import Enum\nclass C(Enum):\n    A = 1\ncopy.deepcopy(C.A)',
    'enum',
  ],
  [
    'a TypedDict whose attributes are read',
    'from typing import TypedDict\nclass U(TypedDict):\n    x: int\nU.__annotations__',
    'typeddict',
  ],
  ['a return that is not last', 'if True:\n    return 1', 'top-level-return'],
  ['the environment', "import os\nos.environ['A']", 'os.environ'],
  ['a deleted name that is read again', 'x = 1\ndel x\nx', 'del'],
])('%s is explained, not rewritten', async ([, code, topic]) => {
  expect((await assessed(code)).findings.find((found) => found.topic === topic)).toMatchObject({
    fix: null,
    help: expect.any(String),
  })
})

test.for([
  'try:\n    import numpy\nexcept ImportError:\n    numpy = None',
  'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from pandas import DataFrame',
])('code that guards itself runs: %s', async (code) => {
  const { verdict, findings } = await assessed(code)
  expect([verdict, findings.filter(({ source }) => source !== 'checker')]).toEqual(['runs', []])
})

test.for([
  ['import random\nassert random.random() > 2', /random/],
  ['import time\nassert time.time() < 0', /clock/],
  ["assert lookup('a') == 'never'", /generated/],
])('a failure by chance is unknown: %s', async ([code, reason]) => {
  expect(await assessed(code, { stubs: 'def lookup(key: str) -> str: ...' })).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringMatching(reason),
  })
})

test('a method that is missing is not blamed on the clock', async () => {
  expect((await assessed('from datetime import datetime\ndatetime.now().isocalendar()')).verdict).toBe('fails')
})

test('an async generator in `async for` needs no await', async () => {
  const { findings } = await assessed('async def gen():\n    yield 1\nasync for x in gen():\n    print(x)')
  expect(findings.map(({ code }) => code)).not.toContain('missing-await')
})

test('a trial that cannot finish is unknown', async () => {
  expect((await assessIn(sessions.open(), 'while True: pass', 100)).verdict).toBe('unknown')
})

test.for([
  ['class A:\n    def __bool__(self):\n        return False', 'ignored-'],
  ["class A:\n    __slots__ = ('x',)", 'ignored-'],
  ['class A:\n    def __setattr__(self, k, v):\n        pass', 'ignored-'],
  ['g = (n for n in range(3))\nsum(g) + sum(g)', 'reused-generator-expression'],
])('a silent difference gets a warning: %s', async ([code, start]) => {
  const { verdict, findings } = await assessed(code)
  expect([verdict, findings.map((found) => found.code)]).toEqual([
    'runs',
    expect.arrayContaining([expect.stringContaining(start)]),
  ])
})

test('a preview shows each line, skips sleeps, and touches neither the session nor the host', async () => {
  const session = sessions.open({
    stubs: '_calls = []\ndef tick() -> int:\n    _calls.append(1)\n    return len(_calls)',
  })
  await session.value('import time\nitems = [tick()]')
  const { previews } = await assessIn(session, 'items.append(tick())\ntime.sleep(600)\nn = len(items)\nitems\nitems[9]')
  expect(previews).toMatchObject([
    { line: 3, text: expect.stringContaining('2') },
    { line: 4, text: '[1, 2]' },
    { line: 5, isError: true },
  ])
  expect(await session.value('items, tick()')).toBe('([1], 2)')
})

test('an error after a run gets the same help', async () => {
  const { findings } = await sessions.open().result("sorted(['b', 'A'], key=str.lower)")
  expect(findings).toMatchObject([{ topic: 'method-as-value', fix: { source: expect.stringContaining('lambda') } }])
})

test.for([
  ["{'a': 1}['b']  # look-up time (constant)", 'fails'],
  ["label = 'random, or time()'\n{'a': 1}[label]", 'fails'],
  ["def time(): return 'b'\n{'a': 1}[time()]", 'fails'],
  ['from time import time as clock\n[1][int(clock())]', 'unknown'],
  ['import time as t\nclock = t.time\nat = int(clock())\n[1][at]', 'unknown'],
  ['from random import randint as roll\ndef pick():\n    return roll(5, 9)\n[1][pick()]', 'unknown'],
  ['import random\nrandom.seed(1)\n[1][random.randint(5, 9)]', 'fails'],
])('only code that reads a clock or random puts a failure in doubt: %j', async ([source, verdict]) => {
  expect((await assessIn(sessions.open({ typeCheck: 'off' }), source)).verdict).toBe(verdict)
})
