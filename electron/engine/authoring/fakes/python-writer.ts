// The Python that fakes share: how a row is read, and the private helpers that bodies call. A helper is written into
// the stubs only if something uses it.
import { indent } from '@shared/text'
import { type Catalog, isKind } from '../../host/declarations/catalog'
import { classInfo } from '../../host/declarations/class-info'
import { forKinds, repr, reprString, toPythonSource } from '../../monty/repr'
import { TEMPORAL_KINDS, type Value } from '../../monty/values'
import { classNameOf, itemOf, type RecordShape, recordOf, scalarOf } from '../shapes'
import { momentAs, NOW } from './believable'
import type { Address } from './links'
import { statusesBehind } from './statuses'
import type { Column, Table } from './tables'
import { snakeCase, spoken } from './words'

/** The signatures do not say enough. The message completes "…, because". */
export class CannotInfer extends Error {}

export interface Definition {
  module: string | null
  text(): string
}

const LINE_CHARS = 100

export const block = (heading: string, lines: string[]): string[] => [`${heading}:`, indent(lines.join('\n'))]
export const guarded = (guard: string | null, lines: string[]): string[] =>
  guard ? block(`if ${guard}`, lines) : lines

export class PythonWriter {
  readonly definitions = new Map<string, Definition>()
  /** The statement that brings in each name from elsewhere, by the module that needs it. */
  readonly imports = new Map<string | null, Map<string, string>>()
  /** Where the ids of new rows start. */
  lastId = 100

  constructor(private readonly catalog: Catalog) {}

  /** @param module where the code will stand */
  source(value: Value, module: string | null): string {
    const outside = (from: string, name: string) => this.nameFor(module, from, name)
    return toPythonSource(value, {
      ...forKinds(TEMPORAL_KINDS, (part) =>
        repr(part, Infinity).replace(/\bdatetime\.(\w+)/g, (_, name) => outside('datetime', name)),
      ),
      decimal: ({ text }) => `${outside('decimal', 'Decimal')}(${reprString(text)})`,
      path: ({ text }) => `${outside('pathlib', 'Path')}(${reprString(text)})`,
      instance: ({ type: { id, name }, attrs }, write) => {
        const home = this.catalog.scopes.has(id) ? id : id.replace(/\.?\w+$/, '')
        return `${home ? outside(home, name) : name}(${attrs.map(([key, item]) => `${key}=${write(item)}`).join(', ')})`
      },
    })
  }

  /** A record from the Python for its fields. With `isRow` it stays on one line. */
  record(record: RecordShape | undefined, fields: [string, string][], module: string | null, isRow = false): string {
    const isDict = !record || record.info.style === 'typeddict'
    const parts = fields.map(([name, code]) => (isDict ? `${reprString(name)}: ${code}` : `${name}=${code}`))
    const [opening, closing] = isDict ? ['{', '}'] : [`${this.className(record, module)}(`, ')']
    const flat = opening + parts.join(', ') + closing
    return isRow || (flat.length < LINE_CHARS - 20 && !flat.includes('\n'))
      ? flat
      : `${opening}\n${indent(parts.join(',\n'))},\n${closing}`
  }

  className(record: RecordShape, module: string | null): string {
    const home = record.info.declared.scope.module
    return home ? this.nameFor(module, home, classNameOf(record)) : classNameOf(record)
  }

  rowType({ rowClass }: Table, module: string | null): string {
    return rowClass ? this.className(rowClass, module) : `dict[str, ${this.nameFor(module, 'typing', 'Any')}]`
  }

  cell({ rowClass }: Table, { name }: Column, row = 'row'): string {
    return !rowClass || rowClass.info.style === 'typeddict' ? `${row}[${reprString(name)}]` : `${row}.${name}`
  }

  /** What must hold before a cell is used. null if it always has a value. */
  hasCell(table: Table, column: Column, row = 'row'): string | null {
    if (column.isNullable) return `${this.cell(table, column, row)} is not None`
    return column.isOptional ? `${reprString(column.name)} in ${row}` : null
  }

