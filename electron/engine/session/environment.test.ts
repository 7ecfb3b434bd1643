// The host's files, variables, clock and inputs, and how they go back and forth with the rest of a session.

import { truncateSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { folderWith, python } from '../../cli/testing/cli'
import { LOGGED_CHARS } from '../host/call-log'
import { repr } from '../monty/repr'
import { useSessions } from '../testing/sessions'
import { readingCode } from './reading-code'

const sessions = useSessions()
const files = { '/data/log.txt': 'start\n' }
const append = (text) => `with open('log.txt', 'a') as f:\n    f.write('${text}\\n')`
const READ = "open('/data/log.txt').read().split()"

describe.for(['repl', 'python_repl', 'code-mode'])('under %s', (profile) => {
  test('files rewind, undo, branch and follow a delete', async () => {
    const session = sessions.open({ files, profile })
    const first = await session.run(append('a'))
    const second = await session.run(append('b'))
    await session.revisions.rewind(first.id)
    expect(session.files.bytes('/data/log.txt').toString()).toBe('start\na\n')
    await session.revisions.undo()
    expect((await session.branch(first.id).run(READ)).result.value).toBe("['start', 'a']")
    expect(await session.value(READ)).toBe("['start', 'a', 'b']")
    await session.revisions.remove(second.id)
    expect(session.view.cells.at(-1).result.value).toBe("['start', 'a']")
    expect((await sessions.reopen(session)).view.cells.map(({ previous }) => previous)).toEqual([null, null])
  })

  test("a preview's writes are dropped, and a lost worker costs none", async () => {
    const session = sessions.open({ files, profile })
    await session.run(append('a'))
    expect((await session.assess(append('preview'))).verdict).toBe('runs')
    await sessions.killWorkers()
    expect(await session.value(READ)).toBe("['start', 'a']")
  })

  test('variables, inputs and the clock reach a snippet', async () => {
    const osPolicy = { datetime: '2025-07-01T09:00:00Z', timezone: 'Europe/London', sleep: 'zero' }
    const session = sessions.open({ profile, env: { REGION: 'EU' }, inputs: { limit: '3' }, osPolicy })
    const source =
      "import os, time, datetime\ntime.sleep(500)\nos.environ['REGION'], os.getenv('PATH', 'none'), limit, str(datetime.datetime.now())"
    expect(await session.result(source)).toMatchObject({
      value: "('EU', 'none', 3, '2025-07-01 10:00:00')",
      notices: [],
    })
  })
})

test('Stop takes back what the snippet wrote', async () => {
  const session = sessions.open({ files })
  const running = session.run(`${append('a')}\nprint('written')\nimport time\ntime.sleep(60)`)
  await expect.poll(() => session.view.cells[0].result?.output.length).toBe(1)
  await session.stop()
  await running
  expect(await session.value(READ)).toBe("['start']")
})

test('an edit of a file replays the snippets that used files, and can be undone', async () => {
  const session = sessions.open({ files })
  await session.run(`${append('a')}\nopen('new.txt', 'w').write('new')`)
  expect(session.files.list('/data').entries).toMatchObject([
    { change: 'changed', isOwn: true },
    { change: 'added', isOwn: false },
  ])
  expect(session.files.view('/data/log.txt').diff).toBe('@@ -1,1 +1,2 @@\n start\n+a\n')
  await session.files.put([{ path: '/data/log.txt', bytes: Buffer.from('mine\n') }])
  expect(session.files.view('/data/log.txt')).toMatchObject({ textAtStart: 'mine\n', text: 'mine\na\n' })
  expect(() => session.files.rename('/data/log.txt', '/data/new.txt')).toThrow('already there')
  await session.files.remove('/data/log.txt')
  await session.revisions.undo()
  expect(await session.value(`${READ}, open('new.txt').read()`)).toBe("(['mine', 'a'], 'new')")
})

test('files that the session cannot hold are refused, and change nothing', () => {
  const { files: held } = sessions.open({ files })
  const file = (path, size = 0) => ({ path, bytes: new Uint8Array(size) })
  expect(() => held.put([file('/data/log.txt/inner')])).toThrow('there is already a file /data/log.txt')
  expect(() => held.put([file('/data/../x')])).toThrow('must be plain')
  expect(() => held.put([file('/data/big', 12e6)])).toThrow('at most 15 MB of files. Mount the folder instead')
  expect(() => held.put(Array.from({ length: 2_000 }, (_, at) => file(`/data/${at}`)))).toThrow('at most 2,000 files')
  expect(held.own.map(({ path }) => path)).toEqual(['/data/log.txt'])
})

test('a granted folder is read when it is asked for: 50 MB works, with what a default host would do past it', async () => {
  const diskPath = folderWith({ 'big.csv': 'a,1\n'.repeat(12_600_000), huge: '' })
  truncateSync(`${diskPath}/huge`, 201e6)
  const session = sessions.open({ folders: [{ diskPath, mountPath: '/in' }] })
  expect(await session.result("open('big.csv').read().count('\\n')")).toMatchObject({
    value: '12600000',
    notices: expect.arrayContaining([expect.stringContaining('memory_usage_limit')]),
  })
  expect((await session.result("open('huge').read()")).error.message).toBe(
    'mount memory usage limit of 200 MB exceeded',
  )
})

test('a replay says so when a granted file has changed', async () => {
  const diskPath = folderWith({ 'n.txt': '1' })
  const session = sessions.open({ folders: [{ diskPath, mountPath: '/in' }] })
  sessions.services.checkpoints.budgetBytes = 1
  await session.run("n = open('n.txt').read()")
  writeFileSync(`${diskPath}/n.txt`, '2')
  await sessions.killWorkers()
  await session.run('n')
  sessions.services.checkpoints.budgetBytes = 256e6
  expect(session.view.notice).toContain('a file that has changed')
})

test('a module in a mount runs, but a checker refuses it, as on a real host', async () => {
  const session = sessions.open({ files: { '/app/rules.py': 'def half(n):\n    return n / 2\n' } })
  const source = 'import rules\nrules.half(3)'
  expect((await session.result(source)).findings).toMatchObject([
    { code: 'import-not-found', help: expect.stringContaining('in a mount') },
  ])
  expect(await session.result(source, true)).toMatchObject({ value: '1.5', findings: [] })
})

test('the working directory is set once, so that chdir lasts', async () => {
  const session = sessions.open({ files: { '/data/a/': '', '/data/b/': '' }, cwd: '/data/a' })
  expect(await session.value("import os\nbefore = os.getcwd()\nos.chdir('../b')\nbefore")).toBe("'/data/a'")
  expect(await session.value('os.getcwd()')).toBe("'/data/b'")
})

test('a host with no mount and no variables refuses, and says what it lacks', async () => {
  const session = sessions.open()
  expect(await session.result("open('sales.csv')")).toMatchObject({
    lacked: { kind: 'file', path: '/sales.csv' },
    findings: [{ help: expect.stringContaining('A host can mount a folder') }],
  })
  expect((await session.result("import os\nos.getenv('KEY')")).lacked).toEqual({ kind: 'variable', name: 'KEY' })
})

test('inputs come again with each snippet, have types, and may shadow a builtin', async () => {
  const inputs = {
    sum: '4',
    rows: "[{'n': 1}]",
    day: 'date(2025, 3, 1)',
    days: '[date(2025, 1, d) for d in (1, 2)]',
    order: 'Order(7)',
  }
  const session = sessions.open({
    inputs,
    stubs: 'from dataclasses import dataclass\n@dataclass\nclass Order:\n    id: int',
  })
  expect(await session.result('sum += 1\nrows.clear()\nsum, day.year, days[1].day, order.id')).toMatchObject({
    value: '(5, 2025, 2, 7)',
    findings: [],
  })
  expect(await session.value("sum, rows[0]['n']")).toBe('(4, 1)')
  expect((await session.result("rows[0]['n'].upper()")).status).toBe('refused')
  expect(await session.value("#<- sum = 'own'\n#<- only = 2\nsum.upper() * only")).toBe("'OWNOWN'")
  expect(await session.value('only + 1')).toBe('3')
})

test('a bad expression is named, and costs the session nothing', async () => {
  const session = sessions.open({ stubs: 'def f() -> int: ...' })
  await session.run('kept = 1')
  const { settings } = session.view
  session.setSettings({
    ...settings,
    inputs: { a: '1 +', b: 'nope', c: '3' },
    behaviours: { f: { replies: ['raise KeyError()', 'raise Nope()'] } },
  })
  expect((await session.host.checkSettings()).map(({ key }) => key.join('.'))).toEqual([
    'inputs.a',
    'inputs.b',
    'stubs.f.replies',
  ])
  expect((await session.result('kept')).error.message).toMatch(/^the input 'a' raised SyntaxError/)
  session.setSettings(settings)
  expect(await session.value('kept')).toBe('1')
})

test('freezing the clock makes a session repeatable, in its stubs too, and Undo thaws it', async () => {
  const session = sessions.open({ stubs: 'import time\ndef stamp() -> float:\n    return time.time()' })
  expect((await session.result('import time\nthen = time.time()\nthen, stamp()')).readsClock).toBe(true)
  await session.freezeClock()
  expect(session.view.cells[0].result.readsClock).toBeUndefined()
  expect((await sessions.reopen(session)).view.cells[0]).toMatchObject({ previous: null, result: { status: 'ok' } })
  await session.revisions.undo()
  expect(session.view.settings.osPolicy).toBeUndefined()
})

test('a new clock holds from the next snippet, and a replay gives each snippet its own', async () => {
  const session = sessions.open({ osPolicy: { datetime: '2001-01-01' } })
  await session.run('from datetime import date\nyears = [date.today().year]')
  session.setSettings({ ...session.view.settings, osPolicy: { datetime: '2002-01-01' } })
  await session.run('years.append(date.today().year)')
  sessions.services.checkpoints.dropAll(session.analyser.pipeline.resources)
  await sessions.killWorkers()
  expect(await session.value('years')).toBe('[2001, 2002]')
})

test('a restart forgets the variables, and a reset the stubs; the files stay', async () => {
  const session = sessions.open({
    files,
    stubs: '_seen = []\ndef tick() -> int:\n    _seen.append(1)\n    return len(_seen)',
  })
  await session.run(`n = tick()\n${append('a')}`)
  await session.reset('restart')
  expect((await session.result('n')).status).toBe('refused')
  expect(await session.value(`m = tick()\nm, ${READ}`)).toBe("(2, ['start', 'a'])")
  expect((await session.host.stubState()).variables).toEqual([{ name: '_seen', module: null, preview: '[1, 1]' }])
  await session.reset('reset-stubs')
  await session.revisions.undo()
  expect((await session.host.stubState()).variables[0].preview).toBe('[1, 1]')
  await session.reset('reset-stubs')
  await sessions.killWorkers()
  expect(await session.value('m, tick()')).toBe('(2, 1)')
  expect(
    (await sessions.reopen(session)).view.cells.filter(({ previous, phase }) => previous || phase !== 'done'),
  ).toEqual([])
})

test.for(['repl', 'code-mode'])(
  'under %s a stub gives its scripted replies and fails on its call, over the session',
  async (profile) => {
    const behaviours = {
      f: { replies: ['10', "raise KeyError('k')", '30'], fail_on_call: 4, raises: "TimeoutError('slow')" },
    }
    const session = sessions.open({ profile, behaviours, stubs: 'def f() -> int:\n    return 0' })
    const call = profile === 'repl' ? 'f()' : "(await call_tool('f', {}))['output']"
    const outcomes = () => session.view.cells.map(({ result }) => result.value ?? result.error.type)
    for (let times = 0; times < 5; times++) {
      await session.assess(call)
      await session.run(call)
    }
    expect(outcomes()).toEqual(['10', 'KeyError', '30', 'TimeoutError', '0'])
    await session.revisions.remove(session.view.cells[0].id)
    expect(outcomes()).toEqual(['10', 'KeyError', '30', 'TimeoutError'])
  },
)

test('get_type_hints gives what the official client gives', async () => {
  const stubs = `import datetime, decimal, pathlib
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypedDict
class Row(TypedDict):
    a: int
@dataclass
class Point:
    x: int
    tags: list[str]
Rows = list[Row]
def f(a: int, b: Rows, c: 'Point', d: datetime.date, e: Literal["a", 1], g: Any, h: pathlib.Path, i: int | None,
      j: decimal.Decimal, k: dict[str, Point], m: tuple[int, ...], n: Annotated[bytes, 'x'], plain=1, *rest: float) -> None: ...`
  const source = 'import typing\nprint(typing.get_type_hints(f), typing.get_type_hints(Point))'
  const official = await python([
    '-c',
    `${stubs}\nimport sys, pydantic_monty as m\nwith m.Monty() as pool, pool.checkout() as s:\n    s.feed_run(sys.argv[1], external_lookup={'f': f, 'Point': m.ClassType(Point)})`,
    source,
  ])
  expect(official.stdout).toContain("'b': 'list[__main__.Row]'")
  expect((await sessions.open({ stubs }).result(source)).output[0].text).toBe(official.stdout)
})

test.for([
  ['sales 2025.csv', 'région,total\nEU,30\n', "[{'région': 'EU', 'total': '30'}]"],
  ['excel.CSV', '\ufeffa;b\r\n"x,\r\ny";2\r\n', "[{'a': 'x,\\r\\ny', 'b': '2'}]"],
  ['list.tsv', Buffer.from('\ufeffa\tb\n1\t2\n', 'utf16le'), "[{'a': '1', 'b': '2'}]"],
  ['old.csv', Buffer.from('a\né\n', 'latin1'), "[{'a': '\ufffd'}]"],
  ['json.json', '\ufeff{"a": 1.0}', "{'a': 1.0}"],
  ["it's.jsonl", '1\n\n2\n', '[1, 2]'],
  ['2.toml', 'a = 1', "{'a': 1}"],
  ['photo.png', Buffer.from([0x89, 0, 1]), '3'],
])('the code that is offered for %s passes the check and reads it', async ([name, content, value]) => {
  const path = `/data/${name}`
  const session = sessions.open({ files: { [path]: content } })
  expect(await session.value(readingCode({ path, bytes: Buffer.from(content) }))).toBe(value)
})

test("a long file's text reaches the snippet whole, and the call log shows its start", async () => {
  const text = `\uFEFF${'é😀'.repeat(50_000)}`
  const session = sessions.open({ files: { '/data/long.txt': text } })
  const { value, calls } = await session.result(
    "text = open('/data/long.txt').read()\n(len(text), text[:2], text[-1], text.count('😀'))",
  )
  expect(value).toBe("(100001, '\\ufeffé', '😀', 50000)")
  expect(calls.at(-1).result).toBe(repr(text, LOGGED_CHARS))
})
