// Fills the tables. Recorded answers come first, and every reference leads to a row.
import type { Catalog } from '../../host/declarations/catalog'
import { newContract } from '../../host/declarations/signature'
import type { Type } from '../../host/declarations/types'
import { CannotGenerate, generate } from '../../host/generate/generate'
import { withinLimits } from '../../host/generate/limits'
import { SeededChoices } from '../../host/generate/plausible'
import { dict, isCompound, itemsOf, list, type Pair, type Value } from '../../monty/values'
import { allowsNone, fieldsIn, itemOf, literalsOf, type RecordShape, recordOf, scalarOf, withoutNone } from '../shapes'
import {
  believableText,
  believableTime,
  isMoment,
  isTotal,
  keyText,
  momentAs,
  PRICE,
  QUANTITY,
  TAGS,
} from './believable'
import { linkTo } from './links'
import { statusesBehind } from './statuses'
import type { Cell, Column, Row, Table, Tables } from './tables'
import { singular, snakeCase } from './words'

const FEW_ROWS = 12
const MANY_ROWS = 24
const MAX_RECORDED_ROWS = 200
/** Of a record that is only a part of a row, such as an address. */
const MAX_OPTIONAL_FIELDS = 5
const MAX_DEPTH = 3
const OFTEN_ABSENT = /(note|comment|nickname|middle|reason|phone|discount|coupon|description|assignee)/

export class Seeder {
  recordedCount = 0
  private readonly depths = new Map<Table, number>()

  /** @param paged the tables that need enough rows for several pages */
  constructor(
    private readonly catalog: Catalog,
    private readonly tables: Tables,
    private readonly paged: Set<Table>,
  ) {}

  /** Takes in a row that a real tool gave. What an earlier answer said of it stands. */
  absorb(table: Table, value: Value): Row | undefined {
    const fields = fieldsIn(value)
    const { key } = table
    if (!fields || table.isWritten) return undefined
    const isSame = (row: Row) =>
      key
        ? row.get(key) === fields.get(key.name)
        : [...row].every(([{ name }, cell]) => typeof cell === 'object' || cell === fields.get(name))
    const row = table.rows.find(isSame) ?? this.addRecordedRow(table)
    for (const column of table.columns) {
      const given = fields.get(column.name)
      if (!row || given === undefined || row.has(column)) continue
      const { holds, refersTo, children } = column
      const nested =
        holds && given !== null
          ? (itemOf(column.type) ? itemsOf(given) : [given]).flatMap((each) => this.absorb(holds, each) ?? [])
          : undefined
      if (children?.link.refersTo)
        for (const child of nested ?? [])
          child.set(children.link, fields.get(children.link.refersTo.column.name) ?? null)
      else if (nested) row.set(column, itemOf(column.type) ? nested : (nested[0] ?? null))
      else if (given === null ? column.isNullable : !newContract(this.catalog).check(given, column.type))
        row.set(column, given)
      for (const each of refersTo && given !== null ? (itemOf(column.type) ? itemsOf(given) : [given]) : [])
        if (refersTo) this.ensureRow(refersTo.table, refersTo.column, each)
    }
    return row
  }

  ensureRow(table: Table, column: Column, key: Value): Row | undefined {
    if (table.isWritten) return undefined
    return table.rows.find((row) => row.get(column) === key) ?? this.addRecordedRow(table)?.set(column, key)
  }

  fill(): void {
    const fresh = this.tables.all.filter(({ isWritten }) => !isWritten)
    for (const table of fresh) {
      const isChild = table.columns.some(({ refersTo, holds, type }) => (refersTo ?? holds) && !itemOf(type))
      const count = this.paged.has(table) || (isChild && !table.isOnlyNested) ? MANY_ROWS : FEW_ROWS
      while (table.rows.length < (table.isSingle ? 1 : count)) table.rows.push(new Map())
      for (const column of table.columns.filter(({ isUnique }) => isUnique)) this.fillUnique(table, column)
    }
    for (const table of fresh.toSorted((a, b) => this.depthOf(a) - this.depthOf(b)))
      for (const [index, row] of table.rows.entries()) this.fillRow(table, row, index)
  }

  /** A value of any type, for a part of a row or of a reply. Undefined if it has none. */
  anyValue(type: Type, name: string, index: number, depth = 1): Value | undefined {
    const [item, record, literals] = [itemOf(type), recordOf(type), literalsOf(type)]
    const seed = `${name} ${index}`
    if (allowsNone(type) && depth > MAX_DEPTH) return null
    if (literals.length > 0) return literals[index % literals.length]
    if (record && ['typeddict', 'dataclass', 'namedtuple'].includes(record.info.style) && depth < 3 * MAX_DEPTH)
      return this.recordOf(record, index, depth)
    if (item && !withoutNone(type).shape().limits?.has('minItems')) {
      const count =
        depth > MAX_DEPTH || (recordOf(item) && depth > 1) ? 0 : Math.min(1 + (index % 3), literalsOf(item).length || 3)
      const isTags =
        scalarOf(item) === 'str' &&
        literalsOf(item).length === 0 &&
        /tag|label|categor|topic|keyword|genre/.test(snakeCase(name))
      const items = Array.from({ length: count }, (_, at) =>
        isTags ? TAGS[(index + at * 2) % 7] : this.anyValue(item, singular(name), index + at, depth),
      )
      return list(items.filter((each) => each !== undefined))
    }
    try {
      return generate(withoutNone(type), name, { seed, given: new Map(), contract: newContract(this.catalog) })
    } catch (error) {
      if (error instanceof CannotGenerate) return allowsNone(type) ? null : undefined
      throw error
    }
  }

