import { chmodSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { isRunning } from '../../../../../e2e/processes'
import { folderWith, PYTHON_ENV, python } from '../../../../cli/testing/cli'
import { sameResult } from '../../../files/recorded-results'
import { stubsOf, useSessions } from '../../../testing/sessions'
import { Toolbox } from '../toolbox'
import { interpreterFor, pythonOrigin } from './python-origin'
import { openPythonTools } from './python-tools'

const sessions = useSessions()
const TESTING = join(import.meta.dirname, '../testing')
const LIBRARY = join(TESTING, 'library.py')
beforeAll(() => void vi.stubEnv('PYTHONPATH', PYTHON_ENV.PYTHONPATH))

async function connected(given, { timeouts, python, approve = async () => null, ...settings } = {}) {
  const source = await openPythonTools(pythonOrigin(given, python), timeouts)
  onTestFinished(() => source.close())
  const toolbox = new Toolbox([source], false, approve)
  const session = sessions.open({ toolbox, ...settings })
  toolbox.watch((renewed) => session.host.setToolbox(renewed))
  return { source, session }
}

test('in the REPL, values and exceptions cross as they do with the official client', async () => {
  const calls = [
    ...['plain', 'times', 'more', 'enum', 'uuid', 'model'].map((name) => `sample('${name}')`),
    ...['own', 'number', 'database', 'json', 'network'].map((name) => `fail('${name}')`),
    "echo(*sample('plain'), *sample('times'), sample('more')[1], pair=sample('more')[0], key=frozenset([-0.0]))",
    "add_book('a'), add_book('b', year=1)",
    "await lend({'title': 'a'})",
  ]
  const programs = calls.map(
    (call) => `try:\n    got = ${call}\nexcept Exception as error:\n    got = error\nrepr(got)`,
  )
  const judging = python([join(TESTING, 'judge.py'), 'monty'], { input: JSON.stringify([programs]) })
  const { session } = await connected(LIBRARY, { typeCheck: 'off' })
  const ours = []
  for (const program of programs) ours.push((await session.result(program.replace(/repr\(got\)$/, 'got'))).value)
  expect(ours).toEqual(JSON.parse((await judging).stdout.trim().split('\n').at(-1)))
})

test("the stubs pass the check, and a tool's prints and traceback go to the call log", async () => {
  const approve = vi.fn(async () => null)
  const { session } = await connected(LIBRARY, { approve })
  session.host.setStubs(stubsOf(session.tools.offered.stubText()))
  expect((await session.host.checkStubs()).findings.filter(({ severity }) => severity === 'error')).toEqual([])
  expect((await session.result('add_book(1)')).status).toBe('refused')
  const { calls, output } = await session.result("add_book('Emma')\nfail('own')")
  expect([output, approve.mock.calls[0][0].detail]).toEqual([[], "'Emma'"])
  expect(calls).toMatchObject([
    { output: 'adding Emma\n' },
    { output: expect.stringMatching(/library\.py", line \d+, in fail[\s\S]*Overdue/) },
  ])
})

test('plain functions are handed to each framework, and the saved session needs no Python', async () => {
  const { session, source } = await connected(LIBRARY, { profile: 'pydantic-ai' })
  const loan = "{'book': {'title': 'a', 'year': 2000, 'added': '2025-03-04'}, 'fee': '1.50'}"
  expect(await session.value("await lend(book={'title': 'a', 'added': '2025-03-04'})")).toBe(loan)
  expect((await session.result("await lend(book={'title': 'a', 'year': 0})")).error.message).toMatch('greater than 0')
  // As in production, a plain function runs on another thread.
  expect((await session.result("await add_book(title='a')")).error.message).toMatch('created in a thread')
  const values = ({ view }) => view.cells.map(({ recorded }) => [recorded.value, recorded.error])
  expect(values(await sessions.reopen(session))).toEqual(values(session))
  const kept = sessions.open({ profile: 'pydantic-ai', stubs: session.tools.asStubs() })
  expect(await kept.value(session.view.cells[0].source)).toBe(loan)

  session.setSettings({ ...session.view.settings, profile: 'fastmcp' })
  expect(await session.value("await call_tool('lend', {'book': {'title': 'a', 'added': '2025-03-04'}})")).toBe(loan)
  expect(source.under('fastmcp').warnings).toEqual([expect.stringMatching(/does not take echo.*\*args/)])
})

test('a framework that is not installed is named, with how to install it', async () => {
  const folder = folderWith({ 'tools.py': 'def one() -> int: return 1', python: '#!/bin/sh\nexec python3 -E -S "$@"' })
  chmodSync(`${folder}/python`, 0o755)
  const { session } = await connected(`${folder}/tools.py`, { profile: 'pydantic-ai', python: `${folder}/python` })
  expect((await session.result('await one()')).error.message).toMatch("-m pip install 'pydantic-ai-harness[code-mode]'")
})

test('a hang, a Stop and a crash each cost one call, and no process is left', async () => {
  const { session, source } = await connected(LIBRARY, { timeouts: { start: 30, call: 1 } })
  const [pid, child] = [await session.value('block(0)'), await session.value('start_child()')]
  for (const call of ['block(60)', 'await wait(60)'])
    expect((await session.result(call)).error.message).toMatch('did not answer in 1 s')
  const blocked = session.result('block(60)')
  await vi.waitFor(() => expect(session.view.cells.at(-1).result.calls).toHaveLength(1), {
    timeout: 20_000,
    interval: 5,
  })
  await session.stop()
  expect([(await blocked).status, await session.value('block(0)')]).toEqual(['stopped', pid])

  expect((await session.result('crash()')).error.message).toMatch(/exit status 3.*afresh/s)
  const next = await session.value('block(0)')
  await source.close()
  await vi.waitFor(() => expect([pid, child, next].map(isRunning)).toEqual([false, false, false]))
})

test('an edit reloads the file, and one that breaks it names its cause', async () => {
  const path = `${folderWith({ 'tools.py': 'def one() -> int: return 1' })}/tools.py`
  const { session, source } = await connected(path)
  writeFileSync(path, 'import no_such_package\ndef one() -> int: return 1')
  expect((await session.result('one()')).error.message).toMatch(
    /needs the package no_such_package, which python3 does not have/,
  )
  writeFileSync(path, 'def one() -> int: return 11\ndef two() -> int: return 2')
  await vi.waitFor(() => expect(source.tools).toHaveLength(2), { timeout: 20_000 })
  expect(await session.value('one(), two()')).toBe('(11, 2)')
})

test('an edit to a module that the file imports reloads it too, also after one that broke it', async () => {
  const folder = folderWith({
    'tools.py': 'import rates\ndef rate() -> int:\n    import lazy\n    return rates.RATE + lazy.MORE',
    'rates.py': 'RATE = 1',
    'lazy.py': 'MORE = 10',
  })
  const { session } = await connected(`${folder}/tools.py`)
  const after = async (file, text) => {
    writeFileSync(`${folder}/${file}`, text)
    const { value, error } = await session.result('rate()')
    return value ?? error.message
  }
  expect(await after('rates.py', 'RATE = 2')).toBe('12')
  expect(await after('lazy.py', 'MORE = 20')).toBe('22')
  expect(await after('rates.py', 'RATE = (')).toMatch(/rates.py[\s\S]*SyntaxError/)
  expect(await after('rates.py', 'RATE = 3')).toBe('23')
})

const TOOLSET = `import os, time
from pydantic_ai import FunctionToolset, RunContext
deps = 7
toolset = FunctionToolset()
@toolset.tool
def price(ctx: RunContext[int], count: int) -> dict[str, int]:
    return {'cents': ctx.deps * count, 'pid': os.getpid()}
@toolset.tool_plain
def block() -> None:
    time.sleep(60)
`

test('a toolset gets its deps, and a Stop does not leave its function running on a thread', async () => {
  const { session } = await connected(`${folderWith({ 'tools.py': TOOLSET })}/tools.py`, { profile: 'pydantic-ai' })
  expect(await session.value("(await price(count=2))['cents']")).toBe('14')
  const pid = await session.value("(await price(count=2))['pid']")
  const blocked = session.result('await block()')
  await setTimeout(300)
  await session.stop()
  expect((await blocked).status).toBe('stopped')
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 10_000 })
})

test.for([
  ['def broken(:', '', /line 1[\s\S]*SyntaxError/],
  ['_x = 1', '', /it has no tools/],
  ['def f(): ...', ':g', /no object called g/],
  ['import sys\nsys.exit(2)', '', /SystemExit/],
])('a file that cannot be used says why: %j', async ([text, object, message]) => {
  await expect(openPythonTools(pythonOrigin(`${folderWith({ 'tools.py': text })}/tools.py${object}`))).rejects.toThrow(
    message,
  )
})

test("the project's virtual environment runs it, unless another Python is named", () => {
  const root = folderWith({ '.venv/bin/python': '', 'app/tools.py': '' })
  expect(interpreterFor(pythonOrigin(`${root}/app/tools.py`))).toBe(`${root}/.venv/bin/python`)
  expect(interpreterFor(pythonOrigin(`${root}/app/tools.py`, 'python3.12'))).toBe('python3.12')
})

test('kept as stubs, the tools answer as they did', async () => {
  const { session } = await connected(LIBRARY)
  const programs = [`add_book(title='a'), add_book(title='b', year=1)`, `add_book(title='c')`]
  for (const program of programs) await session.run(program)
  expect(await session.assess(`add_book(title='new')`)).toMatchObject({
    verdict: 'runs',
    reason: expect.stringContaining('add_book'),
  })
  const { code } = session.tools.list().find(({ name }) => name === 'add_book')
  expect(code).toMatch(/^add_book\(title='.+'\)$/)

  const kept = sessions.open({ stubs: session.tools.asStubs() })
  for (const [at, program] of programs.entries())
    expect(sameResult((await kept.run(program)).recorded, session.view.cells[at].recorded)).toBe(true)
  expect(await kept.result(code)).toMatchObject({ value: '3', findings: [] })
})

const ORDERS = `from dataclasses import dataclass
@dataclass
class Order:
    item: str
def price(item: str, count: int = 1) -> str:
    return f'{count} EUR'
def find(number: int) -> int:
    raise LookupError('none')
def place(order: Order) -> int:
    return len(order.item)
`

test.for(['def price(item: str) -> str: ...', 'def price(item: str, count: int = 1) -> float:\n    return 1.5'])(
  'a saved session runs without its tools, even if it had the stub %j',
  async (stubs) => {
    const { session } = await connected(join(folderWith({ 'tools.py': ORDERS }), 'tools.py'), { stubs })
    await session.run("price('a', count=3).lower()")
    const reopened = await sessions.reopen(session)
    await reopened.revisions.runAll()
    expect(reopened.view.cells[0].result).toMatchObject({ value: "'3 eur'", findings: [] })
    expect(reopened.host.stubs[0].source.includes('return 1.5')).toBe(stubs.includes('return 1.5'))
  },
)

test.for(['...', "return {'id': 0}"])("a tool's class replaces that of a stub whose body is %s", async (body) => {
  const user = 'from typing import TypedDict\nclass User(TypedDict):\n    id: int\n'
  const tools = `${user}    name: str\ndef get_user() -> User:\n    return {'id': 1, 'name': 'Ada'}\n`
  const stubs = `${user}def get_user() -> User:\n    ${body}\n`
  const { session } = await connected(join(folderWith({ 'tools.py': tools }), 'tools.py'), { stubs })
  expect(await session.value("get_user()['name']")).toBe("'Ada'")
  expect((await sessions.reopen(session)).view.cells[0].result).toMatchObject({ value: "'Ada'", findings: [] })
})

test('kept as stubs, a tool that only raised still raises, and one that took an object keeps its answer', async () => {
  const { session } = await connected(join(folderWith({ 'tools.py': ORDERS }), 'tools.py'))
  for (const program of ['find(7)', "place(Order(item='tea'))"]) await session.run(program)
  const kept = sessions.open({ stubs: session.tools.asStubs() })
  expect((await kept.result('find(7)')).error.type).toBe('LookupError')
  expect(await kept.value("place(Order(item='tea'))")).toBe('3')
})

test('under Code Mode, a dict stands for a class', async () => {
  const { session } = await connected(join(folderWith({ 'tools.py': ORDERS }), 'tools.py'), { profile: 'code-mode' })
  expect(await session.value("(await call_tool('place', {'order': {'item': 'tea'}}))['output']")).toBe('3')
})

test('a snippet that ran before its tool was connected fails in the saved session too', async () => {
  const { session } = await connected(LIBRARY, { profile: 'pydantic-ai' })
  const { toolbox } = session.host
  session.host.setToolbox(new Toolbox([], false, async () => null))
  const call = "await lend(book={'title': 'a', 'added': '2025-03-04'})"
  await session.run(call)
  session.host.setToolbox(toolbox)
  await session.run(call)
  const errors = ({ view }) => view.cells.map(({ recorded }) => recorded.error)
  expect(errors(session)).toEqual([expect.stringContaining('lend'), null])
  expect(errors(await sessions.reopen(session))).toEqual(errors(session))
})