  /** Whether a child's link leads to the parent with this key. */
  belongsTo(child: Table, link: Column, key: string, row = 'row'): string {
    const { holds } = link
    const cell = this.cell(child, link, row)
    const mustHave = holds || !link.isNullable ? this.hasCell(child, link, row) : null
    return `${mustHave ? `${mustHave} and ` : ''}${holds?.key ? this.cell(holds, holds.key, cell) : cell} == ${key}`
  }

  /** What a child's link holds of this parent row. */
  keyOfParent(link: Column, parent: Table, row: string): string {
    const column = link.refersTo?.column ?? parent.key
    if (!column) throw new CannotInfer(`a ${parent.noun} has no key`)
    return this.cell(parent, column, row)
  }

  /** A call that gives the row, and otherwise raises or, with `find`, gives None. */
  lookUp(verb: 'get' | 'find', { table, column }: Address, key: string, keyType: string): string {
    const isConverted = keyType !== scalarOf(column.type)
    const name = `_${verb}_${nameOf(table)}${column === table.key ? '' : `_by_${snakeCase(column.name)}`}${isConverted ? `_as_${keyType}` : ''}`
    const cell = this.cell(table, column)
    const message = `f'there is no ${spoken(table)} with the ${snakeCase(column.name)} {key!r}'`
    const returns = `${this.rowType(table, table.module)}${verb === 'find' ? ' | None' : ''}`
    this.defineFunction(name, table.module, `(key: ${keyType}) -> ${returns}`, () => [
      ...block(
        `for row in ${table.name}`,
        guarded(isConverted ? `str(${cell}) == str(key)` : `${cell} == key`, ['return row']),
      ),
      verb === 'find' ? 'return None' : `raise ${this.notFound(table.module)}(${message})`,
    ])
    return `${name}(${key})`
  }

  /** The stubs' own exception for that, if they have one that takes a message. */
  notFound(module: string | null): string {
    const own = [...(this.catalog.scopes.get(module)?.names.values() ?? [])].flat().find((member) => {
      if (!isKind(member, 'class') || !/^NotFound(Error|Exception)?$/.test(member.declaration.name)) return false
      return classInfo(this.catalog, member).style === 'exception' && member.declaration.methods.length === 0
    })
    return own?.declaration.name ?? 'LookupError'
  }

  /** A row as one of its table's classes. */
  view(table: Table, record: RecordShape, row: string): string {
    if (table.rowClass?.info === record.info) return row
    const { module } = record.info.declared.scope
    const name = `_as_${snakeCase(classNameOf(record))}`
    const shown = table.shown.get(record.info)
    const lacking = record.fields.find((field) => field.required && !shown?.has(field.name))
    if (lacking) throw new CannotInfer(`the rows of ${table.name} have no ${lacking.name}`)
    const [always, sometimes]: [[string, string][], string[]] = [[], []]
    for (const { name: field, type } of this.definitions.has(name) ? [] : record.fields) {
      const column = shown?.get(field)
      if (!column) continue
      const code = this.shownCell(table, column, recordOf(itemOf(type) ?? type))
      const guard = column.isNullable || column.children ? null : this.hasCell(table, column)
      if (guard) sometimes.push(...guarded(guard, [`result[${reprString(field)}] = ${code}`]))
      else always.push([field, code])
    }
    const made = this.record(record, always, module)
    this.defineFunction(name, module, `(row: ${this.rowType(table, module)}) -> ${classNameOf(record)}`, () =>
      sometimes.length > 0
        ? [`result: ${classNameOf(record)} = ${made}`, ...sometimes, 'return result']
        : [`return ${made}`],
    )
    return `${name}(${row})`
  }

  views(table: Table, record: RecordShape, rows: string, item = 'row'): string {
    return table.rowClass?.info === record.info ? rows : `[${this.view(table, record, item)} for ${item} in ${rows}]`
  }

