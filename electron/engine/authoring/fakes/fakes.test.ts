import { describe, expect, test } from 'vitest'
import { readSession } from '../../files/read-session'
import { readCase, stubsOf, useSessions } from '../../testing/sessions'
import { fakesFor } from '../session-fakes'
import { tryFakes } from '../testing/try-fakes'
import { writeFakes } from '.'

const sessions = useSessions()
const DESK = readCase('desk-api.pyi')

function opened(stubs, settings = {}) {
  const session = sessions.open({ typeCheck: 'off', ...settings })
  session.host.setStubs(stubs)
  return session
}

test('a shop gets bodies under which each of its snippets gives True', async () => {
  const document = readSession(readCase('shop-api.py'))
  const { stubs, left } = await fakesFor(document)
  expect(left).toEqual([])
  const session = sessions.start({ ...document, stubs })
  await session.revisions.runAll()
  expect(session.view.cells.map(({ result }) => result.value ?? result.error ?? result.findings)).toEqual(
    Array(8).fill('True'),
  )
  expect((await session.host.checkStubs()).findings.filter(({ severity }) => severity === 'error')).toEqual([])
})

describe('a help desk and a bookshop, in dataclasses and camel case', () => {
  const fakes = () => writeFakes(stubsOf(DESK))

  test('every body passes the checker, runs and keeps its contract; the rest are named', async () => {
    const written = fakes()
    expect([...(await tryFakes(sessions, written))].filter(([, problem]) => problem)).toEqual([])
    expect(written.left.map(({ name }) => name)).toEqual(['forecast', 'send_email', 'delete_user_avatar'])
    expect(written.stubs[0].source).toContain('def send_email(to: str, subject: str) -> None: ...')
  })

  const ALL_TICKETS = 'tickets = [await get_ticket(each.number) for each in (await list_tickets(per_page=100)).items]\n'
  test.for([
    ['every Literal occurs', "{each.status for each in tickets} == {'open', 'pending', 'closed'}"],
    [
      'a date goes with the status',
      "all((each.closed_at is not None) == (each.status == 'closed') for each in tickets)",
    ],
    ['dates are in order', 'all(each.closed_at > each.created_at for each in tickets if each.closed_at)'],
    ['tags differ', 'all(len(set(each.tags)) == len(each.tags) for each in tickets)'],
    [
      'a nested row is the listed one',
      'all([await get_user(t.assignee.login) == t.assignee for t in tickets if t.assignee])',
    ],
    [
      'an email fits its name',
      'all(t.assignee.name.split()[0].lower()[:2] in t.assignee.email for t in tickets if t.assignee)',
    ],
    [
      'a summary shows its row',
      '[each.title for each in (await list_tickets(per_page=100)).items] == [each.title for each in tickets]',
    ],
    [
      'counts agree',
      "await count_tickets('open') == (await list_tickets('open')).total == len([t for t in tickets if t.status == 'open'])",
    ],
    ['pages end', '[(await list_tickets(page=n)).has_more for n in (1, 50)] == [True, False]'],
    [
      'text is searched',
      'tickets[3] in await search_tickets(tickets[3].title.upper()) and await search_tickets("zzzz") == []',
    ],
    [
      'a child belongs to its parent',
      "c = await add_comment(tickets[0].number, 'hi')\nc in await list_comments(tickets[0].number) and c not in await list_comments(tickets[1].number)",
    ],
    [
      'closing sets the date too',
      "t = await create_ticket('x')\nt = await close_ticket(t.number)\nt.status == 'closed' and t.closed_at is not None",
    ],
    [
      'a bound filters',
      "years = [b['year'] for b in searchBooks(minYear=2000)['books']]\nlen(years) > 0 and min(years) >= 2000",
    ],
    [
      'an update keeps the rest',
      "b = searchBooks()['books'][0]\nupdateBook(b['isbn'], title='T')\ngetBook(b['isbn']) == {**b, 'title': 'T'}",
    ],
    ['an offset pages', 'listSales(offset=2, limit=3) == listSales(limit=5)[2:]'],
  ])('%s', async ([, source]) => {
    expect(await opened(fakes().stubs).value(ALL_TICKETS + source)).toBe('True')
  })

  test('the same stubs give the same text, and a second time adds nothing', () => {
    expect(fakes().stubs).toEqual(fakes().stubs)
    expect(writeFakes(fakes().stubs)).toMatchObject({ written: [], stubs: fakes().stubs })
  })
})

