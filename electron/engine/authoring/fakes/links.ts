// How the tables refer to each other, and which table an operation or one of its inputs is about.
import { isKind } from '../../host/declarations/catalog'
import { wordsOf } from '../../python/statements'
import { classNameOf, itemOf, literalsOf, scalarOf } from '../shapes'
import type { Input, Operation } from './operations'
import { type Column, columnNamed, columnOfInput, type Table, type Tables } from './tables'
import { plural, singular, snakeCase, subjectWords } from './words'

/** A column by which a row can be found. */
export interface Address {
  table: Table
  column: Column
}

const KEY_WORDS = 'id|gid|sid|uid|uuid|key|number|slug|login|username|sku|code|isbn'
const REFERENCE = new RegExp(`^(.+?)_(${KEY_WORDS})s?$`)
const ROLES =
  /^(owner|author|assignee|creator|reporter|sender|recipient|manager|organizer|reviewer|member|(created|updated|assigned)_(by|to))$/
const PEOPLE = ['user', 'member', 'employee', 'agent', 'person', 'account']

export class Links {
  /** The table that a GET on each path gives. */
  private readonly byPath = new Map<string, Table>()

  constructor(
    private readonly tables: Tables,
    operations: Operation[],
  ) {
    for (const { route, payload } of operations) {
      const table = tables.of(payload?.record)
      if (route?.method === 'GET' && table) this.byPath.set(shapeOfPath(route.path), table)
    }
    for (const table of tables.all) for (const column of table.columns) this.linkColumn(table, column)
    for (const operation of operations) this.linkToParent(operation)
    this.breakCycles()
    for (const table of tables.all) table.rowClass = rowClassOf(table)
  }