  /** Statements that set a cell and, for a status, the times that go with it. */
  assign(table: Table, column: Column, code: string, module: string | null): string[] {
    const moments = table.columns.filter((each) => statusesBehind(each, table)?.column === column)
    if (moments.length === 0) return [`${this.cell(table, column, '$row')} = ${code}`]
    const name = `_set_${nameOf(table)}_${snakeCase(column.name)}`
    const valueType =
      table.rowClass && table.module === module ? column.type.text : this.nameFor(table.module, 'typing', 'Any')
    this.defineFunction(
      name,
      table.module,
      `(row: ${this.rowType(table, table.module)}, value: ${valueType}) -> None`,
      () => [
        `${this.cell(table, column)} = value`,
        ...moments.flatMap((moment) => {
          const values = statusesBehind(moment, table)?.values.map((value) => this.source(value, table.module)) ?? []
          const cell = this.cell(table, moment)
          const isEmpty = moment.isNullable ? `${cell} is None` : `${reprString(moment.name)} not in row`
          return [
            ...block(
              `if ${values[0] === 'True' ? 'not value' : values.length > 1 ? `value not in (${values.join(', ')})` : `value != ${values[0]}`}`,
              [moment.isNullable ? `${cell} = None` : `row.pop(${reprString(moment.name)}, None)`],
            ),
            ...block(`elif ${isEmpty}`, [`${cell} = ${this.source(momentAs(moment, NOW), table.module)}`]),
          ]
        }),
      ],
    )
    return [`${name}($row, ${code})`]
  }

  /** An id is never used twice, even after its row has been deleted. */
  newId({ module }: Table): string {
    const suffix =
      module && this.definitions.get('_new_id')?.module !== module && this.definitions.has('_new_id')
        ? `_in_${snakeCase(module)}`
        : ''
    const [name, counter] = [`_new_id${suffix}`, `_last_id${suffix}`]
    if (!this.definitions.has(counter))
      this.definitions.set(counter, { module, text: () => `${counter} = ${this.lastId}` })
    this.defineFunction(name, module, '() -> int', () => [`global ${counter}`, `${counter} += 1`, `return ${counter}`])
    return `${name}()`
  }

  defineFunction(name: string, module: string | null, signature: string, body: () => string[]): void {
    if (!this.definitions.has(name))
      this.definitions.set(name, { module, text: () => block(`def ${name}${signature}`, body()).join('\n') })
  }

  private shownCell(table: Table, column: Column, nested: RecordShape | undefined): string {
    const { holds, children, type } = column
    const cell = this.cell(table, column)
    if (children) {
      const isChild = this.belongsTo(
        children.table,
        children.link,
        this.keyOfParent(children.link, table, 'row'),
        'child',
      )
      const rows = `[${nested ? this.view(children.table, nested, 'child') : 'child'} for child in ${children.table.name} if ${isChild}]`
      return nested ? rows : `len(${rows})`
    }
    const shown =
      holds && nested ? (itemOf(type) ? this.views(holds, nested, cell, 'each') : this.view(holds, nested, cell)) : cell
    return shown !== cell && column.isNullable ? `None if ${cell} is None else ${shown}` : shown
  }

  /** What `name` from the module `from` is called in `module`. An import is added if it has none. */
  private nameFor(module: string | null, from: string, name: string): string {
    const scope = this.catalog.scopes.get(module)
    if (from === module || !scope) return name
    for (const [bound, imported] of scope.imports)
      if (
        imported.module === from &&
        (imported.member === name || !imported.member) &&
        (imported.member || imported.alias || !from.includes('.'))
      )
        return imported.member ? bound : `${bound}.${name}`
    const free = scope.imports.has(name) || scope.names.has(name) ? `_${name}` : name
    const known = this.imports.get(module) ?? new Map<string, string>()
    this.imports.set(module, known.set(free, `from ${from} import ${name}${free === name ? '' : ` as ${free}`}`))
    return free
  }
}

/** As in `order`, or `order_2` where two tables have one noun. */
export function nameOf({ noun, name }: Table): string {
  return noun + (/_\d+$/.exec(name)?.[0] ?? '')
}
