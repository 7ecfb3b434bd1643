// Completes a choice of chart for a table. With nothing chosen, this is the first chart that the user sees.
import { type Column, columnsOf, countsOf, labelOf, rangeOf } from '../columns'
import type { Table } from '../table'
import { CHART_KINDS, type ChartChoice, MAX_GROUPS } from './chart'

type Kind = (typeof CHART_KINDS)[number]

/** A choice with nothing left open, and the columns in place of their names. */
export interface Plan extends Pick<Required<ChartChoice>, 'kind' | 'period' | 'aggregate'> {
  x: Column | null
  y: Column[]
  group: Column | null
  /** What else could be chosen. */
  options: { kinds: Kind[]; x: (Column | null)[]; y: Column[]; group: Column[] }
}

export const MAX_BARS = 40
/** More are too many to tell apart in a list, and their spread says more. */
const MANY_VALUES = 50
const FEW_KEYS = 12
const MAX_OFFERED_GROUPS = 50

const IDENTIFIER = /(^|[ _'.])(id|no|nr|index|idx|code|zip|sku)\W*$/i
const AMOUNT = /total|amount|sum|revenue|sales|count|value/i
/** Adding these up means nothing. */
const LEVEL = /temp|degrees|rate|ratio|average|avg|mean|score|percent|(^|[ _])age$|height|latency/i

export function planOf(table: Table, choice: ChartChoice): Plan {
  const columns = columnsOf(table)
  const numbers = columns.filter(({ kind }) => kind === 'number')
  const named = (name: string | null | undefined, among: (Column | null)[]) =>
    among.find((column) => (column?.name ?? null) === name)
  const roles = rolesIn(table, columns)

  const kinds = CHART_KINDS.filter((kind) => numbers.length > 0 || kind === 'bar' || kind === 'line')
  const kind = kinds.find((each) => each === choice.kind) ?? firstKind(table, roles)
  const isCombining = kind === 'bar' || kind === 'line'
  const xOptions =
    kind === 'histogram'
      ? numbers
      : [...columns.filter((column) => table.columns.length > 1 && (isCombining || column.kind !== 'text')), null]
  if (numbers.length === 0 && columns.length === 1) xOptions.unshift(...columns)
  const chosenX = named(choice.x, xOptions)
  const x = chosenX === undefined ? firstX(kind, roles, numbers) : chosenX

  const yOptions = kind === 'histogram' ? [] : numbers.filter((column) => column !== x || numbers.length === 1)
  const chosenY = (choice.y ?? []).flatMap((name) => named(name, yOptions) ?? [])
  const measures = roles.measures.filter((column) => yOptions.includes(column))
  // The fields of a dict's values are usually one quantity, split up.
  const firstY = (table.origin ? measures : likeliestFirst(measures)).slice(
    0,
    table.origin && isCombining ? MAX_GROUPS : 1,
  )
  const y = chosenY.length > 0 ? chosenY : firstY.length > 0 ? firstY : yOptions.slice(0, 1)

  const hasNoMeasure = y.length === 0 || (chosenY.length === 0 && firstY.length === 0 && !choice.aggregate)
  const usual = y.some(({ name }) => LEVEL.test(name)) ? 'mean' : 'sum'
  const aggregate = isCombining && hasNoMeasure ? 'count' : (choice.aggregate ?? usual)
  const isSplitByY = y.length > 1 && !(isCombining && aggregate === 'count')
  const groupOptions = columns.filter(
    (column) => !isSplitByY && column !== x && !y.includes(column) && canGroup(column),
  )
  const chosenGroup = named(choice.group, [...groupOptions, null])
  const group = chosenGroup === undefined ? (isCombining && x && seriesIn(x, groupOptions)) || null : chosenGroup
  const period = (isCombining && x?.kind === 'date' && choice.period) || null
  return { kind, x, y, period, aggregate, group, options: { kinds, x: xOptions, y: yOptions, group: groupOptions } }
}

interface Roles {
  /** A dict's keys. */
  key?: Column
  time?: Column
  category?: Column
  /** The numbers that are worth drawing. */
  measures: Column[]
}

function rolesIn({ origin }: Table, columns: Column[]): Roles {
  const key = origin === 'dict' || origin === 'Counter' ? columns[0] : undefined
  const time = (key ? [key] : columns).find((column) => column.kind === 'date' || holdsYears(column, column === key))
  const measures = columns.filter(
    (column) => column.kind === 'number' && column !== key && column !== time && !IDENTIFIER.test(column.name),
  )
  const texts = columns.filter((column) => column.kind === 'text' && countsOf(column).size > 1)
  const fitting = texts.filter((column) => countsOf(column).size <= MAX_BARS)
  // With nothing to add up, rows are counted, and that takes values which repeat.
  const repeating = fitting.find((column) => countsOf(column).size < column.cells.length)
  const names = fitting.filter(({ name }) => !IDENTIFIER.test(name))
  const category = (measures.length === 0 && repeating) || names[0] || fitting[0]
  const many = texts.find((column) => countsOf(column).size < column.cells.length / 2)
  return { key, time, measures, category: category ?? (measures.length === 0 ? (many ?? texts[0]) : many) }
}

function firstKind({ origin, rows }: Table, { key, time, category, measures }: Roles): Kind {
  if (time) return 'line'
  if (key) {
    const isSeries = key.kind === 'number' && rows.length > (origin === 'Counter' ? MAX_BARS : FEW_KEYS)
    return isSeries && !IDENTIFIER.test(key.name) ? 'line' : 'bar'
  }
  const [measure] = measures
  if (category || !measure) return 'bar'
  if (measures.length > 1) return 'scatter'
  return origin !== 'set' && (rows.length <= MANY_VALUES || isSmooth(measure.numbers)) ? 'line' : 'histogram'
}

function firstX(kind: Kind, { key, time, category, measures }: Roles, numbers: Column[]): Column | null {
  if (kind === 'histogram') return likeliestFirst(measures)[0] ?? numbers[0] ?? null
  if (kind === 'bar') return key ?? category ?? time ?? (measures.length === 0 ? numbers[0] : null) ?? null
  if (kind === 'line') return key ?? time ?? category ?? (measures.length > 1 ? measures[0] : null) ?? null
  return (measures.length > 1 ? measures[0] : (time ?? (key?.kind === 'number' ? key : null))) ?? null
}

/** An amount by its name comes first, and a few whole numbers that repeat, such as quarters, come last. */
function likeliestFirst(measures: Column[]): Column[] {
  const isLikeCategory = (column: Column) =>
    canGroup(column) && countsOf(column).size <= Math.min(FEW_KEYS, column.cells.length / 2)
  const rank = (column: Column) => (AMOUNT.test(column.name) ? 0 : isLikeCategory(column) ? 2 : 1)
  return measures.toSorted((a, b) => rank(a) - rank(b))
}

function holdsYears({ name, kind, numbers }: Column, isKey: boolean): boolean {
  const isYear = (number: number) => Number.isInteger(number) && number >= 1800 && number <= 2200
  return kind === 'number' && (isKey || /(^|[ _])year$/i.test(name)) && numbers.every(isYear)
}

/** Each value is near the one before, as in a curve or a running total and not in a sample. */
function isSmooth(all: Float64Array): boolean {
  const numbers = all.filter((number) => !Number.isNaN(number))
  const [min, max] = rangeOf(numbers)
  const jumps = numbers.subarray(1).map((number, at) => Math.abs(number - (numbers[at] ?? 0)))
  const mean = numbers.reduce((sum, number) => sum + number / numbers.length, 0)
  const spread = numbers.reduce((sum, number) => sum + Math.abs(number - mean), 0)
  return rangeOf(jumps)[1] <= (max - min) * 0.7 && jumps.reduce((sum, jump) => sum + jump, 0) < spread * 0.7
}

function canGroup(column: Column): boolean {
  if (column.types.includes('float') || column.types.includes('Decimal')) return false
  // Counting all of a long column can wait until its start has few values.
  const start = new Set(column.cells.slice(0, 20 * MAX_OFFERED_GROUPS).map((cell) => cell?.text))
  if (start.size < 2 && column.cells.length <= 20 * MAX_OFFERED_GROUPS) return false
  return start.size <= MAX_OFFERED_GROUPS && countsOf(column).size < column.cells.length
}

/** The column that tells the rows of one x apart, as `region` does where there is a total for each month and region. */
function seriesIn(x: Column, candidates: Column[]): Column | undefined {
  const rowCount = x.cells.length
  return candidates.find((column) => {
    if (column.kind !== 'text' || countsOf(column).size > MAX_GROUPS) return false
    const pairs = new Set<string>()
    const isNew = (row: number) =>
      pairs.size < pairs.add(`${x.cells[row]?.text}\n${labelOf(column, column.cells[row])}`).size
    return x.cells.every((_, row) => isNew(row)) && countsOf(x).size <= rowCount * 0.75
  })
}
