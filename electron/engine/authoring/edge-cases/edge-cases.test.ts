import { describe, expect, test } from 'vitest'
import { countingTool, readCase, useSessions } from '../../testing/sessions'
import { edgeCasesOf } from '.'

const sessions = useSessions()
const { stubs: INVOICES, cases } = JSON.parse(readCase('edge-cases.json'))
const STUBS = `${INVOICES}
def job_status(id: int) -> Literal['running', 'done', 'failed']:
    return 'done'
def refund(id: int) -> None: ...
`

async function search(source, { stubs = STUBS, ...options } = {}) {
  const session = sessions.open({ stubs, seed: 1, typeCheck: 'off' })
  const { id } = await session.run(source)
  return { session, id, ...(await edgeCasesOf(session, id, options)) }
}

describe.for(cases)('$id', ({ fragile, sturdy, error }) => {
  test('the fragile snippet is found', async () => {
    expect((await search(fragile)).edgeCases.map((found) => found.error.type)).toContain(error)
  })
  test('the sturdy one is not blamed', async () => {
    const { edgeCases, tries } = await search(sturdy)
    expect(edgeCases).toEqual([])
    expect(tries).toBeGreaterThan(1)
  })
})

test.for([
  ['one-word text', 'x = 1\ncontact_name().split()[1]', 'IndexError', 2],
  ['zero', '100 / seats_in_use()', 'ZeroDivisionError', 1],
  [
    'an empty list deep inside',
    "for i in list_invoices():\n    sum(l['price'] for l in i['lines']) / len(i['lines'])",
    'ZeroDivisionError',
    2,
  ],
  ['a tie', "sorted([(i['id'], i) for i in list_invoices()])", 'TypeError', 1],
  [
    'three things at once',
    "i = get_invoice(1)\nif i['status'] == 'void' and i['due_in_days'] is None:\n    i['note']",
    'KeyError',
    3,
  ],
])('%s is found, at its line', async ([, source, type, line]) => {
  expect((await search(source)).edgeCases.map(({ error }) => error)).toContainEqual(
    expect.objectContaining({ type, line }),
  )
})

test('a failure is shrunk to the one answer that causes it', async () => {
  const { edgeCases } = await search("seats_in_use()\ncontact_name()\nlist_invoices()[0]['id']")
  expect(edgeCases).toMatchObject([
    { title: '`IndexError` if `list_invoices()` returns `[]`', answers: [{ name: 'list_invoices', result: '[]' }] },
  ])
})

test('two faults in one expression are told apart', async () => {
  expect((await search("list_invoices()[0]['lines'][0]")).edgeCases).toHaveLength(2)
})

test('no answer is tried that a constraint forbids', async () => {
  const stubs =
    "from typing import Annotated\ndef seats() -> Annotated[int, {'minimum': 1}]: ...\ndef ids() -> Annotated[list[int], {'minItems': 1}]: ..."
  expect((await search('ids()[0] / seats()', { stubs })).edgeCases).toEqual([])
})

test("the snippet's own raise is no crash, and an endless loop is a finding", async () => {
  const guarded = await search("if not list_invoices():\n    raise ValueError('none')")
  expect([guarded.edgeCases, guarded.ownRaises.map(({ error }) => error.type)]).toEqual([[], ['ValueError']])
  expect((await search("while job_status(1) != 'done':\n    pass")).edgeCases[0].kind).toBe('endless')
})

test('calls that raise say what had been done', async () => {
  const { edgeCases } = await search('refund(1)\nrefund(2)', { makesCallsRaise: true })
  expect(edgeCases.map(({ alreadyDone }) => alreadyDone)).toEqual([[], ['refund(1)']])
})

test('it is the same each time, calls no real tool and changes nothing', async () => {
  const { calls, toolbox } = countingTool()
  const session = sessions.open({ toolbox })
  const { id } = await session.run('x = 10 / await real(n=1)')
  const before = structuredClone(session.view.cells)
  const found = await edgeCasesOf(session, id, {})
  expect(found.edgeCases[0].error.type).toBe('ZeroDivisionError')
  expect((await edgeCasesOf(session, id, {})).edgeCases).toEqual(found.edgeCases)
  expect([calls, session.view.cells, await session.value('x')]).toEqual([[1], before, '1.0'])
})

test('it can be stopped', async () => {
  expect(await search('list_invoices()', { signal: AbortSignal.abort() })).toMatchObject({ isCutShort: true })
})

test('a kept edge case fails again from its file, and passes once the snippet is mended', async () => {
  const {
    session,
    id,
    edgeCases: [{ title, callLines }],
  } = await search("list_invoices()[0]['id']")
  await session.keepEdgeCase(id, title, callLines)
  const reopened = await sessions.reopen(session)
  expect(reopened.view.cells.map(({ result }) => result.error?.type)).toEqual([undefined, 'IndexError'])
  await reopened.revisions.edit(reopened.view.cells[1].id, { source: 'list_invoices()[:1]' })
  expect(reopened.view.cells[1].result.value).toBe('[]')
})

test.for([
  ['another profile', { profile: 'fastmcp' }],
  ['a limit', { limits: { max_suspensions: 0 } }],
])('a kept edge case outlives a run under %s, which does not get to its call', async ([, change]) => {
  const session = sessions.open({ stubs: 'def ids() -> list[int]: ...' })
  await session.keepEdgeCase((await session.run('ids()[0]')).id, 'none', ['ids() => []  # an edge case'])
  const { settings } = session.view
  session.setSettings({ ...settings, ...change })
  const other = await sessions.reopen(session)
  expect(other.view.cells[1].recorded.calls ?? []).toEqual([])
  other.setSettings(settings)
  expect((await sessions.reopen(other)).view.cells[1].result.error.type).toBe('IndexError')
})