  /** The table whose rows it gives or, failing that, names. */
  subjectOf({ payload, route, words, declared }: Operation): Table | undefined {
    const given = this.tables.of(payload?.record)
    if (given && route?.method !== 'DELETE') return given
    // The last part of `/orders/{id}/cancel` is a verb.
    const actedOn = route?.method !== 'GET' && /^(.*\})\/[^/]+$/.exec(route?.path ?? '')?.[1]
    if (route) return this.atPath(route.path) ?? (actedOn ? this.atPath(actedOn) : given)
    const nouns = subjectWords(words)
    const spans = nouns.flatMap((_, start) => nouns.map((_, end) => nouns.slice(start, nouns.length - end).join('_')))
    const found = spans.flatMap((noun) => this.tables.named(noun) ?? [])
    return found.at(-1) &&
      nouns.join('_').endsWith(found.at(-1)?.noun ?? '') &&
      found.length > 1 &&
      !found[0]?.noun.includes('_')
      ? found.at(-1)
      : (found[0] ?? this.tables.named(singular(declared.scope.module?.replace(/.*\./, '') ?? '')))
  }

  /** The table that a path's collection, or one of its items, belongs to. */
  atPath(path: string): Table | undefined {
    const shape = shapeOfPath(path)
    const noun = singular(snakeCase(shape.replace(/(\/\{\})+$/, '').replace(/.*\//, '')))
    return (
      this.byPath.get(shape) ??
      this.byPath.get(shape.replace(/\/\{\}$/, '')) ??
      this.byPath.get(`${shape}/{}`) ??
      this.tables.named(noun)
    )
  }

  /** The row that an input names, as `order_id` does, or the `{index}` in `/issues/{index}/comments`. */
  addressOf(input: Input, operation: Operation, subject: Table | undefined): Address | undefined {
    const address = this.addressInAnyTable(input, operation, subject)
    // A module cannot import from the global stubs.
    return operation.declared.scope.module && !address?.table.module ? undefined : address
  }

  private addressInAnyTable(input: Input, operation: Operation, subject: Table | undefined): Address | undefined {
    if (!['int', 'str'].includes(scalarOf(input.type)) || literalsOf(input.type).length > 0) return undefined
    const path = operation.route?.path ?? ''
    const inPath = input.isInBody
      ? undefined
      : [...path.matchAll(/\{(.*?)\}/g)].find(([, name = '']) => snakeCase(name) === input.name)
    const upToIt = inPath && path.slice(0, inPath.index + inPath[0].length)
    // In `/repos/{owner}/{repo}` only the two together name a row.
    const isPart = upToIt && path.startsWith(`${upToIt}/{`)
    const table = upToIt && !isPart && this.atPath(upToIt)
    if (table) {
      const isName =
        upToIt.endsWith(`}/${inPath[0]}`) ||
        (scalarOf(input.type) === 'str' &&
          !/id$|^index$/.test(input.name) &&
          scalarOf(table.key?.type ?? input.type) === 'int') ||
        input.name.endsWith('name')
      const others = isName ? ['login', 'username', 'slug', 'name'] : input.name === 'index' ? ['number'] : []
      const [named] = [input.name, ...others].flatMap((name) => columnNamed(table, name) ?? [])
      return addressIn(table, named ?? table.key ?? columnNamed(table, 'name') ?? columnNamed(table, 'title'))
    }
    if (isPart) return undefined
    const own = subject && columnNamed(subject, input.name)
    const isOwnKey = own && (own === subject.key || new RegExp(`^(${KEY_WORDS})$`).test(snakeCase(own.name)))
    if (subject && (isOwnKey || (input.name === 'id' && !inPath))) return addressIn(subject, own ?? subject.key)
    return this.addressNamed(input.name, subject) ?? own?.refersTo
  }

  private addressNamed(name: string, self: Table | undefined): Address | undefined {
    const [, noun = name, suffix] = REFERENCE.exec(name) ?? []
    const role = ROLES.test(noun) ? PEOPLE.flatMap((each) => this.tables.named(each) ?? [])[0] : undefined
    const isSelf = self && (noun === 'parent' || self.noun.endsWith(`_${noun}`))
    const table =
      this.tables.named(noun) ??
      (isSelf ? self : role) ??
      (suffix ? this.tables.named(noun.replace(/.*_/, '')) : undefined)
    if (!table) return undefined
    if (suffix) return addressIn(table, columnNamed(table, suffix) ?? table.key)
    return addressIn(
      table,
      ['login', 'username', 'slug'].flatMap((each) => columnNamed(table, each) ?? [])[0] ?? table.key,
    )
  }

  private linkColumn(table: Table, column: Column): void {
    const name = snakeCase(column.name)
    const type = itemOf(column.type) ?? column.type
    if (column === table.key || type.shape().kind !== 'scalar') return
    const address = this.addressNamed(itemOf(column.type) ? singular(name) : name, table)
    const isOwnName = address?.table === table && !name.startsWith('parent') && !ROLES.test(name.replace(/_id$/, ''))
    // `author: str` is a name, unless the authors are known by text that people choose.
    const isByName = !REFERENCE.test(name) && scalarOf(type) === 'str' && /id$/i.test(address?.column.name ?? '')
    if (!address || isOwnName || isByName || scalarOf(address.column.type) !== scalarOf(type)) return
    column.refersTo = address
    markUnique(address.column)
  }

  /** `list_comments(ticket_id)` shows that comments belong to tickets, whether or not a comment says so. */
  private linkToParent(operation: Operation): void {
    const table = this.tables.of(operation.payload?.record)
    if (!table || !operation.payload?.isList) return
    const parents = operation.inputs.flatMap((input) => {
      const parent = input.isRequired ? this.addressOf(input, operation, table)?.table : undefined
      return parent?.key && parent !== table && !columnOfInput(table, input, parent) ? parent : []
    })
    const parent = parents.at(-1)
    if (
      !parent?.key ||
      linkTo(table, parent) ||
      parent.columns.some(({ refersTo, type }) => refersTo?.table === table && itemOf(type))
    )
      return
    const refersTo = { table: parent, column: parent.key }
    table.columns.push({
      name: `${parent.noun}_${parent.key.name}`,
      type: parent.key.type,
      isNullable: true,
      isOptional: false,
      isHidden: true,
      refersTo,
    })
  }

  /** A row that held itself, by way of others, could be neither written nor sent. */
  private breakCycles(): void {
    const reaches = new Map<Table, Set<Table>>(this.tables.all.map((table) => [table, new Set([table])]))
    const connect = (from: Table, to: Table) => {
      if (reaches.get(to)?.has(from)) return false
      for (const reached of reaches.values())
        if (reached.has(from)) for (const each of reaches.get(to) ?? []) reached.add(each)
      return true
    }
    const pairs = this.tables.all.flatMap((table) => table.columns.map((column) => ({ table, column })))
    const mayBeEmpty = ({ isNullable, isOptional, type }: Column) =>
      Number(isNullable || isOptional) + 2 * Number(Boolean(itemOf(type)))
    for (const { table, column } of pairs.toSorted((a, b) => mayBeEmpty(a.column) - mayBeEmpty(b.column))) {
      const counted = /^(?:(?:num|total|number_of)_(.+)|(.+)_count)$/.exec(snakeCase(column.name))
      const child =
        counted && scalarOf(column.type) === 'int'
          ? this.tables.named(singular(counted[1] ?? counted[2] ?? ''))
          : itemOf(column.type) && column.holds
      const link = child && linkTo(child, table)
      if (column.holds && !connect(table, column.holds)) column.holds = undefined
      else if (child && link && (counted || snakeCase(column.name).endsWith(plural(child.noun.replace(/.*_/, '')))))
        column.children = { table: child, link }
    }
    // A table whose classes are all in the global stubs can be used only there.
    for (const { table, column } of pairs)
      if (table.module && column.holds && !column.holds.module) column.holds = undefined
  }
}

/** The column by which a child names its parent. */
export function linkTo(child: Table, parent: Table): Column | undefined {
  const links = child.columns.filter(
    ({ refersTo, holds, type }) => (refersTo?.table === parent || holds === parent) && !itemOf(type),
  )
  return links.find(({ name }) => snakeCase(name).startsWith(parent.noun)) ?? links[0]
}

export function markUnique(column: Column): void {
  Object.assign(column, { isUnique: true, isNullable: false, isOptional: false })
}

function addressIn(table: Table, column: Column | undefined): Address | undefined {
  return column &&
    ['int', 'str'].includes(scalarOf(column.type)) &&
    column.type.shape().kind === 'scalar' &&
    !column.refersTo
    ? { table, column }
    : undefined
}

function shapeOfPath(path: string): string {
  return path.replace(/\{.*?\}/g, '{}')
}

/** Rows are of the user's own class where that is all that is ever needed. */
function rowClassOf(table: Table): Table['rowClass'] {
  const [view, ...others] = table.views
  if (
    !view ||
    others.length > 0 ||
    view.info.style === 'namedtuple' ||
    view.info.declared.declaration.options.frozen === 'True'
  )
    return undefined
  const isPlain = ({ isHidden, children, holds }: Column) => !isHidden && !children && (!holds || rowClassOf(holds))
  // The checker takes no plain literal for an enum or a `NewType`.
  const { names } = view.info.declared.scope
  const mentioned = wordsOf(view.info.lineage.map(({ declaration }) => declaration.node.text).join('\n'))
  const isNominal = (name: string) => {
    const member = names.get(name)?.at(-1)
    return (
      name !== classNameOf(view) &&
      (isKind(member, 'alias') || isKind(member, 'class')) &&
      /NewType|Enum\b/.test(member.declaration.node.text)
    )
  }
  return table.columns.every(isPlain) && ![...mentioned].some(isNominal) ? view : undefined
}