const USERS = `from typing import TypedDict

class User(TypedDict):
    id: int
    name: str

def list_users() -> list[User]: ...
def get_user(id: int) -> User: ...
`

test('a body that exists is left as it is', () => {
  const own = "def whoami() -> User:\n    return {'id': 0,   'name': 'me'}  # mine\n"
  const { stubs, written } = writeFakes(stubsOf(USERS + own))
  expect(written).toEqual(['list_users', 'get_user'])
  expect(stubs[0].source).toContain(own)
})

test('a stub that is added later uses the table that is there, with the rows that the user changed', async () => {
  const first = writeFakes(stubsOf(USERS)).stubs[0].source.replace(/'name': '[^']*'/, "'name': 'Edited'")
  const { stubs, written } = writeFakes(stubsOf(`${first}\ndef delete_user(id: int) -> None: ...\n`))
  expect(written).toEqual(['delete_user'])
  expect(await opened(stubs).value("a, b = list_users()[:2]\ndelete_user(b['id'])\na['name'], b in list_users()")).toBe(
    "('Edited', False)",
  )
})

test('modules get fakes too', async () => {
  const { stubs, written } = writeFakes(stubsOf('', { 'crm.people': USERS }))
  expect(written).toEqual(['crm.people.list_users', 'crm.people.get_user'])
  expect(
    await opened(stubs).value(
      "from crm.people import list_users, get_user\nu = list_users()[2]\nget_user(u['id']) == u",
    ),
  ).toBe('True')
})

test("a module's fakes do without the tables of the global stubs", async () => {
  const alerts = `from typing import TypedDict
class Alert(TypedDict):
    id: int
    user_id: int
def create_alert(user_id: int) -> Alert: ...
def list_alerts(user_id: int) -> list[Alert]: ...
`
  const { stubs, left } = writeFakes(stubsOf(USERS, { alerts }))
  expect(left).toEqual([])
  expect(await opened(stubs).value('import alerts\nalerts.create_alert(1) in alerts.list_alerts(1)')).toBe('True')
})

test('recorded answers are among the rows', async () => {
  const text = `# /// monty-playground\n# format = 2\n# answers = "recorded"\n# ///\n\n# %% [stubs]\n${USERS}\n# %%\nget_user(77)\n#-> get_user(77) => {'id': 77, 'name': 'Real Person'}\n`
  const { stubs } = await fakesFor(readSession(text))
  expect(await opened(stubs).value("{'id': 77, 'name': 'Real Person'} in list_users()")).toBe('True')
})

test('rows inside two envelopes, an empty reply and a Mapping argument all get bodies that hold', async () => {
  const written = writeFakes(
    stubsOf(`from typing import Any, Mapping, TypedDict
class Hook(TypedDict):
    id: int
    headers: dict[str, str]
class Hooks(TypedDict):
    hooks: list[Hook]
    revision: int
class Reply(TypedDict):
    data: Hooks
def list_hooks() -> Reply: ...
def create_hook(headers: Mapping[str, str]) -> Hook: ...
def delete_hook(id: int) -> dict[str, Any]: ...
`),
  )
  expect([written.left, [...(await tryFakes(sessions, written)).values()]]).toEqual([[], [null, null, null]])
  const deleted =
    "before = list_hooks()['data']['hooks']\ndelete_hook(1)\nlen(before) - len(list_hooks()['data']['hooks'])"
  expect(await opened(written.stubs).value(deleted)).toBe('1')
})
