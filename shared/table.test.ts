import fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { layOut, parseRepr } from './repr-tree'
import { sortedOrder, tableOfCsv, tableOfReprs, toCsv, toMarkdown } from './table'

test('dicts, dataclasses and tuples become rows', () => {
  expect(tableOfReprs([`[{'a': 1, 'b': "it's, }"}]`, "[{'b': 'x\\n\\xe9', 'c': [1, 2]}]"])).toEqual({
    columns: ['a', 'b', 'c'],
    rows: [
      ['1', "it's, }"],
      [undefined, 'x\né', '[1, 2]'],
    ],
    total: 2,
  })
  expect(tableOfReprs(['[P(x=1, at=datetime.date(2024, 1, 2))]']).rows).toEqual([['1', 'datetime.date(2024, 1, 2)']])
  expect(tableOfReprs(["deque([('a', -1.5), ('b',)])"])).toMatchObject({ columns: ['0', '1'], total: 2 })
})

test.each(['[1, 2]', '[]', '[{1, 2}]', "[{'a': 1}, (1,)]", "[{'a': 1}, …]", '[A(x=1), B(x=1)]', '[{oops'])(
  '%s is no table',
  (text) => expect(tableOfReprs([text])).toBeNull(),
)

test('numbers sort by size, and empty cells last', () => {
  const table = tableOfCsv('n;name\n10;a\n;b\n9;c\n-1;d\nx;e\n')
  expect(sortedOrder(table, 0, 1)).toEqual([3, 2, 0, 4, 1])
  expect(sortedOrder(table, 0, -1)).toEqual([4, 0, 2, 3, 1])
})

test('a copied cell stays text', () => {
  const table = { columns: ['=a'], rows: [['=1+1\nb'], ['-5'], ['-5+1'], ['a|*b*']], total: 4 }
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
