// Kinds of file that are met in public, each with what a snippet must then be able to do.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { useSessions } from '../../testing/sessions'
import { importStubs } from '../import-stubs'

const sessions = useSessions()

/** Opens a session on the stubs, which must have no error. */
async function imported(source, profile) {
  const { text, losses } = importStubs(source, { profile })
  const session = sessions.open({ stubs: text, profile: profile ?? 'repl' })
  const { findings } = await session.host.checkStubs()
  expect(
    findings.filter(({ severity }) => severity === 'error'),
    text,
  ).toEqual([])
  return { session, text, losses: losses.join('\n') }
}

const FILES = {
  'any-subscript.py': { has: 'needle: str | Any)', names: 're.Pattern[str]' },
  'tool-name.py': {
    profile: 'fastmcp',
    has: 'Waters one flower bed.',
    holds: "'result' in await call_tool('water_bed', {'bed': 1})",
  },
  'injected-param.py': {
    profile: 'fastmcp',
    has: 'count_books(shelf: str)',
    names: 'count_books.store',
    fails: "await call_tool('count_books', {'shelf': 'a', 'store': {}})",
  },
  'field-alias.py': {
    profile: 'fastmcp',
    holds: "'result' in await call_tool('weigh_crate', {'crateNo': 1})",
    fails: "await call_tool('weigh_crate', {'crate_no': 1})",
  },
  'param-clash.yaml': { holds: "await recode(code=1, code_query='a') is None", fails: 'await recode(code=1)' },
  'allof-scalar.json': { has: "{'minimum': 1, 'maximum': 5}", holds: "1 <= (await get_review())['stars'] <= 5" },
  'local-ref.json': { holds: "type((await get_bin())['kg']) is int" },
  'discriminator.yaml': {
    has: "mode: Literal['water']\n    decks",
    holds: "(await next_ride())['mode'] in ('rail', 'water')",
  },
  'write-only.yaml': { holds: "list(await get_safe()) == ['room']", names: 'GetSafeResult.combination' },
  'outer-required.yaml': { holds: "await add_jar(body={'label': 'a'}) is None", fails: 'await add_jar(body={})' },
  'example-only.yaml': { holds: "type((await get_tide())['metres']) is float" },
}

test.for(Object.entries(FILES))('%s', async ([file, { profile, has, names, holds, fails }]) => {
  const { session, text, losses } = await imported(
    readFileSync(`${import.meta.dirname}/testing/${file}`, 'utf8'),
    profile,
  )
  if (has) expect(text).toContain(has)
  if (names) expect(losses).toContain(names)
  else expect(losses).toBe('')
  if (holds) expect(await session.value(holds)).toBe('True')
  if (fails) expect((await session.result(fails)).status).not.toBe('ok')
})

const AGENT = `import enum
from datetime import date
from decimal import Decimal
from typing import Generic, TypeVar
from uuid import UUID
from pydantic import BaseModel
from pydantic_ai import Agent, Tool
T = TypeVar('T')
class State(enum.Enum):
    OPEN = 'open'
    PAID = 'paid'
class Page(BaseModel, Generic[T]):
    items: list[T]
class Invoice(BaseModel):
    key: UUID
    total: Decimal
    due: date
def invoice(state: State = State.OPEN, tags: frozenset[str] = frozenset()) -> Invoice: ...
def invoices() -> Page[Invoice]: ...
def numbers() -> Page[int]: ...
def greet() -> str:
    return 'no docstring'
def wire() -> str: ...
TOOLS = [invoice, invoices, numbers, greet, Tool(wire, requires_approval=True)]
agent = Agent(tools=TOOLS)
`

test('under pydantic-ai a module gives async functions and dicts, whose texts look like what they are', async () => {
  const { session, text, losses } = await imported(AGENT, 'pydantic-ai')
  expect(text).toContain("async def invoice(*, state: Literal['open', 'paid'] = 'open', tags: list[str] = ...)")
  expect(text).toContain('class Page_int_(TypedDict):\n    items: list[int]')
  expect(text).toContain('class Page_Invoice_(TypedDict):\n    items: list[Invoice]')
  expect(losses).toBe('Left out, because code cannot call a tool that requires approval: wire.')
  const snippet = `from datetime import date
got = await invoice()
float(got['total']) > 0, date.fromisoformat(got['due']).year > 2000, len(got['key'])`
  expect(await session.value(snippet)).toBe('(True, True, 36)')
})

test('a body that returns text is not taken for a docstring', async () => {
  expect((await imported(AGENT)).text).toContain('def greet() -> str: ...')
})

test('a sample keyed by ids is a dict of rows, and its numbers in text stay numbers', async () => {
  const sample = { cus_101: { total: '12.50', number: '17' }, cus_102: { total: '3.00', number: '4' } }
  const { session, text } = await imported(JSON.stringify(sample))
  expect(text.match(/^class /gm)).toHaveLength(1)
  expect(text).toMatch(/-> dict\[str, \w+\]/)
  const rows = "[float(row['total']) + int(row['number']) for row in (await get_response()).values()]"
  expect(await session.value(`len(${rows}) > 0`)).toBe('True')
})

test('what a schema leaves as Any is named', async () => {
  const properties = { owner: { $ref: 'people.json#/Person' }, tags: { type: 'array' }, extra: {} }
  const { losses } = await imported(JSON.stringify({ title: 'Pet', type: 'object', properties }))
  expect(losses.split('\n')).toEqual([
    expect.stringMatching(/not in this document: Pet.owner.*people.json/),
    expect.stringMatching(/no item type: Pet.tag/),
    expect.stringMatching(/gives no type: Pet.extra/),
  ])
})

test('NotImplementedError with a text is a placeholder too', async () => {
  const session = sessions.open({ stubs: "def count() -> int:\n    raise NotImplementedError('the host has it')" })
  expect(await session.value('type(count()) is int')).toBe('True')
})
