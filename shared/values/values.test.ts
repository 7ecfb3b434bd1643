import fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { columnsOf } from './columns'
import { tableOfCsv, toCsv } from './csv'
import { filterOf } from './filter'
import { decimalsFor, floatText } from './numbers'
import { parseRepr } from './parse-repr'
import { summaryOf } from './summary'
import { cellText, sortedOrder, tableOf, toMarkdown } from './table'
import { layOut } from './text'

const tableOfRepr = (text) => tableOf(parseRepr(text))
const textsOf = (text) => tableOfRepr(text).rows.map((row) => row.map(cellText))

test('dicts, dataclasses and tuples become rows', () => {
  const dicts = `[{'a': 1, 'b': "it's, }"}, {'b': 'x\\n\\xe9', 'c': [1, 2]}]`
  expect(tableOfRepr(dicts).columns).toEqual(['a', 'b', 'c'])
  expect(textsOf(dicts)).toEqual([
    ['1', "it's, }"],
    [undefined, 'x\né', '[1, 2]'],
  ])
  expect(textsOf('[P(x=1, at=datetime.date(2024, 1, 2))]')).toEqual([['1', '2024-01-02']])
  expect(tableOfRepr("deque([('a', -1.5), ('b',)], maxlen=2)")).toMatchObject({ total: 2 })
})

test('text never passes for a number, and one odd repr costs nothing', () => {
  expect(textsOf("[{'n': 1}, {'n': '1'}, {'n': 'None'}, {'n': None}, {'n': 3 EUR}]").flat()).toEqual([
    '1',
    "'1'",
    "'None'",
    'None',
    '3 EUR',
  ])
})

test.each(['[1, 2]', '[]', '[{1, 2}]', "[{'a': 1}, (1,)]", "[{'a': 1}, …]", '[A(x=1), B(x=1)]', '[{oops'])(
  '%s is no table',
  (text) => expect(tableOfRepr(text)).toBeNull(),
)

test('Decimals and dates sort by what they are', () => {
  const table = tableOfRepr(
    "[(Decimal('1.5'), datetime.date(2024, 10, 1)), (Decimal('1.25'), datetime.date(2024, 9, 30))]",
  )
  expect([sortedOrder(table, 0, 1), sortedOrder(table, 1, 1)]).toEqual([
    [1, 0],
    [1, 0],
  ])
})

test('numbers sort by size, and empty cells last', () => {
  const table = tableOfCsv('n;name\n10;a\n;b\n9;c\n-1;d\nx;e\n')
  expect(sortedOrder(table, 0, 1)).toEqual([3, 2, 0, 4, 1])
  expect(sortedOrder(table, 0, -1)).toEqual([4, 0, 2, 3, 1])
})

test('a copied cell stays text', () => {
  const table = tableOfRepr("[{'=a': '=1+1\\nb'}, {'=a': -5}, {'=a': '-5+1'}, {'=a': 'a|*b*'}]")
  expect(Papa.parse(toCsv(table)).data.flat()).toEqual(["'=a", "'=1+1\nb", '-5', "'-5+1", 'a|*b*'])
  expect(toMarkdown(table)).toBe('| =a |\n| --- |\n| =1+1<br>b |\n| -5 |\n| -5+1 |\n| a\\|\\*b\\* |')
})

test('a nested value is laid out where it does not fit', () => {
  expect(layOut(parseRepr("{'name': 'x', 'tags': [{'a': 1}, {'b': 2}], 'n': (1,)}"), 26)).toBe(
    "{\n  'name': 'x',\n  'tags': [\n    {'a': 1},\n    {'b': 2},\n  ],\n  'n': (1,),\n}",
  )
})

test('laying out changes nothing but the spaces and last commas', () => {
  const bare = (text) => text.replace(/\s/g, '').replace(/,+(?=[)\]}])/g, '')
  const texts = fc.oneof(fc.json(), fc.string({ unit: fc.constantFrom(...`[]{}(),: ='"\\<>a`) }))
  fc.assert(
    fc.property(texts, (text) => {
      const spaced = text.replaceAll('":', '": ')
      expect(bare(layOut(parseRepr(spaced), 5))).toBe(bare(spaced))
    }),
    { seed: 17, numRuns: 500 },
  )
})

test('a comma in a repr makes no column, and a time keeps its microseconds and its zone', () => {
  expect(textsOf("[('a', 1,200 EUR), ('b', 3 EUR)]")).toEqual([
    ['a', '1,200 EUR'],
    ['b', '3 EUR'],
  ])
  expect(textsOf('[(datetime.datetime(2024, 1, 1, 1, 1, 1, 900000, tzinfo=datetime.timezone.utc),)]')).toEqual([
    ['2024-01-01 01:01:01.900000+00:00'],
  ])
  expect(tableOfRepr("[{1: 0, '1': 0}]").columns).toEqual(['1', "'1'"])
})

const zone = (hours) => `tzinfo=datetime.timezone(datetime.timedelta(seconds=${hours * 3600}))`

