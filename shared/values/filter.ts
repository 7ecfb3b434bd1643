// A table's filter: words to find in any cell, or comparisons such as `total > 100 and region = EU`.
import { type Column, columnsOf, timeInText } from './columns'
import { compareDigits, isMissing, NUMBER, type Table } from './table'
import { plainText } from './text'

type RowTest = (row: number) => boolean

export interface Filter {
  /** Whether the row at an index passes. With a problem, every row does. */
  passes: RowTest
  /** Why the filter cannot be read. */
  problem: string | null
}

class Unreadable extends Error {}

const COMPARISON = /^(.+?)\s*(<=|>=|!=|==|=>|=<|<|>|=|\sis not\s|\sis\s(?=none$))\s*(.*)$/s
/** `and` or `or` joins two comparisons only if one follows. Otherwise it is a word, as in `city = Trinidad and Tobago`. */
const joining = (word: string) => new RegExp(`\\s+${word}\\s+(?=(?:(?!\\s(?:and|or)\\s).)+?(?:[<>=]|\\sis\\s))`, 's')
const DECIMAL = /^-?\d+(\.\d+)?$/

/** Each is given the sign of the cell's difference from the value, which is NaN if the two cannot be compared. */
const OPERATORS: Record<string, (sign: number) => boolean> = {
  '<': (sign) => sign < 0,
  '<=': (sign) => sign <= 0,
  '>': (sign) => sign > 0,
  '>=': (sign) => sign >= 0,
  '=': (sign) => sign === 0,
  '==': (sign) => sign === 0,
  is: (sign) => sign === 0,
  '!=': (sign) => sign !== 0,
  'is not': (sign) => sign !== 0,
}

const searchedTexts = new WeakMap<Table, string[]>()

/** Case does not matter. */
export function filterOf(table: Table, query: string): Filter {
  try {
    const alternatives = query
      .trim()
      .toLowerCase()
      .split(joining('or'))
      .map((alternative) => alternative.split(joining('and')).map((clause) => testOf(table, clause)))
    return { passes: (row) => alternatives.some((tests) => tests.every((test) => test(row))), problem: null }
  } catch (error) {
    if (error instanceof Unreadable) return { passes: () => true, problem: error.message }
    throw error
  }
}

function testOf(table: Table, clause: string): RowTest {
  const [, name, operator = '', value = ''] = COMPARISON.exec(clause) ?? []
  const column = columnsOf(table).find((each) => each.name.toLowerCase() === name)
  if (!column) {
    const search = searchFor(table, clause.split(/\s+/))
    // A cell may hold such a sign, as a link does.
    if (!name || table.rows.some((_, row) => search(row))) return search
    throw new Unreadable(`There is no column “${name}”. Start each comparison with a column's name.`)
  }
  const holds = OPERATORS[operator.trim()]
  if (!holds) throw new Unreadable(`Write ${[...operator].reverse().join('')}, not ${operator}.`)
  // It is still being typed.
  if (value === '' || value === '-') return () => true
  const compare = comparing(column, value)
  return (row) => holds(compare(row))
}

function comparing({ name, kind, cells, numbers }: Column, value: string): (row: number) => number {
  if (value === 'none') return (row) => (isMissing(cells[row]) ? 0 : Number.NaN)
  const text = value.replace(/^(['"])(.*)\1$/s, '$2')
  if (kind === 'date') return comparingTimes(name, numbers, text)
  // In text, zeros at the start are part of a code, as in 01234.
  const readsAsNumber = (each: string) => NUMBER.test(each) && (kind !== 'text' || !/^0\d/.test(each))
  const isNumber = readsAsNumber(text)
  const byValue = new Intl.Collator('en', { numeric: true, sensitivity: 'accent' })
  const byLetter = new Intl.Collator('en', { sensitivity: 'accent' })
  const compare = (a: string, b: string) => byValue.compare(a, b) || byLetter.compare(a, b)
  const isHeld = () => cells.some((cell) => cell && compare(plainText(cell), text) === 0)
  if (kind === 'number' && !isNumber && !isHeld())
    throw new Unreadable(`“${name}” holds numbers, and “${text}” is none.`)
  return (row) => {
    const cell = cells[row]
    if (!cell || isMissing(cell)) return Number.NaN
    const own = plainText(cell)
    if (!isNumber || (kind === 'text' && !readsAsNumber(own))) return compare(own, text)
    const difference = (kind === 'text' ? Number(own) : (cell.number ?? numbers[row] ?? Number.NaN)) - Number(text)
    // A long integer has more digits than a float.
    return difference === 0 && DECIMAL.test(own) && DECIMAL.test(text) ? compareDigits(own, text) : difference
  }
}

/** A year, a month or a day stands for all of its time. */
function comparingTimes(name: string, times: Column['numbers'], text: string): (row: number) => number {
  const start = timeInText(/^\d{4}$/.test(text) ? `${text}-01` : text.toUpperCase())
  if (Number.isNaN(start)) throw new Unreadable(`“${name}” holds dates. Write one as 2025-03-01.`)
  const end = new Date(start)
  if (text.length === 4) end.setUTCFullYear(end.getUTCFullYear() + 1)
  else if (text.length === 7) end.setUTCMonth(end.getUTCMonth() + 1)
  else end.setTime(start + (text.length === 10 ? 86_400_000 : 1))
  return (row) => {
    const time = times[row] ?? Number.NaN
    return time >= start && time < end.getTime() ? 0 : time - start
  }
}

function searchFor(table: Table, words: string[]): RowTest {
  if (words.join('') === '') return () => true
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
