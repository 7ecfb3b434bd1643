// Turns the inputs of a function that reads into the conditions that its rows must meet.
import { reprString } from '../../monty/repr'
import { itemOf, literalsOf, scalarOf } from '../shapes'
import { isMoment } from './believable'
import type { Body } from './body'
import { linkTo } from './links'
import type { Input } from './operations'
import { CannotInfer, guarded } from './python-writer'
import { statusColumn, statusesIn } from './statuses'
import { type Column, columnNamed, columnOfInput, type Table } from './tables'
import { plural, singular, snakeCase, spoken } from './words'

interface Condition {
  test: string
  /** When it applies, if that is not simply whenever its input is given. */
  when?: string
}

const TEXT =
  /^(q|query|search|text|term|terms|keywords?|(search|query)_(query|term|text|string)|contains|pattern|filter)$/
const SEARCHED = /(^|_)(name|title|subject|summary|description|body|text|content|email|login|username|author|message)$/
const BOUNDS: [RegExp, string][] = [
  [/^(?:min|minimum|from|start|since)(?:_(.+))?$|^(.+)_(?:min|from|since|gte|ge|start)$/, '>='],
  [/^(?:max|maximum|to|end|until)(?:_(.+))?$|^(.+)_(?:max|to|until|lte|le|end)$/, '<='],
  [/^after(?:_(.+))?$|^(.+)_(?:after|gt|above|over)$/, '>'],
  [/^before(?:_(.+))?$|^(.+)_(?:before|lt|below|under)$/, '<'],
]
const NUMBERS = ['int', 'float', 'Decimal']

/** Leaves the rows that pass in `$rows`. */
export function filterRows(body: Body): void {
  const { table, operation, parts } = body
  let rows = table.name
  const keep = (test: string, guard: string | null) => {
    if (guard && rows !== '$rows') body.add(`$rows = ${rows}`)
    body.add(...guarded(guard, [`$rows = [$row for $row in ${guard ? '$rows' : rows} if ${test}]`]))
    rows = '$rows'
  }
  // As in `list_open_tickets`.
  const status = statusColumn(table)
  const named = status && statusesIn(status).find((each) => operation.words.slice(1).includes(each.toLowerCase()))
  if (status && named)
    keep(`${has(parts.writer, table, status)}${parts.writer.cell(table, status, '$row')} == ${reprString(named)}`, null)
  for (const input of [...body.unused].sort((a, b) => Number(b.isRequired) - Number(a.isRequired))) {
    const isAnothersId = !columnOfInput(table, input, body.addressOf(input)?.table) && columnNamed(table, input.name)
    const condition =
      ofParent(body, input) ??
      (isAnothersId ? undefined : ofValue(body, input)) ??
      ofBound(body, input) ??
      ofText(body, input)
    if (!condition) continue
    body.unused.delete(input)
    keep(condition.test, [input.guard, condition.when].filter(Boolean).join(' and ') || null)
  }
  if (rows !== '$rows') body.add(`$rows = ${rows}`)
}

export function sortRows(body: Body): void {
  const { table, parts } = body
  const sortable = (name: unknown) => {
    const column = columnNamed(table, snakeCase(String(name))) ?? columnNamed(table, `${name}_at`)
    return column && scalarOf(column.type) && !column.children && !parts.writer.hasCell(table, column)
      ? column
      : undefined
  }
  const by = body.take(
    ({ name, type }) =>
      /^(sort|sort_by|order_by|sort_field|ordering)$/.test(name) &&
      literalsOf(type).length > 0 &&
      literalsOf(type).every(sortable),
  )
  for (const option of by ? literalsOf(by.type) : []) {
    const column = sortable(option)
    if (by && column)
      body.add(
        ...guarded(`${by.code} == ${reprString(String(option))}`, [
          `$rows = sorted($rows, key=lambda $row: ${parts.writer.cell(table, column, '$row')})`,
        ]),
      )
  }
  const descending = (input: Input) => literalsOf(input.type).find((option) => /^desc/i.test(String(option)))
  const order = body.take((input) => /(order|direction|dir|sort)$/.test(input.name) && descending(input) !== undefined)
  const flag = order ? undefined : body.take(/^(desc|descending|reverse)$/, 'bool')
  const isReversed = order ? `${order.code} == ${reprString(String(descending(order)))}` : flag?.code
  if (isReversed)
    body.add(
      ...guarded([(order ?? flag)?.isInBody && (order ?? flag)?.guard, isReversed].filter(Boolean).join(' and '), [
        '$rows = $rows[::-1]',
      ]),
    )
}

