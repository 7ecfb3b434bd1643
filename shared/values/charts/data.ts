// Which values can be drawn, and the table that each is drawn from.
import { MAX_TABLE_COLUMNS } from '../../bounds'
import { isDate, type Part, type ValueNode } from '../graph'
import { parseRepr } from '../parse-repr'
import { cellText, isMissing, type Table, tableOf } from '../table'

export const HOW_TO_CHART =
  'End a snippet with a list or a dict of numbers, a `Counter` or a list of records, and press Chart beside its value.'
export const NO_PLOTTING_LIBRARY = `No plotting library runs in the sandbox, so the playground draws. ${HOW_TO_CHART}`

const NUMBERS_FIRST = /^(\w+\((<class '\w+'>, )?)?(\{[^{}]*?: (\{[^{}]*?: |[[(])?|[[({]\[?)(None, )*(-?\d|Decimal\()/

/** Whether a repr, which may be cut short, starts as a list of records does. */
export function mayBeTable(text: string): boolean {
  return /^(\[|\(|(deque|dict_\w+)\(\[)(\{[^{}]*: |\(|\w+\(\w+=)/.test(text)
}

/** The same, for any value that can be drawn. */
export function mayHoldData(text: string): boolean {
  return mayBeTable(text) || NUMBERS_FIRST.test(text) || /^\[\[[^\]]*, -?\d/.test(text)
}

/** null for a value that has nothing to draw, and for a repr that is cut short inside its last row. */
export function dataOf(value: ValueNode): Table | null {
  const table = rowsIn(value)
  return table?.rows.at(-1)?.some((cell) => cell?.text === '…') ? null : table
}

function rowsIn(value: ValueNode): Table | null {
  const { shape, parts = [], size = parts.length, type } = value
  if (parts.length < 2) return null
  if (shape === 'mapping') return columnsIn(parts) ?? itemsIn(value, parts)
  if (shape !== 'sequence') return null
  if (!areNumbers(parts)) return tableOf(value) ?? (parts.some(hasNumbers) ? tableOf(value, true) : null)
  const origin = type.endsWith('set') ? 'set' : 'sequence'
  return { columns: ['value'], rows: parts.map((part) => [part]), total: size, origin }
}

/** A dict of lists of one length, each of which is a column. */
function columnsIn(parts: Part[]): Table | null {
  const length = parts[0]?.size ?? 0
  const isColumn = (part: Part) => part.type === 'list' && part.size === length
  if (length < 2 || parts.length > MAX_TABLE_COLUMNS || !parts.every(isColumn) || !parts.some(hasNumbers)) return null
  const rows = (parts[0]?.parts ?? []).map((_, at) => parts.map((column) => column.parts?.[at]))
  return { columns: parts.map(({ label }) => cellText(parseRepr(label))), rows, total: length }
}

/** A dict of numbers, or of records with numbers. A key that is a pair gives two columns. */
function itemsIn({ type, size }: ValueNode, parts: Part[]): Table | null {
  const isCounter = type === 'Counter'
  const values: Pick<Table, 'columns' | 'rows'> | null = areNumbers(parts)
    ? { columns: [isCounter ? 'count' : 'value'], rows: parts.map((part) => [part]) }
    : parts.some(hasNumbers)
      ? tableOf({ type: 'list', text: '', shape: 'sequence', parts })
      : null
  if (!values) return null
  const keys = parts.map(({ label }) => parseRepr(label))
  const arePairs = !isCounter && keys.every((key) => key.type === 'tuple' && key.size === 2)
  return {
    columns: [...(arePairs ? ['key', 'second key'] : [isCounter ? 'item' : 'key']), ...values.columns],
    rows: keys.map((key, at) => [...((arePairs && key.parts) || [key]), ...(values.rows[at] ?? [])]),
    total: size ?? parts.length,
    origin: isCounter ? 'Counter' : 'dict',
  }
}

function areNumbers(parts: Part[]): boolean {
  return parts.some(isNumber) && parts.every((part) => isNumber(part) || isMissing(part))
}

function hasNumbers({ parts = [] }: Part): boolean {
  return parts.some(isNumber)
}

function isNumber(part: Part): boolean {
  return part.number !== undefined && !isDate(part)
}
