// A list of records as a table that can be sorted and copied. columns.ts says what its columns hold.
import { MAX_TABLE_COLUMNS } from '../bounds'
import { isDate, type ValueNode } from './graph'
import { parseRepr } from './parse-repr'
import { plainText } from './text'

export interface Table {
  columns: string[]
  /** A row has no cell for a key that it lacks. */
  rows: (ValueNode | undefined)[][]
  /** More than there are `rows`, if the list is too long for a table. */
  total: number
  /** What it was made from, if that is no list of records. */
  origin?: 'dict' | 'Counter' | 'sequence' | 'set'
}

export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ')
/** How a value of another type is shown in a cell: a number, a constant, a date, a repr, or text in quotes. */
const OTHER_TYPES_TEXT =
  /^([-+]?[\d.,_]*(e[-+]?\d+)?|None|True|False|nan|-?inf|\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?|([[({<]|b?['"]).*|[\w.]+\(.*\))$/s

/** null unless its items are records of one kind. @param takesLists whether a list counts as a record, as a tuple does */
export function tableOf({ shape, size, parts: records = [] }: ValueNode, takesLists = false): Table | null {
  const isRowType = (type: string) => type === 'tuple' || (takesLists && type === 'list')
  const kind = records[0]?.type
  if (shape !== 'sequence') return null
  const places = new Map<string, number>()
  const rows: Table['rows'] = []
  for (const record of records) {
    if (record.type !== kind || !record.parts || (record.shape === 'sequence' && !isRowType(kind))) return null
    const row: Table['rows'][number] = []
    for (const cell of record.parts) {
      if (!places.has(cell.label)) places.set(cell.label, places.size)
      row[places.get(cell.label) ?? 0] = cell
    }
    if (places.size > MAX_TABLE_COLUMNS) return null
    rows.push(row)
  }
  const columns =
    records[0]?.shape === 'sequence'
      ? namesOfPlaces(rows, places.size)
      : [...places.keys()].map((label) => (records[0]?.shape === 'mapping' ? cellText(parseRepr(label)) : label))
  return columns.length > 0 ? { columns, rows, total: size ?? rows.length } : null
}

/** A tuple's items have no names. Pairs are nearly always points, or the items of a dict. */
function namesOfPlaces([first = []]: Table['rows'], count: number): string[] {
  if (count === 2)
    return first.every((cell) => cell?.number !== undefined && !isDate(cell)) ? ['x', 'y'] : ['key', 'value']
  return Array.from({ length: count }, (_, at) => ORDINALS[at] ?? `item ${at + 1}`)
}

export function isMissing(cell: ValueNode | undefined): boolean {
  return cell === undefined || cell.type === 'NoneType' || (cell.type === 'float' && cell.text === 'nan')
}

/** A string, or a CSV file's field that is no number. */
export function isText(cell: ValueNode | undefined): boolean {
  return cell?.type === 'str' || cell?.type === 'text'
}

/** A string keeps its quotes wherever it could be taken for something else, as `'1'` could. */
export function cellText(cell: ValueNode): string {
  const plain = plainText(cell)
  return cell.type === 'str' && (OTHER_TYPES_TEXT.test(plain) || plain !== plain.trim()) ? cell.text : plain
}

/** The rows' indexes. Numbers come first, then durations, dates and text, and empty cells come last either way. */
export function sortedOrder({ rows }: Table, column: number, direction: 1 | -1): number[] {
  const { compare } = new Intl.Collator('en', { numeric: true })
  const keys = rows.map(({ [column]: cell }) => {
    const text = cell ? plainText(cell) : ''
    const group = cell?.number === undefined ? 3 : isDate(cell) ? 2 : Number(cell.type === 'timedelta')
    // An object that shows itself as `-5 EUR` sorts by that number.
    const amount = cell?.number ?? (cell?.type === 'str' ? Number.NaN : Number.parseFloat(text.replaceAll(',', '')))
    return { text, group, amount, isEmpty: isMissing(cell) }
  })
  const ascending = (a: (typeof keys)[number], b: (typeof keys)[number]) =>
    a.group - b.group ||
    a.amount - b.amount ||
    (a.group === 0 ? compareDigits(a.text, b.text) : compare(a.text, b.text))
  return [...keys.entries()]
    .sort(([, a], [, b]) => Number(a.isEmpty) - Number(b.isEmpty) || direction * ascending(a, b))
    .map(([index]) => index)
}

/** For two numbers that a float cannot tell apart. */
export function compareDigits(a: string, b: string): number {
  if (a === b || ![a, b].every((text) => /^-?\d+(\.\d+)?$/.test(text))) return 0
  const places = Math.max(a.length, b.length)
  const [first = 0n, second = 0n] = [a, b].map((text) => {
    const [whole, fraction = ''] = text.split('.')
    return BigInt(whole + fraction.padEnd(places, '0'))
  })
  return Number(first > second) - Number(first < second)
}

export function toMarkdown(table: Table): string {
  const escaped = (cell: string) => cell.replace(/[\\|`*_~<[\]&]/g, '\\$&').replace(/\r\n?|\n/g, '<br>')
  const lines = linesOf(table).map((line) => line.map(escaped))
  const rule = table.columns.map(() => '---')
  return lines
    .toSpliced(1, 0, rule)
    .map((line) => `| ${line.join(' | ')} |`)
    .join('\n')
}

export function linesOf({ columns, rows }: Table): string[][] {
  return [columns, ...rows.map((row) => columns.map((_, at) => (row[at] ? plainText(row[at]) : '')))]
}