test.for([
  [`datetime.datetime(2024, 1, 1, 12, 0, ${zone(9)})`, `datetime.datetime(2024, 1, 1, 1, 0, ${zone(-8)})`],
  ['datetime.timedelta(seconds=7200)', 'datetime.timedelta(days=1)'],
  ['-20 EUR', '-5 EUR'],
  ["Decimal('0.100000000000000000011')", "Decimal('0.10000000000000000002')"],
  [`1${'0'.repeat(399)}`, `1${'0'.repeat(400)}`],
  ['2000000000000000', 'datetime.date(2024, 1, 1)'],
])('%s sorts before %s', ([first, second]) => {
  expect(sortedOrder(tableOfRepr(`[(${second},), (${first},)]`), 0, 1)).toEqual([1, 0])
})

test('text never passes for a date, or for a repr', () => {
  const texts = textsOf(`[(datetime.date(2024, 1, 2), '2024-01-02', '2024-01-02 09:30:00', 'P(x=1)', "'a'", 'May 2')]`)
  expect(texts.flat()).toEqual(['2024-01-02', "'2024-01-02'", "'2024-01-02 09:30:00'", "'P(x=1)'", `"'a'"`, 'May 2'])
})

test.for([
  ["[('a', 1)]", ['key', 'value']],
  ['[(1.5, 1)]', ['x', 'y']],
  ['[(1, 2, 3)]', ['first', 'second', 'third']],
])('the columns of %s have names', ([text, columns]) => {
  expect(tableOfRepr(text).columns).toEqual(columns)
})

test.for([
  ['[0.30000000000000004, 1.25, 0.0]', '0.30 1.25 0.00'],
  ['[33.333333333333336, 2.0]', '33.333 2.000'],
  ['[1234567.891, 1e-09, 1e+22]', '1234567.89 1e-9 1e+22'],
  ['[0.000123456789, 0.0005]', '0.000123 0.000500'],
])('the floats %s are shown as %s', ([text, shown]) => {
  const { parts } = parseRepr(text)
  expect(parts.map((cell) => floatText(cell, decimalsFor(parts))).join(' ')).toBe(shown)
})

const ORDERS = tableOfRepr(
  `[${[
    "{'city': 'Oslo', 'total': 10.5, 'day': datetime.date(2024, 1, 2)}",
    "{'city': 'New York', 'total': -3, 'day': datetime.date(2024, 3, 1)}",
    "{'city': 'Oslo', 'total': None}",
    "{'city': None, 'total': inf, 'day': datetime.date(2023, 1, 1)}",
  ].join(', ')}]`,
)

test.for([
  ['york NEW', [1]],
  ['total < 0', [1]],
  ['Total>=10.5', [0, 3]],
  ["city = 'oslo' and total != None", [0]],
  ['day > 2024-01-02', [1]],
  ['total <', [0, 1, 2, 3]],
  ['total > 100 or total < 0', [1, 3]],
  ['city = oslo and total is None or day = 2023', [2, 3]],
  ['day = 2024-03', [1]],
  ['day <= 2024-01', [0, 3]],
])('the filter %s', ([query, rows]) => {
  expect([0, 1, 2, 3].filter(filterOf(ORDERS, query).passes)).toEqual(rows)
})

test.for(['price < 0', 'total > 1,000', '0 < total < 3', 'total => 1', 'day = March'])(
  'the filter %s says what is wrong with it',
  (query) => expect(filterOf(ORDERS, query).problem).toEqual(expect.any(String)),
)

test('a filter takes `and` in a value for a word, and tells long integers apart', () => {
  const table = tableOfRepr(
    "[{'a': 'Trinidad and Tobago', 'n': 9007199254740993}, {'a': 'Chad', 'n': 9007199254740992}]",
  )
  for (const query of ['a = Trinidad and Tobago', 'n = 9007199254740993', 'a = trinidad and tobago and n > 0'])
    expect([0, 1].filter(filterOf(table, query).passes)).toEqual([0])
})

test('a filter keeps the zeros at the start of a code', () => {
  const table = tableOfRepr("[{'a': '01234'}, {'a': '1234'}, {'a': 'A01'}, {'a': 'A1'}, {'a': '1.50'}]")
  const kept = (query) => [0, 1, 2, 3, 4].filter(filterOf(table, query).passes)
  expect(['a = 01234', 'a = 1234', 'a = a01', 'a = 1.5'].map(kept)).toEqual([[0], [1], [2], [4]])
})

test("a summary has a column's type, what is missing, its range and its spread", () => {
  const [city, total, day] = columnsOf(ORDERS).map(summaryOf)
  expect(city).toEqual({
    type: 'str',
    missing: 1,
    range: '2 distinct',
    bars: [
      { label: 'Oslo', count: 2 },
      { label: 'New York', count: 1 },
    ],
  })
  expect(total).toMatchObject({ type: 'float | int', missing: 1, range: '-3 to inf' })
  expect(day).toMatchObject({ type: 'date', missing: 1, range: '2023-01-01 to 2024-03-01' })
  expect(day.bars.reduce((sum, { count }) => sum + count, 0)).toBe(3)
})
