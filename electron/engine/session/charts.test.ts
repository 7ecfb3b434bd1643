import { execFileSync } from 'node:child_process'
import { snippet } from '@shared/transcript'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { RUFF } from '../../cli/testing/cli'
import { exportSession } from '../exporting/export'
import { EMPTY_DOCUMENT } from '../files/document'
import { readSession } from '../files/read-session'
import { writeSession } from '../files/write-session'
import { maskSession } from '../secrets/mask-session'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const LONG = (shop) => `[{'shop': ${shop}, 'total': n % 2, 'pad': 'x' * 99} for n in range(2000)]`
const chartsOf = ({ document }) => readSession(writeSession(document)).cells.map(({ chart }) => chart)
const html = async (document) => (await exportSession(sessions.services, document, 'html')).text

test('a choice survives an edit, a rewind, Undo, a branch and the file', async () => {
  const session = sessions.open()
  const [first, second] = [await session.run("{'a': 1, 'b': 2}"), await session.run('[1, 2]')]
  await session.revisions.edit(first.id, { source: "{'a': 5, 'b': 2}" })
  await session.charts.set(first.id, { kind: 'line' })
  await session.charts.set(second.id, {})
  await session.revisions.undo()
  await session.revisions.edit(second.id, { source: '[1, 3]' })
  await session.revisions.rewind(first.id)
  await session.revisions.undo()
  const branch = session.branch(second.id)
  expect([session, branch, await sessions.reopen(session)].map(chartsOf)).toEqual(Array(3).fill([{ kind: 'line' }, {}]))
  await branch.charts.set(first.id, null)
  expect([chartsOf(session)[0], chartsOf(branch)[0]]).toEqual([{ kind: 'line' }, undefined])
})

test("a long value's points are saved, follow its edits, survive Ruff and are drawn in HTML", async () => {
  const session = sessions.open()
  const { id } = await session.run(LONG("'old'"))
  await session.charts.set(id, { kind: 'bar', x: 'shop' })
  await session.revisions.edit(id, { source: LONG("'<script>&amp;'") })
  const input = writeSession(session.document)
  const formatted = readSession(execFileSync(RUFF, ['format', '--isolated', '-'], { input, encoding: 'utf8' }))
  expect(formatted.cells[0]).toMatchObject({
    chart: { kind: 'bar', x: 'shop' },
    recorded: { drawing: { categories: ['<script>&amp;'], points: [[0, 1000, 0]] } },
  })
  const page = await html(formatted)
  expect(page).toMatch(/<figure><svg.*>&lt;script&gt;&amp;amp;<\/text>.*sum of total by shop/s)
  expect(page).not.toContain('<script')

  await session.charts.set(id, null)
  expect(writeSession(session.document)).not.toContain('chart')
  expect(() => readSession(input.replace('"points":', '"pints":'))).toThrow("the chart's points are damaged")
})

test('a dict of long lists is drawn whole', async () => {
  const session = sessions.open()
  const { id } = await session.run("{'x': [n % 2 for n in range(40_000)], 'y': [1] * 40_000}")
  await session.charts.set(id, { kind: 'bar', x: 'x' })
  expect(session.document.cells[0].recorded.drawing.points.map(([, y]) => y)).toEqual([20_000, 20_000])
})

test('a secret among the points is masked', async () => {
  const secret = 'correct-horse-battery-staple-77'
  const session = sessions.open({ env: { API_TOKEN: secret } })
  const { id } = await session.run(`import os\nt = os.environ['API_TOKEN']\n${LONG("t if n > 1990 else 'a'")}`)
  await session.charts.set(id, {})
  expect(writeSession(session.document).split(secret)).toHaveLength(3)
  const masked = writeSession((await maskSession(sessions.services, session.document)).document)
  expect([masked.includes('the chart shows'), masked.includes(secret)]).toEqual([true, false])
  expect(await html(session.document)).not.toContain(secret.slice(0, 20))
})

test('any name of a column comes back from the marker, and a title that is no choice stays a title', () => {
  const name = fc
    .array(fc.constantFrom(...'a {}"\\\n\u2028', ' [stubs] ', ' lines=1', ' until=end'))
    .map((parts) => parts.join(''))
  fc.assert(
    fc.property(name, (x) => {
      const cells = [snippet('1', { title: 'A {title}', chart: { x, y: [x] } })]
      expect(readSession(writeSession({ ...EMPTY_DOCUMENT, cells })).cells).toEqual(cells)
    }),
    { seed: 28 },
  )
  const titleIn = (header, title) => readSession(`${header}# %% ${title}\n1\n`).cells[0]
  expect(titleIn(writeSession(EMPTY_DOCUMENT), 'chart={"of": "sales"}')).toMatchObject({
    title: 'chart={"of": "sales"}',
  })
  expect(titleIn('', 'chart={}').chart).toBeUndefined()
})