  private recordOf({ info, fields }: RecordShape, index: number, depth: number): Value | undefined {
    const optional = fields
      .filter(({ required, type }) => !required && (scalarOf(type) || depth < 2))
      .slice(0, depth > MAX_DEPTH ? 0 : MAX_OPTIONAL_FIELDS)
    const pairs: Pair[] = []
    let named: { table: Table; row: Row } | undefined
    for (const field of fields.filter((each) => each.required || optional.includes(each))) {
      // As in an order's line, whose `product_id` leads to a product and whose `price` is that product's.
      const name = snakeCase(field.name)
      const table = this.tables.all.find(
        ({ noun, key }) =>
          key &&
          scalarOf(key.type) === scalarOf(field.type) &&
          (name === `${noun}_${snakeCase(key.name)}` || (name === key.name && /^(sku|isbn)$/.test(name))),
      )
      const row = table?.rows[index % table.rows.length]
      if (table && row) named = { table, row }
      const source =
        table?.key ??
        named?.table.columns.find(
          (column) =>
            name.endsWith(snakeCase(column.name)) &&
            /price|name|title/.test(name) &&
            scalarOf(column.type) === scalarOf(field.type),
        )
      const copied = source && named?.row.get(source)
      const value =
        copied === undefined || copied instanceof Map || Array.isArray(copied)
          ? this.anyValue(field.type, field.name, index, depth + 1)
          : copied
      if (value !== undefined) pairs.push([field.name, value])
      else if (field.required) return undefined
    }
    if (info.style === 'typeddict') return dict(pairs)
    const { declaration, scope } = info.declared
    const type = {
      kind: 'type',
      name: declaration.name,
      id: scope.module ?? '',
      origin: 'sandbox',
      isDataclass: true,
    } as const
    return { kind: 'instance', id: '', type: { ...type, attrs: [] }, attrs: pairs }
  }

  private addRecordedRow(table: Table): Row | undefined {
    if (table.rows.length >= MAX_RECORDED_ROWS) return undefined
    this.recordedCount++
    table.rows.push(new Map())
    return table.rows.at(-1)
  }

  private fillUnique(table: Table, column: Column): void {
    const taken = new Set(table.rows.map((row) => row.get(column)))
    for (const [index, row] of table.rows.entries()) {
      for (let attempt = index; !row.has(column); attempt += table.rows.length) {
        const text = believableText(table, column, index, this.startOf(table))
        const value =
          scalarOf(column.type) === 'int'
            ? BigInt(attempt + 1)
            : text === undefined
              ? keyText(table, column, attempt + 1)
              : attempt === index
                ? text
                : `${attempt}${text}`
        if (!taken.has(value)) row.set(column, value)
        taken.add(value)
      }
    }
  }

  private fillRow(table: Table, row: Row, index: number): void {
    // Links go first, the nearest parent's before those that it implies; and a status before the times that go with it.
    const turn = (column: Column) => {
      const parent = column.refersTo?.table ?? column.holds
      return parent ? -1 - this.depthOf(parent) : Number(isMoment(column))
    }
    const missing = table.columns.filter((column) => !row.has(column) && !column.children)
    for (const column of missing.toSorted((a, b) => turn(a) - turn(b))) {
      const cell = this.isEmpty(table, column, row, index) ? undefined : this.cellFor(table, column, row, index)
      if (cell !== undefined) row.set(column, cell)
      else if (column.isNullable) row.set(column, null)
    }
    const [total, sum] = [missing.find(isTotal), sumOfLines(row)]
    if (!total || !sum) return
    const text = sum.toFixed(2)
    const scalar = scalarOf(total.type)
    row.set(
      total,
      scalar === 'int' ? BigInt(Math.round(sum)) : scalar === 'float' ? Number(text) : { kind: 'decimal', text },
    )
  }

  private isEmpty(table: Table, column: Column, row: Row, index: number): boolean {
    if (column.isHidden) return false
    const behind = statusesBehind(column, table)
    if (behind) return !behind.values.some((value) => value === row.get(behind.column))
    if (/^(deleted|archived|error)/.test(snakeCase(column.name)) && isMoment(column))
      return column.isNullable || column.isOptional
    const mayBeEmpty = column.isNullable || (column.isOptional && OFTEN_ABSENT.test(snakeCase(column.name)))
    const isRoot = column.refersTo?.table === table && index < 3
    // A fifth, which falls out of step with the turns that the statuses take.
    return (mayBeEmpty && index % 5 === 3) || (isRoot && (column.isNullable || column.isOptional))
  }

