// The bodies that change a table: create, update, a verb that names a status, and delete.
import { reprString } from '../../monty/repr'
import { isAssignable, itemOf, literalsOf, recordOf, scalarOf } from '../shapes'
import { isMoment, isTotal, keyText, momentAs, NOW, PRICE, QUANTITY } from './believable'
import type { Body } from './body'
import { linkTo } from './links'
import type { Input } from './operations'
import { block, CannotInfer, guarded, nameOf, type PythonWriter } from './python-writer'
import { checkParent } from './reading'
import { firstStatus, type Status, statusColumn, statusesBehind } from './statuses'
import { type Column, columnNamed, columnOfInput, type Table } from './tables'
import { plural, singular, snakeCase, spoken } from './words'

/** A cell that an input gives. */
interface Given {
  column: Column
  input: Input
  code: string
}

export function writeCreate(body: Body): void {
  const { table, module, parts } = body
  const { writer } = parts
  const given = cellsGiven(body)
  const givesOnlyParents = given.every(({ input }) => !input.isInBody && body.addressOf(input))
  if (
    givesOnlyParents &&
    [...body.unused].some((input) => input.isInBody || (input.isRequired && !body.isContext(input)))
  )
    throw new CannotInfer(`no parameter is a field of the ${spoken(table)}`)
  const [fields, later]: [[string, string][], string[]] = [[], []]
  for (const column of table.columns.filter(({ children }) => !children)) {
    const { input, code } = given.find((each) => each.column === column) ?? {}
    const hasTimes = table.columns.some((each) => statusesBehind(each, table)?.column === column)
    if (input && code && column.isUnique) {
      const existing = writer.lookUp('find', { table, column }, code, scalarOf(column.type))
      const message = reprString(`another ${spoken(table)} has that ${snakeCase(column.name)}`)
      body.add(
        ...guarded([input.guard, `${existing} is not None`].filter(Boolean).join(' and '), [
          `raise ValueError(${message})`,
        ]),
      )
    }
    const isDirect = input && code && !hasTimes
    const usual = isDirect && !input.guard ? undefined : (totalOfLines(column, given) ?? defaultCell(body, column))
    if (isDirect && (!input.guard || usual))
      fields.push([
        column.name,
        !input.guard || (usual === 'None' && input.guard === `${code} is not None`)
          ? code
          : `${code} if ${input.guard} else ${usual}`,
      ])
    else {
      if (usual) fields.push([column.name, usual])
      if (input && code) later.push(...guarded(input.guard, writer.assign(table, column, code, module)))
    }
  }
  const isDict = !table.rowClass || table.rowClass.info.style === 'typeddict'
  body.add(
    `$row${isDict ? `: ${writer.rowType(table, module)}` : ''} = ${writer.record(table.rowClass, fields, module)}`,
    ...later,
    `${table.name}.append($row)`,
  )
  body.returnRow()
}

export function writeUpdate(body: Body, status: Status | undefined): void {
  const { table, module, parts, operation } = body
  const { writer } = parts
  if (table.isSingle) body.add(`$row = ${table.name}[0]`)
  else body.findOwnRow()
  checkParent(body)
  const listChange = changeToList(body)
  const given =
    listChange || operation.route?.method === 'DELETE'
      ? []
      : cellsGiven(body).filter(({ column }) => column !== table.key)
  if (!status && !listChange && given.length === 0)
    throw new CannotInfer(`it is not clear what it changes in the ${spoken(table)}`)
  for (const { column, input, code } of given) {
    // `assign(id, assignee=None)` clears the field, where `update(id)` leaves it.
    const clears = input.guard && input.isRequired && column.isNullable && !input.isInBody
    const value = clears && code !== input.code ? `${code} if ${input.guard} else None` : code
    body.add(...guarded(clears ? null : input.guard, writer.assign(table, column, value, module)))
  }
  body.add(
    ...(listChange ?? []),
    ...(status ? writer.assign(table, status.column, writer.source(status.value, module), module) : []),
  )
  const changed = table.columns.find((column) => isMoment(column) && /updated|modified/.test(snakeCase(column.name)))
  if (changed) body.add(...writer.assign(table, changed, writer.source(momentAs(changed, NOW), module), module))
  if (!status && !operation.route) body.insistOnRequired()
  body.returnRow()
}

