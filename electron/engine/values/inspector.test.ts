import { readPages } from '@shared/values/pages'
import { tableOf } from '@shared/values/table'
import { expect, test } from 'vitest'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()

async function graphOf(source) {
  const session = sessions.open({ typeCheck: 'off' })
  return readPages(await session.variables.rows({ cellId: (await session.run(source)).id }))
}

test('a repr that cannot be read back costs the table nothing', async () => {
  const money = "class Money:\n    def __repr__(self):\n        return '3,50 EUR: [net'\n"
  const table = tableOf(await graphOf(`${money}[{'id': 1, 'price': Money()}, {'id': '1', 'price': None}]`))
  expect(table.rows).toMatchObject([
    [
      { type: 'int', number: 1 },
      { type: 'Money', text: '3,50 EUR: [net' },
    ],
    [{ type: 'str' }, { type: 'NoneType' }],
  ])
})

test('plain data reads the same by the fast path as by the walk, over many pages', async () => {
  const rows =
    "from decimal import Decimal\nrows = [{'n': n, 'half': n / 2, 'due': Decimal(n), 'say': f'\"{n}\\n'} for n in range(30_000)]\n"
  const cellsOf = ({ rows }) =>
    rows.map((row) =>
      row
        .slice(0, 4)
        .map(({ type, text, number }) => `${type} ${text} ${number}`)
        .join(),
    )
  const fast = tableOf(await graphOf(`${rows}rows`))
  const walked = tableOf(await graphOf(`${rows}[row | {'more': []} for row in rows[:3000]]`))
  expect([fast.rows.length, fast.rows[0][0].id, typeof walked.rows[0][0].id]).toEqual([30_000, undefined, 'string'])
  expect(cellsOf(fast).slice(0, 3_000)).toEqual(cellsOf(walked))
})