  private cellFor(table: Table, column: Column, row: Row, index: number): Cell | undefined {
    const { name, type, holds, refersTo, vocabulary } = column
    const position = table.columns.indexOf(column)
    const parent = holds ?? refersTo?.table
    if (parent) {
      const cellOf = (other: Row) => (refersTo ? other.get(refersTo.column) : other)
      const pick = (step: number) =>
        parent.rows[
          (parent === table
            ? index % 3
            : (index % 8) + Math.floor(index / 16) * 5 + step + parentsBefore(table, column) * 3) % parent.rows.length
        ] ?? new Map()
      if (!itemOf(type)) return cellOf(impliedParent(table, row, parent) ?? pick(0))
      const rows = Array.from({ length: Math.min(1 + (index % 3), parent.rows.length) }, (_, step) => pick(step))
      return refersTo
        ? list(
            rows
              .map((each) => each.get(refersTo.column))
              .filter((key) => typeof key === 'string' || typeof key === 'bigint'),
          )
        : rows
    }
    // A nested row that would hold this one again.
    if (this.tables.of(recordOf(itemOf(type) ?? type))) {
      if (itemOf(type)) return list([])
      if (column.isNullable || column.isOptional) return undefined
    }
    if (isMoment(column)) return momentAs(column, believableTime(column, index, this.depthOf(table)))
    const flags = /deleted|archived|locked|disabled/i.test(name) ? [false, false, true] : [true, false]
    const choices =
      vocabulary ?? (type.shape().kind === 'scalar' && scalarOf(type) === 'bool' ? flags : literalsOf(type))
    // Each column takes its turns at its own pace, so that two of them are not tied together.
    const earlier = table.columns
      .slice(0, position)
      .filter((other) => literalsOf(other.type).length > 1 || scalarOf(other.type) === 'bool').length
    if (choices.length > 0) return choices[(index + Math.floor(index / choices.length) * earlier) % choices.length]
    const text = scalarOf(type) === 'str' ? believableText(table, column, index, this.startOf(table)) : undefined
    const { limits } = type.shape()
    if (text === undefined || limits?.has('pattern')) return this.anyValue(type, name, index)
    return limits
      ? withinLimits(text, new Map([...limits].filter(([key]) => /Length$/.test(String(key)))), new SeededChoices(name))
      : text
  }

  private startOf(table: Table): number {
    return (this.tables.all.indexOf(table) * 5) % 60
  }

  private depthOf(table: Table): number {
    if (!this.depths.has(table)) {
      this.depths.set(table, 0)
      const parents = table.columns.flatMap(({ refersTo, holds, children }) =>
        children ? [] : (refersTo?.table ?? holds ?? []),
      )
      const products = this.tables.all.filter(({ noun }) => noun === 'product' && table.noun !== noun)
      this.depths.set(
        table,
        Math.max(0, ...[...parents, ...products].map((parent) => (parent === table ? 0 : this.depthOf(parent) + 1))),
      )
    }
    return this.depths.get(table) ?? 0
  }
}

/** So that an author and an assignee are not always the same person. */
function parentsBefore({ columns }: Table, column: Column): number {
  const parentOf = ({ holds, refersTo }: Column) => holds ?? refersTo?.table
  return columns.slice(0, columns.indexOf(column)).filter((other) => parentOf(other) === parentOf(column)).length
}

/** A comment's project is that of its issue. */
function impliedParent(table: Table, row: Row, wanted: Table): Row | undefined {
  for (const column of row.keys()) {
    const near = rowNamedBy(row, column)
    const nearTable = column.refersTo?.table ?? column.holds
    const link = nearTable && nearTable !== wanted && linkTo(nearTable, wanted)
    const isSameRole =
      link && snakeCase(link.name).startsWith(wanted.noun) && !/user|person/.test(wanted.noun) && table !== wanted
    if (near && isSameRole) return rowNamedBy(near, link)
  }
  return undefined
}

function rowNamedBy(row: Row, column: Column): Row | undefined {
  const [cell, { refersTo }] = [row.get(column), column]
  return cell instanceof Map ? cell : refersTo?.table.rows.find((other) => other.get(refersTo.column) === cell)
}

/** What a row's lines come to, each a price times a quantity. */
function sumOfLines(row: Row): number {
  const numberAt = (line: Map<Value, Value>, pattern: RegExp) => {
    const value = [...line].find(([name]) => pattern.test(snakeCase(String(name))))?.[1]
    return Number(isCompound(value) && value.kind === 'decimal' ? value.text : (value ?? Number.NaN))
  }
  const lines = [...row.values()].flatMap((cell) =>
    cell instanceof Map || Array.isArray(cell) || !isCompound(cell) ? [] : itemsOf(cell),
  )
  const amounts = lines
    .flatMap((line) => fieldsIn(line) ?? [])
    .map((line) => numberAt(line, PRICE) * (numberAt(line, QUANTITY) || 1))
  return amounts.filter(Number.isFinite).reduce((sum, amount) => sum + amount, 0)
}