function ofParent(body: Body, input: Input): Condition | undefined {
  const { table, parts, operation } = body
  const { writer } = parts
  const address = body.addressOf(input)
  if (!address) return undefined
  if (address.table === table && !input.name.startsWith('parent')) {
    const { route, payload } = operation
    if (!route || !payload?.isList || !body.isContext(input)) return undefined
    if (route.path.endsWith('}')) return { test: `$row is ${body.lookUp(input, address)}` }
    // As in `/tasks/{id}/subtasks`.
    if (!/sub|child|repl/i.test(route.path.replace(/.*\//, '')) || !linkTo(table, table))
      throw new CannotInfer(`nothing says how one ${spoken(table)} is related to others`)
  }
  const parent = address.table
  const candidates = [
    columnOfInput(table, input, parent),
    columnNamed(table, input.name.replace(/_[a-z]+$/, '')),
    columnNamed(table, `${input.name}_id`),
  ]
  const named = candidates.find((column) => column && column !== table.key)
  const link =
    named && (named.holds ?? named.refersTo?.table) === parent && !itemOf(named.type)
      ? named
      : named && !named.holds && !named.refersTo
        ? undefined
        : linkTo(table, parent)
  if (link) {
    const isDirect =
      (link.refersTo?.column ?? parent.key) === address.column && scalarOf(address.column.type) === scalarOf(input.type)
    const key = isDirect ? input.code : writer.keyOfParent(link, parent, body.lookUp(input, address))
    return { test: writer.belongsTo(table, link, key, '$row') }
  }
  // The parent lists its children's keys.
  const keys = parent.columns.find(
    ({ refersTo, type, isNullable, isOptional }) =>
      refersTo?.table === table && itemOf(type) && !isNullable && !isOptional,
  )
  if (keys?.refersTo)
    return {
      test: `${writer.cell(table, keys.refersTo.column, '$row')} in ${writer.cell(parent, keys, body.lookUp(input, address))}`,
    }
  const isNearest = operation.inputs.findLast((each) => each.isRequired && body.addressOf(each)) === input
  if (isNearest && table.isWritten && !named)
    throw new CannotInfer(`the rows of ${table.name} do not say which ${parent.noun} they belong to`)
  return undefined
}

function ofValue({ table, parts: { writer } }: Body, input: Input): Condition | undefined {
  const { name, code, type, fallback } = input
  const flagName = /^(?:include|show|with)_(.+)$|^only_(.+)$|^(.+)_only$/.exec(name)
  const status = statusColumn(table)
  const column =
    columnNamed(table, flagName?.slice(1).find(Boolean) ?? name) ??
    columnNamed(table, itemOf(type) ? singular(name) : plural(name)) ??
    (/^(status|state)$/.test(name) ? status : undefined)
  const flagged = flagName && status && statusesIn(status).find((each) => each === flagName.slice(1).find(Boolean))
  if (flagName && scalarOf(type) === 'bool' && (flagged || (column && scalarOf(column.type) === 'bool'))) {
    const isSo =
      flagged && status
        ? `(${has(writer, table, status)}${writer.cell(table, status, '$row')} == ${reprString(flagged)})`
        : column && `(${has(writer, table, column)}${writer.cell(table, column, '$row')})`
    const plain = isSo?.includes(' ') ? isSo : isSo?.slice(1, -1)
    return flagName[1] ? { test: `not ${plain}`, when: `not ${code}` } : { test: plain ?? '', when: code }
  }
  if (name === 'ids' && table.key && scalarOf(type) === 'str')
    return { test: `str(${writer.cell(table, table.key, '$row')}) in ${code}.split(',')` }
  if (!column || column.children || flagName) return undefined
  const cell = writer.cell(table, column, '$row')
  const [given, held] = [itemOf(type) ?? type, itemOf(column.type) ?? column.type]
  const known = literalsOf(held).length > 0 ? literalsOf(held) : column.vocabulary
  const everything = [...literalsOf(type), fallback].find(
    (option) => /^(all|any|)$/i.test(String(option)) && !known?.includes(String(option)),
  )
  const when = everything === undefined ? undefined : `${code} != ${reprString(String(everything))}`
  if (column.holds) {
    // A nested row is named by its login, its name or its key.
    const label =
      ['login', 'username', 'slug', 'name'].flatMap(
        (each) => (scalarOf(given) === 'str' && columnNamed(column.holds ?? table, each)) || [],
      )[0] ?? column.holds.key
    if (!label || label.isOptional || scalarOf(label.type) !== scalarOf(given)) return undefined
    const matches = (row: string) =>
      `${writer.cell(column.holds ?? table, label, row)} ${itemOf(type) ? 'in' : '=='} ${code}`
    return {
      test:
        has(writer, table, column) +
        (itemOf(column.type) ? `any(${matches('$each')} for $each in ${cell})` : matches(cell)),
      when,
    }
  }
  const isComparable =
    scalarOf(given) === scalarOf(held) || [given, held].every((each) => NUMBERS.includes(scalarOf(each)))
  if (!scalarOf(held) || !isComparable) return undefined
  if (itemOf(column.type))
    return {
      test:
        has(writer, table, column) +
        (itemOf(type) ? `any($each in ${cell} for $each in ${code})` : `${code} in ${cell}`),
      when,
    }
  return {
    test: `${column.isNullable ? '' : has(writer, table, column)}${cell} ${itemOf(type) ? 'in' : '=='} ${code}`,
    when,
  }
}

function ofBound({ table, parts: { writer } }: Body, { name, code, type }: Input): Condition | undefined {
  for (const [pattern, operator] of BOUNDS) {
    const match = pattern.exec(name)
    if (!match) continue
    const about = match[1] ?? match[2] ?? ''
    const moments = table.columns.filter(isMoment)
    const named = columnNamed(table, about) ?? moments.find((each) => about && snakeCase(each.name).startsWith(about))
    const column =
      named ??
      (/^(|date|time)$/.test(about)
        ? (moments.find((each) => /^(creat|date)/.test(each.name)) ?? moments[0])
        : undefined)
    if (!column || column.children) continue
    const [given, held] = [scalarOf(type), scalarOf(column.type)]
    const cell = writer.cell(table, column, '$row')
    // A day as text bounds the times of that day too.
    const compared =
      held === 'str' && given === 'str'
        ? `${cell}[: len(${code})]`
        : held === 'datetime' && given === 'date'
          ? `${cell}.date()`
          : cell
    const isComparable = compared !== cell || given === held || [given, held].every((each) => NUMBERS.includes(each))
    if (held && isComparable) return { test: `${has(writer, table, column)}${compared} ${operator} ${code}` }
  }
  return undefined
}

function ofText({ table, parts: { writer } }: Body, { name, code, type }: Input): Condition | undefined {
  const [, about, how] = /^(.+)_(contains|like|query|search|prefix|starts_with)$/.exec(name) ?? []
  const named = about ? columnNamed(table, about) : undefined
  if (type.shape().kind !== 'scalar' || scalarOf(type) !== 'str' || !(named || TEXT.test(name))) return undefined
  const texts = (named ? [named] : table.columns.filter((column) => SEARCHED.test(snakeCase(column.name)))).filter(
    (column) => scalarOf(column.type) === 'str',
  )
  const tests = texts.slice(0, 3).map((column) => {
    const cell = `${writer.cell(table, column, '$row')}.lower()`
    const test = /prefix|starts/.test(how ?? '') ? `${cell}.startswith(${code}.lower())` : `${code}.lower() in ${cell}`
    return has(writer, table, column) && texts.length > 1
      ? `(${has(writer, table, column)}${test})`
      : has(writer, table, column) + test
  })
  return tests.length > 0 ? { test: tests.join(' or ') } : undefined
}

function has(writer: Body['parts']['writer'], table: Table, column: Column): string {
  const test = writer.hasCell(table, column, '$row')
  return test ? `${test} and ` : ''
}
