import fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { parseRepr } from './parse-repr'
import { cellText, sortedOrder, tableOf, tableOfCsv, toCsv, toMarkdown } from './table'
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
