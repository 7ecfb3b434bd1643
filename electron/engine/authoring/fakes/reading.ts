// The bodies that read: list with paging, get, count.
import type { Type } from '../../host/declarations/types'
import { allowsNone, isAssignable, itemOf, recordOf, scalarOf } from '../shapes'
import type { Body, ReplyField } from './body'
import { filterRows, sortRows } from './filters'
import { linkTo } from './links'
import type { Input, Operation } from './operations'
import { CannotInfer, guarded } from './python-writer'
import { type Column, columnNamed } from './tables'
import { singular, snakeCase, spoken, UPDATING } from './words'

const PAGE_ROWS = 10
/** A page of this many or more would hold a whole table. */
const WHOLE_TABLE_ROWS = 24
const SIZE =
  /^(limit|per_?page|page_?(size|len|limit)|max_(results|items|count|records|rows)|size|count|first|top|top_k|take|n|k|num_results)$/
const OFFSET = /^(offset|skip|start|start_(at|index)|from)$/
const PAGE = /^page(_(number|num|no|index))?$/
const CURSOR =
  /^(\w+_)?(cursor|marker)$|^(next_page|page|next|continuation|pagination)(_token)?$|^(after|offset|token)$/
const AFTER_ID = /^(starting_after|after|after_id|since_id)$/
const NEXT =
  /^(next(_(page|cursor|token|page_token|offset|marker|url|link|page_(url|uri)))?|(end_|after_)?cursor|(page|continuation)_token|after)$/

export function isPaged({ inputs, payload }: Operation): boolean {
  return (
    Boolean(payload?.isList) &&
    inputs.some(({ name }) => [OFFSET, PAGE, CURSOR, AFTER_ID].some((kind) => kind.test(name)))
  )
}

export function writeRead(body: Body): void {
  const { operation, table, parts } = body
  const { payload, returns, words } = operation
  const givesRows = payload && table.shown.has(payload.record.info)
  const listed = itemOf(returns) && columnNamed(table, singular(words.at(-1) ?? ''))
  if (givesRows && payload.isList) writeList(body)
  else if (body.own) {
    body.findOwnRow()
    checkParent(body)
    const isAboutAPart = !givesRows && scalarOf(returns) !== 'bool'
    const part = columnNamed(table, words.slice(-2).join('_')) ?? columnNamed(table, words.at(-1) ?? '')
    if (scalarOf(returns) === 'bool' && part && scalarOf(part.type) === 'bool' && !parts.writer.hasCell(table, part))
      body.add(`return ${parts.writer.cell(table, part, '$row')}`)
    else if (scalarOf(returns) === 'bool' && !words.includes('exists') && words[0] !== 'has')
      throw new CannotInfer('it is not clear what it tests')
    else if (!isAboutAPart) body.returnRow()
    else if (
      part &&
      !part.holds &&
      !part.children &&
      (part.isNullable ? allowsNone(returns) : !part.isOptional) &&
      isAssignable(part.type, returns)
    )
      body.add(`return ${parts.writer.cell(table, part, '$row')}`)
    else throw new CannotInfer(`the ${spoken(table)} has no field that is the ${returns.text} which it returns`)
  } else {
    filterRows(body)
    if (givesRows) returnFirst(body)
    else if (scalarOf(returns) === 'int' && words.some((word) => /^(count|num|number)$/.test(word)))
      body.add('return len($rows)')
    else if (scalarOf(returns) === 'bool' && words.includes('exists')) body.add('return len($rows) > 0')
    else if (
      listed &&
      !listed.holds &&
      !listed.children &&
      !parts.writer.hasCell(table, listed) &&
      isAssignable(listed.type, itemOf(returns) ?? returns)
    )
      body.add(`return sorted({${parts.writer.cell(table, listed, '$row')} for $row in $rows})`)
    else throw new CannotInfer(`it is not clear what the ${returns.text} that it returns would be`)
  }
  body.insistOnRequired()
}

/** A child that is asked for under another parent is not found. @returns the column that was checked */
export function checkParent(body: Body): Column | undefined {
  const { table, parts, module } = body
  const input = [...body.unused].findLast((each) => each.isRequired && !each.isInBody && body.addressOf(each))
  const address = input && body.addressOf(input)
  const link = address && address.table !== table && linkTo(table, address.table)
  // `assign_ticket(id, user_id)` changes the parent.
  const isMoving = !body.operation.route && body.operation.words.some((word) => UPDATING.has(word))
  if (!input || !address || !link || (isMoving && !link.isHidden)) return undefined
  const key = parts.writer.keyOfParent(link, address.table, body.lookUp(input, address))
  const message = `'that ${spoken(table)} belongs to another ${spoken(address.table)}'`
  body.add(
    ...guarded(
      `not (${parts.writer.belongsTo(table, link, key, '$row')})`.replace(/^not \((\S+) == (\S+)\)$/, '$1 != $2'),
      [`raise ${parts.writer.notFound(module)}(${message})`],
    ),
  )
  return link
}

function returnFirst(body: Body): void {
  const { operation, table, parts, module } = body
  const missing = allowsNone(operation.returns)
    ? 'return None'
    : `raise ${parts.writer.notFound(module)}('there is no such ${spoken(table)}')`
  body.add(
    ...guarded('not $rows', [missing]),
    `$row = $rows[${operation.words.some((word) => /^(latest|last|newest)$/.test(word)) ? -1 : 0}]`,
  )
  body.returnRow()
}

