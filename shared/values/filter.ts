// A table's filter: words to find in any cell, or comparisons such as `total > 100 and region = EU`.
import { type Column, columnsOf, timeInText } from './columns'
import { isMissing, NUMBER, type Table } from './table'
import { plainText } from './text'

type RowTest = (row: number) => boolean

const COMPARISON = /^(.+?)\s*(<=|>=|!=|==|<|>|=)\s*(.*)$/s

/** Each is given the sign of the cell's difference from the value, which is NaN if the two cannot be compared. */
const OPERATORS: Record<string, (sign: number) => boolean> = {
  '<': (sign) => sign < 0,
  '<=': (sign) => sign <= 0,
  '>': (sign) => sign > 0,
  '>=': (sign) => sign >= 0,
  '=': (sign) => sign === 0,
  '==': (sign) => sign === 0,
  '!=': (sign) => sign !== 0,
}

const searchedTexts = new WeakMap<Table, string[]>()

/** Whether the row at an index passes. Case does not matter. */
export function filterOf(table: Table, query: string): RowTest {
  const tests = query
    .split(/\s+and\s+/i)
    .map((clause) => clause.trim().toLowerCase())
    .filter(Boolean)
    .map((clause) => comparisonIn(table, clause) ?? searchFor(table, clause.split(/\s+/)))
  return (row) => tests.every((test) => test(row))
}

function comparisonIn(table: Table, clause: string): RowTest | null {
  const [, name, operator = '', value = ''] = COMPARISON.exec(clause) ?? []
  const column = columnsOf(table).find((each) => each.name.toLowerCase() === name)
  const holds = OPERATORS[operator]
  if (!column || !holds) return null
  // It is still being typed.
  if (value === '' || value === '-') return () => true
  const compare = comparing(column, value)
  return (row) => holds(compare(row))
}

function comparing({ kind, cells, numbers }: Column, value: string): (row: number) => number {
  if (value === 'none') return (row) => (isMissing(cells[row]) ? 0 : Number.NaN)
  const text = value.replace(/^(['"])(.*)\1$/s, '$2')
  const isNumber = NUMBER.test(text) && kind !== 'date'
  const number = isNumber ? Number(text) : timeInText(text.toUpperCase())
  if (kind !== 'text' && !Number.isNaN(number))
    return (row) =>
      (isNumber ? (cells[row]?.number ?? numbers[row] ?? Number.NaN) : (numbers[row] ?? Number.NaN)) - number
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'accent' })
  return (row) => {
    const cell = cells[row]
    if (!cell || isMissing(cell)) return Number.NaN
    const own = plainText(cell)
    return isNumber && NUMBER.test(own) ? Number(own) - number : compare(own, text)
  }
}

function searchFor(table: Table, words: string[]): RowTest {
  const texts =
    searchedTexts.get(table) ??
    table.rows.map((row) =>
      row
        .map((cell) => (cell ? plainText(cell) : ''))
        .join('\n')
        .toLowerCase(),
    )
  searchedTexts.set(table, texts)
  return (row) => words.every((word) => texts[row]?.includes(word))
}
