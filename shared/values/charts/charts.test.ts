import fc from 'fast-check'
import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { tableOfCsv } from '../csv'
import { parseRepr } from '../parse-repr'
import { AGGREGATES, CHART_KINDS, drawingSchema, MAX_POINTS, PERIODS } from './chart'
import { dataOf, mayHoldData } from './data'
import { plot } from './plot'
import { drawingOf } from './points'

const listOf = (count, item) => `[${Array.from({ length: count }, (_, n) => item(n)).join(', ')}]`
const draw = (text, choice = {}) => drawingOf(dataOf(parseRepr(text)), choice)
const noise = (n) => ((n * n * 7919) % 1009) / 10
const ORDERS = listOf(60, (n) => `{'id': ${n}, 'shop': '${'ABC'[n % 3]}', 'qty': ${n % 4}, 'total': ${n}.5}`)

test.for(
  [
    ["{'tea': 3, 'coffee': 5}", 'bar', 'value by key'],
    ["Counter({'a': 2, 'b': 1})", 'bar', 'count by item'],
    ['Counter({6: 9, 1: 4, 3: 2})', 'bar', 'count by item'],
    ["defaultdict(<class 'float'>, {'2025-02': 1.5, '2025-01': 2.0})", 'line', 'value by key'],
    ["{2023: Decimal('1.5'), 2024: Decimal('2')}", 'line', 'value by key'],
    ["{'Jan': {'in': 1, 'out': 2}, 'Feb': {'in': 3, 'out': 1}}", 'bar', 'in, out by key'],
    ["{('Jan', 'EU'): 1, ('Jan', 'US'): 2, ('Feb', 'EU'): 3}", 'bar', 'value by key and second key'],
    ["{'x': [1, 2, 4], 'y': [3, 1, 2]}", 'scatter', 'y by x'],
    ['[3, 1, None, 4]', 'line', 'value by index'],
    [listOf(500, noise), 'histogram', 'Histogram of value'],
    [listOf(500, (n) => Math.sin(n / 20)), 'line', 'value by index'],
    ['[(1.5, 2), (0.5, 4)]', 'scatter', 'y by x'],
    ["[('a', 2), ('b', 4)]", 'bar', 'value by key'],
    ["[['a', 2], ['b', 4]]", 'bar', 'value by key'],
    ['[P(at=datetime.date(2025, 1, 2), n=1), P(at=datetime.date(2025, 1, 1), n=2)]', 'line', 'n by at'],
    [ORDERS, 'bar', 'sum of total by shop'],
    [listOf(12, (n) => `{'city': '${'ABC'[n % 3]}', 'q': ${n % 4}, 'usd': ${n}}`), 'bar', 'sum of usd by city'],
    [listOf(99, (n) => `{'order_id': ${n}, 'name': 'n${n}', 'usd': ${noise(n)}}`), 'histogram', 'Histogram of usd'],
    ["[{'city': 'A', 'temp': 1}, {'city': 'A', 'temp': 2}, {'city': 'B', 'temp': 2}]", 'bar', 'mean of temp by city'],
    ["[{'who': 'a', 'is': 'on'}, {'who': 'b', 'is': 'on'}, {'who': 'c', 'is': 'off'}]", 'bar', 'count by is'],
    ["[{'shop': 'a', 'total': '1.5'}, {'shop': 'b', 'total': '2'}]", 'bar', 'total by shop'],
  ].map(([text, ...rest]) => [text.slice(0, 50), text, ...rest]),
)('the first chart of %s', ([, text, kind, title]) => {
  expect(draw(text)).toMatchObject({ kind, title })
  expect(mayHoldData(text)).toBe(true)
})

test.each(['[1]', "['a', 'b']", '[True, False]', "{'a': 1, 'b': 'x'}", '[1, 2, …]', '[[1, 2], [3, …]]', '5'])(
  '%s has no chart',
  (text) => expect(dataOf(parseRepr(text))).toBeNull(),
)

