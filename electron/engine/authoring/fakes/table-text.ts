// A table as Python: written out, or read back from stubs that have it already.
import { indent } from '@shared/text'
import { type Catalog, isKind } from '../../host/declarations/catalog'
import { stringOf } from '../../python/literals'
import { readValue } from '../../python/read-value'
import type { Node } from '../../python/syntax'
import { classNameOf } from '../shapes'
import type { PythonWriter } from './python-writer'
import type { Cell, Column, Row, Table } from './tables'

export function tableText(table: Table, writer: PythonWriter): string {
  const { name, module, rowClass, columns, rows } = table
  const code = (cell: Cell, { holds }: Column): string => {
    if (Array.isArray(cell)) return `[${cell.map((row) => `${holds?.name}[${holds?.rows.indexOf(row)}]`).join(', ')}]`
    return cell instanceof Map ? `${holds?.name}[${holds?.rows.indexOf(cell)}]` : writer.source(cell, module)
  }
  const lines = rows.map((row) => {
    const cells = columns.flatMap((column): [string, string][] =>
      row.has(column) ? [[column.name, code(row.get(column) ?? null, column)]] : [],
    )
    return `${writer.record(rowClass, cells, module, true)},`
  })
  return `${name}: list[${writer.rowType(table, module)}] = [\n${indent(lines.join('\n'))}\n]`
}

/**
 * If the stubs have a variable of the table's name, the new bodies work on that, as it is now.
 * @returns why they cannot, if it is no list of rows
 */
export function adoptWrittenTable(table: Table, catalog: Catalog): string | null {
  const member = catalog.scopes.get(table.module)?.names.get(table.name)?.at(-1)
  if (!member) return null
  table.isWritten = true
  const { annotation, node } = isKind(member, 'variable') ? member.declaration : {}
  const list = node?.get('right')
  if (list?.type !== 'list') return `${table.name} is yours, and is not written as a list of rows`
  const named = (text: string | undefined) => table.views.find((view) => classNameOf(view) === text)
  table.rowClass = named(annotation?.slice('list['.length, -1)) ?? named(list.children[0]?.get('function')?.text)
  const written = list.children.map(fieldsWrittenIn)
  const isThere = ({ name }: Column) =>
    table.rowClass
      ? table.rowClass.fields.some((field) => field.name === name)
      : written.length === 0 || written.some((row) => row.has(name))
  for (const column of table.columns) if (isThere(column)) column.children = undefined
  table.columns = table.columns.filter((column) => isThere(column) || column.children)
  for (const shown of table.shown.values())
    for (const [name, column] of shown) if (!table.columns.includes(column)) shown.delete(name)
  table.rows = written.map(
    (row): Row => new Map(table.columns.map((column) => [column, readValue(row.get(column.name)?.text ?? '') ?? null])),
  )
  return table.key && !table.columns.includes(table.key) ? `the rows of ${table.name} have no ${table.key.name}` : null
}

function fieldsWrittenIn(row: Node): Map<string | undefined, Node | undefined> {
  const parts = (row.get('arguments') ?? row).children
  return new Map(parts.map((part) => [part.get('name')?.text ?? stringOf(part.get('key')), part.get('value')]))
}
