// The real pydantic-ai and FastMCP are the judges: each program must get the same reply here as there.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { python } from '../../cli/testing/cli'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const tools = readFileSync(`${import.meta.dirname}/testing/shop.py`, 'utf8')
const restart = (code) => ({ code, restart: true })
const caught = (call) =>
  `try:\n    ${call}\nexcept Exception as error:\n    caught = [type(error).__name__, str(error)]\ncaught`

const VALUES = [
  'None',
  "'plain text'",
  "print('a')",
  "print('a', end='')\n{'n': 1}",
  "[1e16, 1e-7, 1e15, 0.00001234, 1.5e300, -0.0, 2.0, 10**30, 'é\\x7f\\x1f\\u2028/\"']",
  "{'a': [1, float('nan')]}",
  "float('inf')",
  'import datetime as d\n[d.date(2025, 1, 2), d.datetime(2025, 1, 2, 3, 4, 5, 600), d.datetime(2025, 1, 2, tzinfo=d.timezone.utc), d.time(1, 2)]',
  'import datetime as d\n[d.datetime(2025, 1, 2, tzinfo=d.timezone(d.timedelta(hours=-2))), d.timedelta(400, 3661, 5), d.timedelta(seconds=-1), d.timedelta(0)]',
  'import datetime\ndatetime.date(2025, 1, 2)',
  "import decimal, pathlib\n[decimal.Decimal('1.10'), pathlib.Path('/a')]",
  "[b'ab', b'\\xff', {3}, frozenset([1]), 1+2j]",
  "b'ab'",
  "import decimal\ndecimal.Decimal('1.10')",
  "import pathlib\npathlib.Path('/a')",
  "raise SyntaxError('mine')",
  'if True:\n    int(\n        1,\n        2,\n        3,\n    )',
  '{1: 2, None: 3, (1, 2): 4, False: 1, 2.5: 1}',
  "[len, int, ValueError('x'), ..., range(3)]",
  'from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\nP(1)',
  "from collections import Counter, namedtuple\n[Counter('aab'), namedtuple('N', 'a b')(1, 2)]",
  '[]',
  '()',
  'False',
  "print('before')\n{'a': 1}['b']",
  'def f(n):\n    return 1 / n\nf(\n    0)',
  'def f():\n    f()\nf()',
  "raise ValueError('two\\nlines')",
  'assert 1 == 2',
  'x = (',
  'del x',
  "eval('1 +')",
  'import requests',
  "open('/etc/hostname')",
  "import os\nos.getenv('HOME')",
  'nope',
  'nope()',
]
const BAD_ARGUMENTS = [
  ['add', "a='x', b=[], c=1"],
  ['add', ''],
  ['add', "a='5', b=2"],
  ['add', 'a=1.5, b=None'],
  ['add', `a='${'long '.repeat(20)}'`],
  ['send', "to=7, urgent='maybe', by='pigeon'"],
  ['send', "to='ada', urgent='yes'"],
  ['pack', "lines=[{'sku': 1}, 3], note=5"],
  ['pack', "lines=({'sku': 'tea', 'count': '2', 'extra': 1},)"],
  ['pack', "lines='tea'"],
  ['after', "day='x', price='y'"],
  ['after', "day='2025-02-28', price=1.5"],
  ['get_order', 'id=7'],
  ['get_order', 'id=901'],
  ['get_order', 'id=-1'],
  ['shapes', ''],
  ['names', ''],
  ['nothing', ''],
  ['untyped', 'value=[1]'],
  ['untyped', "value={'a': (1,)}"],
]

