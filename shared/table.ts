// A list of records, or a CSV file, as rows of text that can be sorted and copied.
import Papa from 'papaparse'
import { MAX_TABLE_COLUMNS } from './bounds'
import { type Group, parseRepr, plainText, type Repr } from './repr-tree'

export interface Table {
  columns: string[]
  /** A row has no cell for a key that it lacks. */
  rows: (string | undefined)[][]
  /** More than there are `rows`, if the list is too long for a table. */
  total: number
}

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i
/** What a spreadsheet would take for a formula. A negative number is none. */
const FORMULA = /^(?![-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$)[-=+@\t\r]/i

export function isNumber(cell = ''): boolean {
  return NUMBER.test(cell)
}

/** Whether a repr, which may be cut short, starts as a list of records does. */
export function startsLikeTable(text: string): boolean {
  return /^(\[|\(|deque\(\[)(\{[^{}]*: |\(|\w+\(\w+=)/.test(text)
}

/** @param parts the reprs of lists that follow one another @returns null unless the items are records of one kind */
export function tableOfReprs(parts: string[], total?: number): Table | null {
  const places = new Map<string, number>()
  const rows: Table['rows'] = []
  let kind: string | undefined
  for (const part of parts) {
    for (const { value: record } of listIn(parseRepr(part))?.items ?? []) {
      if (typeof record === 'string' || !isRecord(record)) return null
      kind ??= record.opening
      if (record.opening !== kind) return null
      const row: (string | undefined)[] = []
      for (const [index, { label, value }] of record.items.entries()) {
        const column = label === null ? String(index) : typeof label === 'string' ? label : label.text
        if (!places.has(column)) places.set(column, places.size)
        row[places.get(column) ?? 0] = plainText(value)
      }
      if (places.size > MAX_TABLE_COLUMNS) return null
      rows.push(row)
    }
  }
  return places.size > 0 ? { columns: [...places.keys()].map(plainText), rows, total: total ?? rows.length } : null
}

function listIn(repr: Repr | undefined): Group | null {
  if (repr === undefined || typeof repr === 'string') return null
  if (repr.opening === 'deque(') return listIn(repr.items[0]?.value)
  return repr.opening === '[' || repr.opening === '(' ? repr : null
}

function isRecord({ opening, items }: Group): boolean {
  return opening === '(' || (opening !== '[' && items.every(({ label }) => label !== null))
}

/** The first line names the columns. @param isCut its last line may then be incomplete */
export function tableOfCsv(text: string, isCut = false): Table | null {
  const [header, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data
  if (isCut) rows.pop()
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header?.length ?? 0)
  if (!header || width > MAX_TABLE_COLUMNS) return null
  return { columns: Array.from({ length: width }, (_, at) => header[at] ?? ''), rows, total: rows.length }
}

/** The rows' indexes. Numbers sort by size and before text, and empty cells come last either way. */
export function sortedOrder({ rows }: Table, column: number, direction: 1 | -1): number[] {
  const { compare } = new Intl.Collator('en', { numeric: true })
  const keys = rows.map(({ [column]: text = '' }) => ({
    text,
    size: isNumber(text) ? Number(text) : null,
    isEmpty: text === '' || text === 'None',
  }))
  const ascending = (a: (typeof keys)[number], b: (typeof keys)[number]) =>
    a.size !== null && b.size !== null
      ? a.size - b.size || (a.text === b.text ? 0 : Math.sign(a.size) * compare(a.text, b.text))
      : Number(a.size === null) - Number(b.size === null) || compare(a.text, b.text)
  return [...keys.entries()]
    .sort(([, a], [, b]) => Number(a.isEmpty) - Number(b.isEmpty) || direction * ascending(a, b))
    .map(([index]) => index)
}

export function toCsv(table: Table): string {
  return Papa.unparse(linesOf(table), { escapeFormulae: FORMULA, newline: '\n' })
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

function linesOf({ columns, rows }: Table): string[][] {
  return [columns, ...rows.map((row) => columns.map((_, at) => row[at] ?? ''))]
}
