import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'
import { format } from './format'
import { Language } from './language'

const sessions = useSessions()
const stubs =
  'from typing import TypedDict\nclass User(TypedDict):\n    email: str\n    age: int\ndef get_user(id: int) -> User:\n    """Finds a user."""'
const folder = mkdtempSync(join(tmpdir(), 'monty-playground-'))
let language: Language
let session: ReturnType<typeof sessions.open>

beforeAll(async () => {
  language = new Language(sessions.services.pool, folder)
  session = sessions.open({ stubs, modules: { 'tools.mail': 'def send(to: str) -> None: ...' } })
  await session.value("import math\ncolours = {'red': 1, \"it's\": 2}")
})
afterAll(() => {
  language.close()
  rmSync(folder, { recursive: true })
})

/** The cursor is at the `|`. */
function at(text, within = session) {
  const lines = text.slice(0, text.indexOf('|')).split('\n')
  return {
    pipeline: within.analyser.pipeline,
    start: within.startBefore(null),
    source: text.replace('|', ''),
    line: lines.length,
    column: lines.at(-1).length + 1,
  }
}
const offered = async (...where) =>
  (await language.complete(at(...where))).map(({ label, isMissing }) => (isMissing ? `~${label}` : label))

test.for([
  ['get_|', 'get_user'],
  ["'😀'; col|", 'colours'],
  ['math.sq|', 'sqrt'],
  ['from tools.mail import |', 'send'],
  ['fil|', 'filter'],
  ["get_user(1)['|']", 'email'],
  ["colours['|']", 'red'],
  ['colours[|]', "it's"],
  ["from pathlib import Path\np = Path('a')\np.ch|", '~chmod'],
])('%j offers %s', async ([text, label]) => {
  expect(await offered(text)).toContain(label)
})

test.for(['import itertools as it|', 'def fil|', 'for ma|'])(
  'no builtin is offered for a new name: %s',
  async (text) => {
    expect(await offered(text)).toEqual([])
  },
)

test('a module that the worker lacks is not offered as usable', async () => {
  const labels = await offered('import |')
  expect([labels.includes('json'), labels.includes('io')]).toEqual([true, false])
})

test("Code Mode completes tools' names, arguments and output", async () => {
  const codeMode = sessions.open({ stubs, profile: 'code-mode' })
  expect(await offered("await call_tool('|')", codeMode)).toContain('get_user')
  expect(await offered("await call_tool('get_user', {'|'})", codeMode)).toContain('id')
  expect(await offered("r = await call_tool('get_user', {'id': 1})\nr['output']['|']", codeMode)).toContain('email')
})

test('hover, signatures and definitions know the stubs and the history', async () => {
  expect(await language.hover(at('get_u|ser'))).toMatch(/id: int[\s\S]*Finds a user/)
  expect((await language.signatures(at('get_user(|)'))).signatures[0].label).toContain('id: int')
  expect(await language.definition(at('get_u|ser'))).toEqual({ module: null, line: 5 })
  expect(await language.definition(at('col|ours'))).toEqual({ cellId: session.view.cells[0].id, line: 2 })
  expect(await language.definition({ ...at(`${stubs}\nme: Us|er`), stubModule: null })).toEqual({ line: 2, column: 7 })
})

test.for([
  ['l|en', /^Return the number of items.*def len/s],
  ['str.s|plit', /^Return a list of the substrings.*def split/s],
  ['math.s|qrt', /^Return the square root.*def sqrt/s],
  ['get_u|ser', /^Finds a user.*id: int/s],
])('%s is described by its docstring and then its type', async ([text, expected]) => {
  expect(await language.describe(at(text))).toMatch(expected)
})

test('ty is started again after it dies', async () => {
  await offered('get_|')
  process.kill(language.ty.server.pid, 'SIGKILL')
  await expect.poll(() => language.ty.server.isAlive).toBe(false)
  await expect.poll(() => offered('get_|'), { timeout: 20_000 }).toContain('get_user')
})

test('Ruff formats, and says why if it cannot', async () => {
  expect(await format("x=await  f( 'a' )")).toBe("x = await f('a')")
  await expect(format('def (')).rejects.toThrow('Not formatted')
})