function writeList(body: Body): void {
  const { operation, table, parts } = body
  const { payload, returns } = operation
  const depth = payload?.path.length ? payload.path.length + 2 : 0
  const tellsOfMore = mentions(returns, NEXT, depth)
  const size = body.take(SIZE, 'int')
  const offset = body.take(OFFSET, 'int')
  const page = offset ? undefined : body.take(PAGE, 'int')
  const afterId =
    offset || page || tellsOfMore || !table.key ? undefined : body.take(AFTER_ID, scalarOf(table.key.type))
  const cursor =
    offset || page || afterId || !tellsOfMore
      ? undefined
      : body.take((input) => CURSOR.test(input.name) && /^(str|int)$/.test(scalarOf(input.type)))
  const keyless = table.key
    ? undefined
    : [...body.unused].find(
        (input) =>
          input.isRequired &&
          input.type.shape().kind === 'scalar' &&
          columnNamed(table, input.name) &&
          !body.addressOf(input),
      )
  if (keyless) throw new CannotInfer(`its records have no key, and a generated answer fits any ${keyless.name}`)
  filterRows(body)
  sortRows(body)

  const or = (input: Input, otherwise: string | number) =>
    input.guard ? `(${input.code} if ${input.guard} else ${otherwise})` : input.code
  const wanted = size ? or(size, PAGE_ROWS) : String(PAGE_ROWS)
  // A server may cap its pages, and a caller that follows a cursor loses nothing by that.
  const isCapped = cursor && size && Number(size.fallback ?? 0) >= WHOLE_TABLE_ROWS
  const pageRows = isCapped ? `min(${wanted}, ${PAGE_ROWS})` : wanted
  const isWorthNaming = pageRows.includes(' ') && (offset ?? page ?? afterId ?? cursor)
  if (isWorthNaming) body.add(`$size = ${pageRows.replace(/^\((.*)\)$/, '$1')}`)
  const count = isWorthNaming ? '$size' : pageRows
  const firstPage = page?.fallback === 0n ? 0 : 1
  const position = offset ?? page ?? afterId ?? cursor
  const keys = table.key && `[${parts.writer.cell(table, table.key, '$row')} for $row in $rows]`
  const start = offset
    ? or(offset, 0)
    : page
      ? `${firstPage ? `(${or(page, 1)} - 1)` : or(page, 0)} * ${count}`
      : position &&
        `${afterId ? `${keys}.index(${position.code}) + 1` : `int(${position.code})`} if ${position.isInBody || position.guard?.includes('...') ? `${position.guard ?? 'True'} and ` : ''}${position.code} else 0`
  if (start) body.add(`$start = ${start.replace(/^\(([^()]*)\)$/, '$1')}`, `$end = $start + ${count}`)
  const [from, to] = start ? ['$start', '$end'] : ['0', size ? or(size, 'len($rows)') : 'len($rows)']
  const shown = start ? '$rows[$start:$end]' : size ? `$rows[:${to}]` : '$rows'
  const more = start || size ? `${to} < len($rows)` : 'False'
  const hasTotal = mentions(returns, /^total/, depth)

  const field: ReplyField = (name, type) => {
    const scalar = scalarOf(type)
    const next = (code: string) =>
      start
        ? { code: scalar === 'str' ? `str(${code})` : code, when: more }
        : allowsNone(type)
          ? { code: 'None' }
          : { code: scalar === 'str' ? "''" : '0', when: 'False' }
    const pageNumber = page ? or(page, firstPage) : '1'
    if (scalar === 'bool' && /more|has_next|truncated|incomplete/.test(name)) return { code: more }
    if (scalar === 'bool' && /last|done|complete/.test(name))
      return { code: more === 'False' ? 'True' : more.replace(' < ', ' >= ') }
    if (type.shape().kind === 'literal' || !/^(str|int)$/.test(scalar)) return undefined
    if (NEXT.test(name) || (name === 'offset' && scalar === 'str')) return next(page ? `${pageNumber} + 1` : to)
    if (/^prev/.test(name) && allowsNone(type))
      return page && scalar === 'int' ? { code: `${pageNumber} - 1`, when: '$start > 0' } : { code: 'None' }
    if (scalar !== 'int') return undefined
    if (/^((total|num|last)_pages?|page_count|pages)$/.test(name))
      return { code: start ? `(len($rows) + ${count} - 1) // ${count}` : '1' }
    if (/^(current_)?page(_number)?$/.test(name)) return { code: pageNumber }
    if (/^(offset|skip|start|start_(at|index))$/.test(name)) return { code: from }
    if (/^(count|size|returned|results?_count)$/.test(name) && hasTotal) return { code: `len(${shown})` }
    if (/total|count/.test(name)) return { code: 'len($rows)' }
    return SIZE.test(name) ? { code: start || size ? count : 'len($rows)' } : undefined
  }
  if (payload) body.reply(parts.writer.views(table, payload.record, shown, '$row'), field)
}

/** Whether an envelope, or a record of facts inside it, has such a field. */
function mentions(type: Type, name: RegExp, depth: number): boolean {
  const fields = depth > 0 ? (recordOf(type)?.fields ?? []) : []
  return fields.some((field) => name.test(snakeCase(field.name)) || mentions(field.type, name, depth - 1))
}