test('rows are added up, averaged or counted, by group and by month', () => {
  const amounts = (choice) => draw(ORDERS, choice).points.map(([, y]) => y)
  expect([amounts({}), amounts({ aggregate: 'mean' }), amounts({ aggregate: 'count' })]).toEqual([
    [580, 600, 620],
    [29, 30, 31],
    [20, 20, 20],
  ])
  expect(draw(ORDERS, { group: 'qty' })).toMatchObject({
    groups: ['0', '1', '2', '3'],
    isStacked: true,
    points: { length: 12 },
  })
  const days = tableOfCsv('day,total\n2025-01-31,1\n2025-02-01,2\n2025-01-01,4\n2025-02-02,\n')
  expect(drawingOf(days, { kind: 'bar', period: 'month' })).toMatchObject({
    categories: ['2025-01', '2025-02'],
    points: [
      [0, 5, 0],
      [1, 2, 0],
    ],
    notes: [expect.stringContaining('1 value')],
  })
})

test('a choice that no longer fits the value gives way', () => {
  expect(draw("{'a': 1, 'b': 2}", { kind: 'line', x: 'gone', y: ['gone'], group: 'gone' })).toMatchObject({
    kind: 'line',
    categories: ['a', 'b'],
  })
})

test.each(['line', 'scatter'])('a %s of many points is thinned, says so, and keeps its outlier', (kind) => {
  const { points, notes } = draw(
    listOf(20_000, (n) => (n === 12_345 ? -500 : noise(n))),
    { kind },
  )
  expect(points.length).toBeLessThanOrEqual(MAX_POINTS)
  expect([points.filter(([, y]) => y < 0), notes]).toEqual([[[12_345, -500, 0]], [expect.stringContaining('20,000')]])
})

test('a histogram counts each value once, and too many bars are the largest', () => {
  expect(draw('[0.1, 0.2, 0.3, 0.3, 0.6]', { kind: 'histogram' }).points).toEqual([
    [0.1, 1, 0, 0.2],
    [0.2, 1, 0, 0.3],
    [0.3, 2, 0, 0.4],
    [0.6, 1, 0, 0.7],
  ])
  const { categories, notes } = draw(`{${listOf(99, (n) => `'k${n}': ${n}`).slice(1, -1)}}`)
  expect([categories[0], notes]).toEqual(['k98', ['These are the 40 largest of 99 bars.']])
})

test('any rows with any choice give a drawing that a file can hold, and an SVG with no NaN or markup', () => {
  const cell = fc.constantFrom(
    ...[
      '0',
      '1',
      '-2.5',
      '1e+308',
      '1e-320',
      'nan',
      'inf',
      'None',
      'True',
      `1${'0'.repeat(400)}`,
      "''",
      "'<i>&'",
      "'7'",
    ],
    ...[
      "'2025-01'",
      "'2025-13-45'",
      'datetime.date(1, 1, 1)',
      'datetime.datetime(9999, 1, 1, 2, 3)',
      'datetime.timedelta(days=1)',
    ],
  )
  const column = fc.array(cell, { minLength: 1, maxLength: 2 })
  const name = fc.constantFrom('first', 'second', 'third', null, undefined)
  const choice = fc.record({
    kind: fc.constantFrom(...CHART_KINDS, undefined),
    aggregate: fc.constantFrom(...AGGREGATES, undefined),
    period: fc.constantFrom(...PERIODS, undefined),
    x: name,
    group: name,
    y: fc.subarray(['first', 'second', 'third']),
  })
  const { document } = parseHTML('<html></html>')
  fc.assert(
    fc.property(fc.tuple(column, column, column), choice, (columns, chosen) => {
      const rows = listOf(5, (n) => `(${columns.map((cells, at) => cells[(n >> at) % cells.length]).join(', ')})`)
      const drawing = drawingSchema.parse(JSON.parse(JSON.stringify(draw(rows, chosen))))
      expect(plot(drawing, { width: 600, document, isInteractive: false }).outerHTML).not.toMatch(/NaN|undefined|<i>/)
    }),
    { seed: 28, numRuns: 100 },
  )
})