const SCRIPTS = {
  'pydantic-ai': [
    { programs: ['1', ...VALUES] },
    {
      programs: [
        '1',
        ...BAD_ARGUMENTS.map(([name, given]) => `await ${name}(${given})`),
        caught('await get_order(id=-2)'),
        caught("await add(a='x')"),
      ],
    },
    {
      programs: [
        "await add(a='x')",
        '(await get_order(id=1)).total',
        'await add(1)',
        'count(1)',
        'x = (',
        'x = 1',
        "await add(a='x')",
        'await add(1)',
        'add',
        'Order',
      ],
    },
    { programs: ['del x', "await add(a='x')", 'x = (', '1 / 0'] },
    {
      programs: [
        "n = await send(to='a')",
        'n, count()',
        restart('n'),
        'count()',
        restart('x = 1\n1 / 0'),
        'x',
        restart('_p: int = 1'),
        '_p',
      ],
    },
    {
      programs: [
        '1',
        'import random\nrandom.random()',
        'random.seed(1)\nrandom.random()',
        'import time\ntime.time()',
        'from datetime import date\ndate.today()',
        'time.sleep(31)',
      ],
    },
    {
      programs: [
        // The long wait ends first, since all that are pending are settled together, though in no fixed order.
        'import asyncio\nasync def later(*waits):\n    for secs in waits:\n        await asyncio.sleep(secs)\n    print(waits)\nawait asyncio.gather(later(0.001, 0.001), later(0.1), add(a=1), names())',
        'await asyncio.gather(get_order(id=1), get_order(id=-1))',
        'str(add(a=1))[:10]',
        'for n in range(101):\n    await add(a=n)',
        'n',
      ],
    },
    {
      // A call takes two suspensions. With an odd limit, pydantic-ai races the last call's start against the failure.
      limits: { max_suspensions: 10 },
      programs: [
        "for n in range(9):\n    await pack(lines=[{'sku': 's' * 200, 'count': n}])",
        'n',
        'await add(a=1)',
        restart('await add(a=1)'),
      ],
    },
    {
      limits: { max_feed_duration_secs: 0.2 },
      programs: ['x = 1', "print('a')\nawait send(to='a')\nwhile True: pass", 'x', 'count()'],
    },
    { limits: { max_memory: 20_000_000 }, programs: ['x = 1', "'a' * 10**8", 'x'] },
  ],
  fastmcp: [
    { programs: VALUES },
    { programs: BAD_ARGUMENTS.map(([name, given]) => `return await call_tool('${name}', dict(${given}))`) },
    {
      programs: [
        'x = 1',
        'x',
        "await call_tool('nope', {})",
        "await call_tool('add')",
        "await call_tool('add', 3)",
        "await call_tool('add', a=1)",
        "await call_tool('count', None)",
        "await call_tool(tool_name='add', params={'a': 1})",
        'await add(a=1)',
        caught("await call_tool('get_order', {'id': -2})"),
        "import asyncio\nawait asyncio.gather(call_tool('names', {}), call_tool('send', {'to': 'a'}))",
        "for n in range(51):\n    await call_tool('names', {})",
        'import time, random\ntime.time() > 0, random.random() < 1',
        "if True:\n    return 'early'\n'late'",
      ],
    },
    {
      limits: { max_feed_duration_secs: 0.2, max_memory: 20_000_000, max_suspensions: 3 },
      programs: ['while True: pass', "'a' * 10**8", "for n in range(9):\n    await call_tool('names', {})"],
    },
  ],
}

/** What a limit measured differs between any two runs. */
const steady = ({ ok, text }) => ({ ok, text: text.replace(/exceeded: [\d.]+(ms|s| bytes) >/, 'exceeded: … >') })

test.for(['pydantic-ai', 'fastmcp'])('%s gives the model the same replies', { timeout: 120_000 }, async (profile) => {
  const scripts = SCRIPTS[profile]
  const judging = python([`${import.meta.dirname}/testing/frameworks.py`], {
    input: JSON.stringify(scripts.map((script) => ({ profile, tools, ...script }))),
  })
  const ours = []
  for (const { programs, limits = {} } of scripts) {
    const session = sessions.open({ profile, stubs: tools, limits })
    for (const program of programs) {
      if (program.restart) await session.reset('restart')
      ours.push([program, steady((await session.result(program.code ?? program)).reply)])
    }
    await session.dispose()
  }
  const theirs = (await judging).json().flatMap(({ replies }) => replies)
  expect(ours.length).toBeGreaterThanOrEqual(60)
  for (const [at, [program, reply]] of ours.entries())
    expect.soft(reply, JSON.stringify(program)).toEqual(steady(theirs[at]))
})

test("pydantic-ai's own stubs can be called, and reach the checker as they are", async () => {
  const stubs = `import asyncio
from typing import Any, TypedDict, NotRequired, Literal

class User(TypedDict):
    """A person."""
    name: str
    """In full."""
    role: NotRequired[Literal['a', 'b'] | None]

async def get_user(*, id: int, deep: bool = False) -> list[User]:
    """
    Finds them.

    Args:
        id: Theirs.
    """
    raise NotImplementedError()`
  const session = sessions.open({ profile: 'pydantic-ai', stubs })
  expect((await session.drafts.checkerView())[1].text).toBe(stubs)
  expect((await session.result('await get_user(id=1)')).calls).toMatchObject([{ answeredBy: 'generated', error: null }])
})

test('under pydantic-ai the verdict follows the host: only a first snippet is refused, and there is no clock', async () => {
  const session = sessions.open({ profile: 'pydantic-ai', stubs: tools })
  const objection = async () => (await session.assess("x: int = 'a'")).findings[0].isAdvisory
  expect(await objection()).toBeUndefined()
  await session.run('1')
  expect(await objection()).toBe(true)
  expect(await session.assess('import time\ntime.time()')).toMatchObject({
    verdict: 'fails',
    findings: [{ help: expect.stringContaining('no clock') }],
  })
})

test('under pydantic-ai what a limit left is rebuilt after a lost worker', async () => {
  const session = sessions.open({
    profile: 'pydantic-ai',
    stubs: tools,
    limits: { max_feed_duration_secs: 0.1, max_suspensions: 5 },
  })
  await session.run("x = await send(to='a')\nwhile True: pass")
  await session.run('for n in range(9):\n    await names()')
  sessions.services.checkpoints.dropAll(session.analyser.pipeline.resources)
  await sessions.killWorkers()
  expect(await session.value("n, 'x' in locals()")).toBe('(2, False)')
  expect((await session.host.stubState()).variables).toEqual([{ name: '_sent', module: null, preview: "['a']" }])
})
