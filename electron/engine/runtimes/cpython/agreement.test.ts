import { describe, expect, test } from 'vitest'
import { compareCell } from '../../port/porting'
import { cpython as pyodide } from '../../testing/cpython'
import { countingTool, useSessions } from '../../testing/sessions'
import { installedCPython } from './interpreter'

const sessions = useSessions()
const STUBS = `from dataclasses import dataclass
LIMIT: int = 3
_count = []

@dataclass
class User:
    name: str
    def greet(self, word: str) -> str:
        return f'{word}, {self.name}'

def user(name: str) -> User:
    return User(name)

def tick() -> int:
    _count.append(1)
    return len(_count)

async def fetch(n: int) -> dict[str, float]:
    if n < 0:
        raise ValueError('negative')
    return {'n': n / 2}`

describe.for([
  ['Pyodide', pyodide],
  ['an installed CPython', installedCPython('python3')],
])('%s', ([, cpython]) => {
  /** How the last of these snippets compares. */
  async function compared(snippets, options) {
    const session = sessions.open({ typeCheck: 'off', ...options })
    for (const source of snippets) await (source === 'restart' ? session.reset('restart') : session.run(source))
    return compareCell(session, session.view.cells.at(-1).id, cpython).finally(() => session.dispose())
  }

  test.for([
    ['the session so far', ['x = 1\n1 / 0', 'def f():\n    return x + 1', 'print(f())\nf']],
    ['a restart', ['x = 1', 'restart', 'x']],
    ['the same error', ["import sys\nprint('a', file=sys.stderr)\n[][0]"]],
    ['a syntax error', ['x = (']],
    ['an address', ['class A: pass\nprint(A(), [A()])']],
    [
      'how long a sleep takes',
      [
        'import asyncio, time\nfrom datetime import datetime\nstart, then = time.monotonic(), datetime.now()',
        'time.sleep(0.1)\nawait asyncio.sleep(0.1)',
        "'slow' if time.monotonic() - start > 0.18 < (datetime.now() - then).total_seconds() else 'fast'",
      ],
    ],
    ['seeded random', ['import random\nrandom.seed(4)', 'random.sample(range(99), 3)']],
    [
      "the host's answers",
      ['a = tick()', "ada = user('ada')\nprint(a, tick(), LIMIT, ada.name, ada.greet('hi'))\nada"],
      { stubs: STUBS },
    ],
    [
      'async calls',
      [
        'import asyncio\ntry:\n    await fetch(-1)\nexcept ValueError as e:\n    print(e)\nawait asyncio.gather(fetch(1), fetch(n=2), asyncio.sleep(0.01))',
      ],
      { stubs: STUBS },
    ],
    [
      'asyncio.run',
      ['import asyncio\nasync def main():\n    return await fetch(3)\nasyncio.run(main())'],
      { stubs: STUBS },
    ],
    [
      'a host module',
      ['from shop import price\nimport shop', "price('tea') + shop.price('jam')"],
      { modules: { shop: 'def price(item: str) -> int: ...' } },
    ],
    [
      "a host's dataclass",
      [
        "from dataclasses import is_dataclass\nu = user('bo')\nprint(u == user('bo'), hasattr(u, 'nope'), type(u).__name__, is_dataclass(u))\nu.name = 'al'\nu",
      ],
      { stubs: STUBS },
    ],
    ['Code Mode', ["return await call_tool('fetch', {'n': 4})"], { stubs: STUBS, profile: 'fastmcp' }],
    [
      'files',
      [
        "from pathlib import Path\nPath('/data/b.txt').write_text('two')",
        "print(open('a.txt').read(), Path('/data/b.txt').read_text(), sorted(str(p) for p in Path('/data').iterdir()))",
      ],
      { files: { '/data/a.txt': 'oné' } },
    ],
    ['a module in a mount', ['import helper\nhelper.N'], { files: { '/data/helper.py': 'N = 5' } }],
    [
      'variables and inputs',
      ["import os\nos.environ['A'], os.getenv('HOME'), n"],
      { env: { A: '1' }, inputs: { n: '[1, 2]' } },
    ],
    [
      'a fixed clock',
      ['import time\nfrom datetime import date, datetime\ndatetime.now(), date.today(), time.time()'],
      { osPolicy: { datetime: '2025-03-01T23:30:00Z', timezone: 'Asia/Tokyo' } },
    ],
  ])('agrees with Monty on %s', async ([, snippets, options]) => {
    const { status, monty, cpython, reason } = await compared(snippets, options)
    expect(status, JSON.stringify({ monty, cpython, reason })).toBe('same')
  })

  test.for([
    [['pairs = zip([1], [2])\nprint(len(list(pairs)), len(list(pairs)))'], 'differs', /used again/],
    [['def g():\n    yield 1\nlist(g())'], 'differs', /yield/],
    [['s = set()\nfor n in [2, 1]:\n    s.add(n)\n[n for n in s]'], 'differs', /order/],
    [["if hasattr({}, 'items'):\n    tick()"], 'differs', /CPython calls `tick`/],
    [['import time\nstart = time.time()', 'start'], 'unknown', /a clock/],
    [['id(print)'], 'unknown', /`id`/],
    [["open('/nowhere/a')"], 'unknown', /the host/],
  ])('%j %s', async ([snippets, status, reason]) => {
    expect(await compared(snippets, { stubs: STUBS })).toMatchObject({ status, reason: expect.stringMatching(reason) })
  })

  test("gets a real tool's answer from the journal", async () => {
    const { calls, toolbox } = countingTool()
    expect(await compared(['await real(n=2)'], { toolbox })).toMatchObject({ status: 'same', cpython: { value: '20' } })
    expect(calls).toEqual([2])
  })
})
