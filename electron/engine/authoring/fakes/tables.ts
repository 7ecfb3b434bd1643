// The kinds of record that an API keeps. Each gets one table, however many classes are views of it.
import type { ClassInfo } from '../../host/declarations/class-info'
import type { FieldType, Type } from '../../host/declarations/types'
import type { Value } from '../../monty/values'
import {
  allowsNone,
  classNameOf,
  isAssignable,
  itemOf,
  type RecordShape,
  recordOf,
  scalarOf,
  withoutNone,
} from '../shapes'
import { type Input, idFieldOf, isOnlyAReply, namesOfFields, type Operation } from './operations'
import { CREATING, nounOfClass, plural, READING, snakeCase, UPDATING } from './words'

export interface Table {
  /** In the singular, as in `pull_request`. */
  noun: string
  /** Of its variable. */
  name: string
  module: string | null
  /** Its classes, the fullest first. */
  views: RecordShape[]
  columns: Column[]
  /** The column that each field of each view shows. A field that has none is left out. */
  shown: Map<ClassInfo, Map<string, Column>>
  key: Column | undefined
  /** The class of its rows. With none they are plain dicts, from which each view is made. */
  rowClass: RecordShape | undefined
  /** No function gives its rows but inside others. */
  isOnlyNested: boolean
  /** There is only ever one, as with settings. */
  isSingle?: boolean
  /** The stubs have it already. */
  isWritten: boolean
  rows: Row[]
}

export interface Column {
  name: string
  /** Without `None`. */
  type: Type
  isNullable: boolean
  isOptional: boolean
  /** Rows are looked up by it. */
  isUnique?: boolean
  /** No class has it. It ties a child to its parent. */
  isHidden?: boolean
  /** It holds a row of another table, or a list of them. */
  holds?: Table
  /** It holds the key of a row, or a list of them. */
  refersTo?: { table: Table; column: Column }
  /** It is not stored: it lists or counts the rows that refer to this one. */
  children?: { table: Table; link: Column }
  /** The statuses that a plain `str` takes. */
  vocabulary?: string[]
}

/** A cell holds a value or, in a column that holds rows, those rows. */
export type Row = Map<Column, Cell>
export type Cell = Value | Row | Row[]

const ASKED_KEY = /(^|_)(id|isbn|login|username|slug|sku|number|sha)$/
const NATURAL_KEYS = 'sha key number isbn login username slug sku code handle symbol ticker email path name'.split(' ')
/** Past this, a field that may be absent is left out unless a function takes it. */
const USUAL_COLUMNS = 14
const MIN_SHARED_FIELDS = 0.6
const BUILDABLE = ['typeddict', 'dataclass', 'namedtuple']

export class Tables {
  readonly all: Table[] = []
  private readonly byClass = new Map<ClassInfo, Table>()

  constructor(private readonly operations: Operation[]) {
    // A flag such as `locked` matters if there is a verb for it.
    const flags = operations.flatMap(({ words }) => words.flatMap((word) => [`${word}d`, `${word}ed`]))
    const inputNames = new Set([...flags, ...operations.flatMap(({ inputs }) => inputs.map(({ name }) => name))])
    const given = operations.flatMap(({ payload, words, route, inputs }) => {
      if (!payload) return []
      const { record, isList } = payload
      const isChanged = route
        ? /^(POST|PUT|PATCH)$/.test(route.method)
        : words.some((word) => CREATING.has(word) || UPDATING.has(word))
      const isRead = operations.some(
        (other) =>
          other.payload?.record.info === record.info &&
          (other.route ? other.route.method === 'GET' : READING.has(other.words[0] ?? '')),
      )
      const isAskedForByKey = inputs.some(({ name }) => ASKED_KEY.test(name) && namesOfFields(record).has(name))
      const isRecord = Boolean(idFieldOf(record)) || isAskedForByKey || (isChanged && isRead)
      return { record, isKept: isList || (isRecord && (isRead || !isOnlyAReply(record))) }
    })
    const fullestFirst = given.toSorted((a, b) => b.record.fields.length - a.record.fields.length)
    for (const { record } of fullestFirst.filter(({ isKept }) => isKept)) this.admit(record, true)
    for (const { record } of fullestFirst) this.admit(record, false)
    for (const table of this.all) table.isOnlyNested = false
    // A nested record may be a new table, or one more view of a table that has been gone through.
    for (let known = 0; known < this.byClass.size; ) {
      const fresh = [...this.byClass].slice(known)
      known = this.byClass.size
      for (const [info, table] of fresh) this.addColumns(table, info, inputNames)
    }
    for (const table of this.all) {
      table.key = this.keyOf(table)
      const own = operations.filter(({ payload }) => this.of(payload?.record) === table)
      const choosesARow = ({ payload, inputs, route }: Operation) =>
        payload?.isList ||
        (route ? route.path.includes('{') : inputs.some(({ isRequired, name }) => isRequired && ASKED_KEY.test(name)))
      table.isSingle = !table.key && own.length > 0 && !own.some(choosesARow)
    }
  }