export function writeDelete(body: Body, tables: Table[]): void {
  const { table, operation, parts } = body
  body.findOwnRow()
  const link = checkParent(body)
  body.insistOnRequired()
  // `DELETE /teams/{id}/members/{login}` takes a user out of a team, and leaves the user.
  const collection = singular(
    snakeCase(operation.route?.path.replace(/\/\{.*?\}$/, '').replace(/.*\//, '') ?? table.noun),
  )
  const onlyUnlinks = link?.isHidden && !table.noun.includes(collection)
  body.add(
    onlyUnlinks ? `${parts.writer.cell(table, link, '$row')} = None` : deletion(parts.writer, table, tables, '$row'),
  )
  body.returnRow()
}

/** What belongs to a row goes with it, and what merely mentions it stops doing so. */
function deletion(writer: PythonWriter, table: Table, tables: Table[], row: string): string {
  const usable = tables.filter((child) => child !== table && (child.module || !table.module))
  const links = usable.flatMap((child) =>
    child.columns.flatMap((link) =>
      (link.refersTo?.table ?? link.holds) === table && table.key && !itemOf(link.type) ? { child, link } : [],
    ),
  )
  if (links.length === 0) return `${table.name}.remove(${row})`
  const name = `_delete_${nameOf(table)}`
  writer.defineFunction(name, table.module, `(row: ${writer.rowType(table, table.module)}) -> None`, () => [
    ...guarded(`row in ${table.name}`, [`${table.name}.remove(row)`]),
    ...links.flatMap(({ child, link }) => {
      const children = `[each for each in ${child.name} if ${writer.belongsTo(child, link, writer.keyOfParent(link, table, 'row'), 'each')}]`
      const orphan =
        link.isNullable && !link.isHidden
          ? `${writer.cell(child, link, 'child')} = None`
          : link.isOptional
            ? `child.pop(${reprString(link.name)})`
            : deletion(writer, child, tables, 'child')
      return block(`for child in ${children}`, [orphan])
    }),
  ])
  return `${name}(${row})`
}

/** As `add_tag(ticket_id, tag)` and `remove_tag` make. */
function changeToList(body: Body): string[] | undefined {
  const { table, operation, parts } = body
  const isAdding = operation.words.some((word) => /^(add|attach|append)$/.test(word))
  if (!isAdding && !operation.words.some((word) => /^(remove|detach|delete)$/.test(word))) return undefined
  for (const input of body.unused) {
    const column = columnNamed(table, plural(input.name)) ?? columnNamed(table, plural(input.name.replace(/_id$/, '')))
    const item = column && !column.children && itemOf(column.type)
    if (!column || !item) continue
    const [address, several] = [body.addressOf(input), itemOf(input.type)]
    const rows =
      column.holds &&
      (several
        ? nestedRowsGiven(body, input, column, column.holds)?.code
        : address?.table === column.holds && body.lookUp(input, address))
    const code = column.holds ? rows : isAssignable(several ?? input.type, item) && input.code
    if (!code) continue
    body.unused.delete(input)
    const cell = parts.writer.cell(table, column, '$row')
    const has = parts.writer.hasCell(table, column, '$row')
    const change = (each: string) =>
      guarded(`${each} ${isAdding ? 'not in' : 'in'} ${cell}`, [`${cell}.${isAdding ? 'append' : 'remove'}(${each})`])
    return guarded(input.guard, [
      ...(has ? guarded(`not (${has})`, [`${cell} = []`]) : []),
      ...(several ? block(`for $each in ${code}`, change('$each')) : change(code)),
    ])
  }
  return undefined
}

function cellsGiven(body: Body): Given[] {
  const given: Given[] = []
  for (const input of [...body.unused].sort((a, b) => Number(a.isInBody) - Number(b.isInBody))) {
    const cell = cellGivenBy(body, input)
    if (!cell || given.some(({ column }) => column === cell.column)) continue
    body.unused.delete(input)
    given.push({ ...cell, input })
  }
  return given
}

function cellGivenBy(body: Body, input: Input): Omit<Given, 'input'> | undefined {
  const { table, parts, operation } = body
  const { name, code, type } = input
  const address = body.addressOf(input)
  const named =
    columnOfInput(table, input, address?.table) ??
    (address && (columnNamed(table, name.replace(/_[a-z]+$/, '')) ?? columnNamed(table, `${name}_id`)))
  const isOther = address && (address.table !== table || name.startsWith('parent'))
  const link = isOther ? (named ?? linkTo(table, address.table)) : undefined
  // A reference is looked up, so that one which leads nowhere raises.
  if (address && link && (link.holds ?? link.refersTo?.table) === address.table && !itemOf(link.type)) {
    const row = body.lookUp(input, address)
    return { column: link, code: link.holds ? row : parts.writer.keyOfParent(link, address.table, row) }
  }
  // As in `rename_project(id, to)` and `add_comment(ticket_id, text)`.
  const synonyms = /^(text|body|content|message|comment)$/.test(name)
    ? ['body', 'text', 'content', 'message']
    : operation.words[0] === 'rename'
      ? ['name', 'title']
      : []
  const column = named ?? synonyms.flatMap((each) => columnNamed(table, each) ?? [])[0]
  if (!column || column.children) return undefined
  const [item, heldItem] = [itemOf(type), itemOf(column.type)]
  if (column.holds) return nestedRowsGiven(body, input, column, column.holds)
  if (isAssignable(type, column.type))
    return { column, code: type.shape().kind === 'mapping' && !type.text.startsWith('dict') ? `dict(${code})` : code }
  return item && heldItem && isAssignable(item, heldItem) ? { column, code: `list(${code})` } : undefined
}

/** Rows that are given whole, or by their keys, are the table's own. */
function nestedRowsGiven(
  { parts: { writer } }: Body,
  { code, type }: Input,
  column: Column,
  table: Table,
): Omit<Given, 'input'> | undefined {
  const given = itemOf(type) ?? type
  const { key } = table
  const keyField = key && recordOf(given)?.fields.find(({ name, required }) => name === key.name && required)
  if (
    !key ||
    Boolean(itemOf(type)) !== Boolean(itemOf(column.type)) ||
    scalarOf(keyField?.type ?? given) !== scalarOf(key.type) ||
    literalsOf(given).length > 0
  )
    return undefined
  const isDict = recordOf(given)?.info.style === 'typeddict'
  const found = (each: string) =>
    writer.lookUp(
      'get',
      { table, column: key },
      keyField ? (isDict ? `${each}[${reprString(key.name)}]` : `${each}.${key.name}`) : each,
      scalarOf(key.type),
    )
  return { column, code: itemOf(type) ? `[${found('$each')} for $each in ${code}]` : found(code) }
}

/** A new order's total is what its lines come to. */
function totalOfLines(column: Column, given: Given[]): string | undefined {
  for (const { input } of isTotal(column) ? given : []) {
    const line = recordOf(itemOf(input.type) ?? input.type)
    const field = (pattern: RegExp, type: string) => {
      const name = line?.fields.find(
        (each) => each.required && pattern.test(snakeCase(each.name)) && each.type.text === type,
      )?.name
      return name && (line.info.style === 'typeddict' ? `$each[${reprString(name)}]` : `$each.${name}`)
    }
    const [price, quantity] = [field(PRICE, column.type.text), field(QUANTITY, 'int')]
    if (!price || !itemOf(input.type) || input.guard) continue
    const amounts = `[${price}${quantity ? ` * ${quantity}` : ''} for $each in ${input.code}]`
    const type = scalarOf(column.type)
    return type === 'float'
      ? `round(sum(${amounts}, 0.0), 2)`
      : type === 'int'
        ? `sum(${amounts})`
        : `sum(${amounts}, ${column.type.text}(0))`
  }
  return undefined
}

/** For a new row's field that the call does not give. Undefined to leave it out. */
function defaultCell({ table, module, parts: { writer, seeder } }: Body, column: Column): string | undefined {
  const { name, type, isNullable, isOptional, holds, refersTo } = column
  const scalar = type.shape().kind === 'scalar' ? scalarOf(type) : ''
  const source = (value: Parameters<typeof writer.source>[0]) => writer.source(value, module)
  if (column.isUnique)
    return scalar === 'int' ? writer.newId(table) : `f${reprString(keyText(table, column, writer.newId(table)))}`
  const status = column === statusColumn(table) ? firstStatus(column) : undefined
  if (status) return source(status)
  if (isMoment(column) && /creat|updat|modif|^(date|timestamp)$/.test(snakeCase(name)))
    return source(momentAs(column, NOW))
  if (isNullable) return 'None'
  if (isOptional) return undefined
  if (itemOf(type)) return '[]'
  if (holds) return `${holds.name}[0]`
  if (refersTo) return writer.cell(refersTo.table, refersTo.column, `${refersTo.table.name}[0]`)
  if (isMoment(column)) return source(momentAs(column, NOW))
  if (scalar === 'bool') return source(/active|enabled|available|in_stock/.test(snakeCase(name)))
  if ((scalar === 'int' || scalar === 'float') && !type.shape().limits?.has('minimum'))
    return scalar === 'int' ? '0' : '0.0'
  if (scalar === 'str' && /description|note|body|comment|summary|bio/.test(name)) return "''"
  const value = seeder.anyValue(type, name, 0)
  if (value === undefined) throw new CannotInfer(`no ${type.text} can be made for its ${name}`)
  return source(value)
}
