import { positionAt } from '@shared/positions'
import { expect, test } from 'vitest'
import { writeSession } from '../../files/write-session'
import { useSessions } from '../../testing/sessions'
import { Renaming } from '.'

const sessions = useSessions()
const STUBS = `from typing import TypedDict

class Invoice(TypedDict):
    id: int
    total: float

class Cart(TypedDict):
    total: int

def get_invoice(number: int) -> Invoice:
    return {'id': number, 'total': 2.5}

def get_cart() -> Cart:
    return Cart(total=3)
`

async function sessionWith(sources, options = {}) {
  const session = sessions.open({ stubs: STUBS, ...options })
  for (const source of sources) await session.run(source)
  return session
}

/** The cursor is at the start of `text` in the global stubs. */
function at(session, text, source = '') {
  const stubs = session.host.stubs[0].source
  return new Renaming(session, { source, editing: null, stubModule: null, ...positionAt(stubs, stubs.indexOf(text)) })
}

const sourcesOf = (session) => session.view.cells.map(({ source }) => source)
const valuesOf = (session) =>
  session.view.cells.map(({ result }) => result.value ?? result.error?.type ?? result.status)

test('a function is renamed in stubs, snippets, the prompt, scripts and call lines, as one step', async () => {
  const behaviours = { get_invoice: { replies: ["{'id': 9, 'total': 1.0}"] } }
  const session = await sessionWith(
    ["get_invoice(1)['id']", "def f(get_invoice):\n    return get_invoice\n'get_invoice'"],
    { behaviours },
  )
  const before = writeSession(session.document)
  expect(await at(session, 'get_invoice', 'get_invoice(3)').renameTo('fetch')).toBe('fetch(3)')
  expect(sourcesOf(session)).toEqual(["fetch(1)['id']", "def f(get_invoice):\n    return get_invoice\n'get_invoice'"])
  expect(valuesOf(session)).toEqual(['9', "'get_invoice'"])
  expect(writeSession(session.document)).toContain('#-> fetch(1)')
  await session.revisions.undo()
  expect(writeSession(session.document)).toBe(before)
})

test("a field is renamed where the value is of its type, and another type's field stays", async () => {
  const session = await sessionWith([
    'all = [get_invoice(n) for n in (1, 2)]',
    "[each['total'] for each in all], all[0].get('total'), get_cart()['total'], {'total': 1}['total']",
  ])
  const values = valuesOf(session)
  await at(session, 'total').renameTo('amount')
  expect(sourcesOf(session)[1]).toBe(
    "[each['amount'] for each in all], all[0].get('amount'), get_cart()['total'], {'total': 1}['total']",
  )
  expect(session.host.stubs[0].source).toBe(
    STUBS.replace('total: float', 'amount: float').replace("'total'", "'amount'"),
  )
  expect(valuesOf(session)).toEqual(values)
})

test('a use of unknown type is marked as unsure, and left', async () => {
  const session = await sessionWith(["def show(thing):\n    return thing['total']"])
  const renaming = at(session, 'total')
  expect(renaming.uses.uses[0]).toMatchObject({ line: 2, isUnsure: true })
  await renaming.renameTo('amount')
  expect(sourcesOf(session)[0]).toContain("thing['total']")
})

test('a parameter is renamed in its body and in calls, and a recording still answers', async () => {
  const session = await sessionWith(['number = 4', "get_invoice(number=number)['total']"])
  session.setSettings({ ...session.view.settings, answers: 'recorded' })
  await at(session, 'number').renameTo('n')
  expect(sourcesOf(session)).toEqual(['number = 4', "get_invoice(n=number)['total']"])
  expect(session.host.stubs[0].source).toContain("{'id': n, ")
  expect(session.view.cells[1].result.calls).toMatchObject([{ arguments: 'n=4', answeredBy: 'recording' }])
})

test("a module's function is renamed however it was imported", async () => {
  const modules = { mail: 'def send(to: str) -> int:\n    return 1' }
  const session = await sessionWith(
    ["import mail\nmail.send('a')", "from mail import send as post\npost('b')", "from mail import send\nsend('c')"],
    { modules },
  )
  await new Renaming(session, { source: '', editing: null, stubModule: 'mail', line: 1, column: 5 }).renameTo('deliver')
  expect(sourcesOf(session)).toEqual([
    "import mail\nmail.deliver('a')",
    "from mail import deliver as post\npost('b')",
    "from mail import deliver\ndeliver('c')",
  ])
  expect(valuesOf(session)).toEqual(['1', '1', '1'])
})

test.for([
  ['get_invoice', 'get_cart', /stubs use the name/],
  ['get_invoice', 'mine', /A snippet uses the name/],
  ['total', 'id', /has a id already/],
  ['Invoice', 'class', /cannot be a name/],
])('renaming %s to %s is refused, and nothing changes', async ([old, name, message]) => {
  const session = await sessionWith(['mine = 1'])
  await expect(at(session, old).renameTo(name)).rejects.toThrow(message)
  expect(session.host.stubs[0].source).toBe(STUBS)
})