  of(record: RecordShape | undefined): Table | undefined {
    return record && this.byClass.get(record.info)
  }

  named(noun: string): Table | undefined {
    const found = this.all.filter((table) => table.noun === noun)
    return found.find(({ isOnlyNested }) => !isOnlyNested) ?? found[0]
  }

  /** @param mayBeNew whether it may start a table, and not only join one */
  private admit(record: RecordShape, mayBeNew: boolean): void {
    if (this.byClass.has(record.info) || !BUILDABLE.includes(record.info.style) || record.fields.length === 0) return
    const noun = nounOfClass(classNameOf(record))
    let table = this.all.find((other) => isViewOf(record, noun, other))
    if (!table && !mayBeNew) return
    const module = record.info.declared.scope.module
    if (!table) {
      const isTaken = this.all.some((other) => other.noun === noun)
      const own =
        noun && !isTaken ? noun : snakeCase(classNameOf(record)).replace(/(_(response|result|object|item))+$/, '')
      const rest = { views: [], columns: [], shown: new Map(), key: undefined, rowClass: undefined, rows: [] }
      table = { noun: own, name: `_${plural(own)}`, module, isOnlyNested: true, isWritten: false, ...rest }
      for (let count = 2; this.all.some(({ name }) => name === table?.name); count++)
        table.name = `_${plural(own)}_${count}`
      this.all.push(table)
    }
    // A module cannot import from the global stubs.
    table.module ??= module
    table.views.push(record)
    this.byClass.set(record.info, table)
  }

  private addColumns(table: Table, info: ClassInfo, inputNames: Set<string>): void {
    const { fields = [] } = table.views.find((view) => view.info === info) ?? {}
    const shown = new Map<string, Column>()
    table.shown.set(info, shown)
    const isNeeded = ({ name, required }: FieldType) =>
      required ||
      /^(id|gid|sid|name|title|status|state|created_at|updated_at)$/.test(snakeCase(name)) ||
      inputNames.has(snakeCase(name))
    const byWorth = fields
      .filter((field) => !isNeeded(field))
      .toSorted((a, b) => Number(!scalarOf(a.type)) - Number(!scalarOf(b.type)))
    const room = Math.max(USUAL_COLUMNS - Math.max(table.columns.length, fields.length - byWorth.length), 0)
    const wanted = new Set(byWorth.slice(0, room))
    for (const field of fields) {
      const isKnown = table.columns.some(({ name }) => name === field.name)
      if (!isNeeded(field) && !wanted.has(field) && !isKnown) continue
      const nested = recordOf(itemOf(field.type) ?? field.type)
      if (nested) this.admit(nested, idFieldOf(nested) !== undefined)
      const column = columnFor(table, field, this.of(nested))
      if (column) shown.set(field.name, column)
    }
  }

