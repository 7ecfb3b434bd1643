// What each column of a table holds. Summaries, the filter and charts all start from this.
import { isDate, type ValueNode } from './graph'
import { cellText, isMissing, isText, NUMBER, type Table } from './table'
import { plainText } from './text'

export interface Column {
  /** Unlike a CSV file's headings, no two are the same. */
  name: string
  kind: 'number' | 'date' | 'text'
  /** The Python types of its cells, the most common first. */
  types: string[]
  cells: (ValueNode | undefined)[]
  /** For each row, a number or a date's milliseconds. NaN where there is none that can be drawn. */
  numbers: Float64Array
  missing: number
}

/** A few odd cells, such as `n/a`, do not make a column of numbers one of text. */
const MOST = 0.8
/** The distance between two numbers, and a tenth of that, must be a number too. */
const MAX_MAGNITUDE = 1e300
const ISO_DATE = /^\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?)?$/

const knownColumns = new WeakMap<Table, Column[]>()
const knownCounts = new WeakMap<Column, Map<string, number>>()

export function columnsOf(table: Table): Column[] {
  const known = knownColumns.get(table)
  if (known) return known
  const read = (numberIn: (cell: ValueNode) => number) =>
    table.columns.map((heading, at) => {
      const name = table.columns.indexOf(heading) === at ? heading : `${heading} (${at + 1})`
      return readColumn(name, table.rows, at, numberIn)
    })
  const typed = read((cell) => (isDate(cell) ? Number.NaN : (cell.number ?? Number.NaN)))
  // Rows from `csv.DictReader` have nothing but text. Beside real numbers, digits in a string are a code.
  const columns = typed.some(({ kind }) => kind === 'number') ? typed : read(numberInText)
  knownColumns.set(table, columns)
  return columns
}

/** How often each value is there, by its text, in the order of the rows. */
export function countsOf(column: Column): Map<string, number> {
  const known = knownCounts.get(column)
  if (known) return known
  const counts = new Map<string, number>()
  for (const cell of column.cells) {
    const label = labelOf(column, cell)
    counts.set(label, (counts.get(label) ?? 0) + 1)
  }
  knownCounts.set(column, counts)
  return counts
}

/** A cell as the name of a category. It needs quotes only where another type could have the same text. */
export function labelOf({ types }: Column, cell: ValueNode | undefined): string {
  if (!cell) return '(missing)'
  const plain = plainText(cell)
  return types.length === 1 && plain.trim() && plain !== 'None' ? plain : cellText(cell)
}

/** The milliseconds of `2025-03`, `2025-03-01` or `2025-03-01T09:00`, or NaN. A time with no zone is read as UTC. */
export function timeInText(text: string): number {
  const [isIso, , time, , , zone] = ISO_DATE.exec(text) ?? []
  return isIso ? Date.parse(text.replace(' ', 'T') + (time && !zone ? 'Z' : '')) : Number.NaN
}

export function rangeOf(numbers: Iterable<number>): [min: number, max: number] {
  let [min, max] = [Infinity, -Infinity]
  for (const number of numbers) {
    if (number < min) min = number
    if (number > max) max = number
  }
  return [min, max]
}

function readColumn(name: string, rows: Table['rows'], at: number, numberIn: (cell: ValueNode) => number): Column {
  const cells = rows.map((row) => row[at])
  const typeCounts = new Map<string, number>()
  let missing = 0
  for (const cell of cells) {
    if (!cell || isMissing(cell)) missing++
    else typeCounts.set(cell.type, (typeCounts.get(cell.type) ?? 0) + 1)
  }
  const types = [...typeCounts].sort((a, b) => b[1] - a[1]).map(([type]) => type)
  for (const [kind, read] of [['number', numberIn] as const, ['date', timeIn] as const]) {
    const numbers = numbersIn(cells, cells.length - missing, read)
    if (numbers) return { name, kind, types, cells, numbers, missing }
  }
  return { name, kind: 'text', types, cells, numbers: new Float64Array(cells.length).fill(Number.NaN), missing }
}

/** null unless most of the cells that are present have one. */
function numbersIn(cells: Column['cells'], present: number, read: (cell: ValueNode) => number): Float64Array | null {
  const numbers = new Float64Array(cells.length).fill(Number.NaN)
  let allowedMisses = present * (1 - MOST)
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at]
    if (!cell || isMissing(cell)) continue
    const number = read(cell)
    if (Math.abs(number) < MAX_MAGNITUDE) numbers[at] = Math.abs(number) < 1 / MAX_MAGNITUDE ? 0 : number
    else if (Number.isNaN(number) && cell.text !== "''" && --allowedMisses < -1e-9) return null
  }
  return numbers.some((number) => !Number.isNaN(number)) ? numbers : null
}

function timeIn(cell: ValueNode): number {
  return isDate(cell) ? (cell.number ?? Number.NaN) : isText(cell) ? timeInText(plainText(cell)) : Number.NaN
}

function numberInText(cell: ValueNode): number {
  const text = plainText(cell)
  // A leading zero, as in a postcode, would be lost.
  return NUMBER.test(text) && !/^0\d/.test(text) ? Number(text) : Number.NaN
}