  private keyOf(table: Table): Column | undefined {
    const candidates = table.columns.filter(
      ({ type }) => ['int', 'str'].includes(scalarOf(type)) && type.shape().kind === 'scalar',
    )
    const named = (name: string) => candidates.find((column) => snakeCase(column.name) === name)
    const asked = this.operations.flatMap(({ payload, inputs }) =>
      this.of(payload?.record) === table
        ? inputs.filter(({ isRequired }) => isRequired).map(({ name }) => name.replace(`${table.noun}_`, ''))
        : [],
    )
    const ids = [
      'id',
      'gid',
      'sid',
      'uid',
      'uuid',
      'guid',
      'pk',
      `${table.noun}_id`,
      `${table.noun.replace(/.*_/, '')}_id`,
    ]
    const names = [...ids, ...NATURAL_KEYS.filter((name) => asked.includes(name)), ...NATURAL_KEYS.slice(0, -3)]
    const key = names.flatMap((name) => named(name) ?? named(`${table.noun}_${name}`) ?? [])[0]
    if (key) Object.assign(key, { isUnique: true, isNullable: false, isOptional: false })
    return key
  }
}

export function columnNamed({ columns, noun }: Table, name: string): Column | undefined {
  const plain = (text: string) => text.replace(/^(is|has)_/, '')
  const find = (wanted: string) => columns.find((column) => plain(snakeCase(column.name)) === plain(wanted))
  return (
    find(name) ??
    find(name.replace(new RegExp(`^(${noun}|${noun.replace(/.*_/, '')}|new)_`), '')) ??
    find(`${noun}_${name}`)
  )
}

/** The column that an input gives or filters by. In `/teams/{id}/repos`, `id` is not that of a repository. */
export function columnOfInput(table: Table, { name }: Input, addressed: Table | undefined): Column | undefined {
  const column = columnNamed(table, name)
  return addressed &&
    addressed !== table &&
    column &&
    !column.holds &&
    !column.refersTo &&
    columnNamed(addressed, name)?.name === column.name
    ? undefined
    : column
}

function isViewOf(record: RecordShape, noun: string, { noun: other, views: [fullest] }: Table): boolean {
  if (!fullest) return false
  const [own, theirs] = [idFieldOf(record), idFieldOf(fullest)]
  if (own && theirs && scalarOf(own.type) !== scalarOf(theirs.type)) return false
  const shared = [...namesOfFields(record)].filter((name) => namesOfFields(fullest).has(name)).length
  const share = shared / Math.min(record.fields.length, fullest.fields.length)
  // An import names a class after the function or the field that it came from, which may not say what it is.
  const isNamedByImport = [record, fullest].some((each) => /.Result/.test(classNameOf(each)))
  if (noun === other) return share >= MIN_SHARED_FIELDS
  return isNamedByImport && share === 1 && shared >= 3 && shared >= fullest.fields.length * MIN_SHARED_FIELDS
}

/** Two views share a column where one value can serve both. */
function columnFor(
  table: Table,
  { name, type: declared, required }: FieldType,
  holds: Table | undefined,
): Column | undefined {
  const [type, isNullable] = [withoutNone(declared), allowsNone(declared)]
  const namesakes = table.columns.filter((column) => column.name.replace(/ \(\d+\)$/, '') === name)
  for (const column of namesakes) {
    const isSameRows = holds && column.holds === holds && Boolean(itemOf(type)) === Boolean(itemOf(column.type))
    const serves = isSameRows || isAssignable(column.type, type)
    if (!serves && !isAssignable(type, column.type)) continue
    if (!serves) column.type = type
    column.isNullable &&= isNullable
    column.isOptional &&= !required
    return column
  }
  if (namesakes.length > 0 && !required) return undefined
  const column = {
    name: namesakes.length > 0 ? `${name} (${namesakes.length + 1})` : name,
    type,
    isNullable,
    isOptional: !required,
    holds,
  }
  table.columns.push(column)
  return column
}
