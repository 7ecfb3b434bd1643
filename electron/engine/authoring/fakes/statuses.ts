// A record's status, the verbs that change it, and the times that go with it.
import { literalsOf, scalarOf } from '../shapes'
import { isMoment } from './believable'
import type { Column, Table } from './tables'
import { isResultOf, isVerb, participleOf, snakeCase } from './words'

/** A value that a column takes. */
export interface Status {
  column: Column
  value: string | boolean
}

const STATUS_NAME = /(^|_)(status|state|stage|phase)$/
const FIRST_STATUS = /^(new|draft|open|opened|pending|created|todo|queued|placed|active|available)$/i
const STATUS_VERBS = `cancel close reopen approve reject archive publish complete finish resolve pay ship deliver refund
  activate deactivate suspend confirm void accept decline start stop pause resume expire return merge`.split(/\s+/)
/** A record that has got to a later one of these has been through those before it. */
const PROGRESS = ['sent', 'confirmed', 'paid', 'shipped', 'delivered']

export function statusColumn({ columns }: Table): Column | undefined {
  const named = columns.filter(({ name, type }) => STATUS_NAME.test(snakeCase(name)) && scalarOf(type) === 'str')
  // Beside a city, a state is a place.
  const isPlace = ({ name, type }: Column) =>
    name === 'state' && literalsOf(type).length === 0 && columns.some((each) => each.name === 'city')
  return named.find(({ type }) => literalsOf(type).length > 0) ?? named.find((column) => !isPlace(column))
}

export function statusesIn(column: Column): string[] {
  const literals = literalsOf(column.type).map(String)
  return literals.length > 0 ? literals : (column.vocabulary ?? [])
}

export function firstStatus(column: Column): string | undefined {
  return statusesIn(column).find((status) => FIRST_STATUS.test(status)) ?? statusesIn(column)[0]
}

/** A status that is a plain `str` takes the values that the API's verbs and filters name. */
export function learnStatuses(table: Table, verbs: string[], named: string[]): void {
  const column = statusColumn(table)
  if (!column || literalsOf(column.type).length > 0) return
  const unnamed = verbs.filter(
    (verb) => STATUS_VERBS.includes(verb) && !named.some((status) => isResultOf(status, verb)),
  )
  const found = [...new Set([...named.filter((status) => !/^(all|any)$/i.test(status)), ...unnamed.map(participleOf)])]
  const usual =
    found.length === 0
      ? ['open', 'pending', 'closed']
      : found.some((status) => FIRST_STATUS.test(status))
        ? []
        : ['open']
  column.vocabulary = [...usual, ...found]
}

/** What `cancel_order`, `unarchive` or `mark_as_read` sets. */
export function statusSetBy(words: string[], table: Table): Status | undefined {
  const column = statusColumn(table)
  const own = words.filter((word) => !table.noun.split('_').some((part) => word.startsWith(part)))
  const isMarking = own.includes('mark') || own.includes('set')
  const verbs = [
    ...own.filter((word) => isMarking || !isVerb(word) || ['open', 'send', 'start', 'submit', 'post'].includes(word)),
    own.slice(-2).join('_'),
  ]
  for (const verb of verbs) {
    const value = column && statusesIn(column).find((status) => isResultOf(status, verb))
    if (column && value) return { column, value }
    const undone =
      /^(?:un|de|dis|re(?=open))(.{4,})/
        .exec(verb)?.[1]
        ?.replace(/^open$/, 'close')
        .replace(/^able$/, 'enable') ?? (verb === 'enable' ? 'disable' : undefined)
    for (const flag of table.columns.filter(({ type }) => scalarOf(type) === 'bool')) {
      const name = snakeCase(flag.name).replace(/^is_/, '')
      if (isResultOf(name, verb)) return { column: flag, value: true }
      if (undone && isResultOf(name, undone)) return { column: flag, value: false }
    }
  }
  return undefined
}

/** For `closed_at`, the statuses under which it has a value. Undefined if it goes with none. */
export function statusesBehind(
  moment: Column,
  table: Table,
): { column: Column; values: Status['value'][] } | undefined {
  if (!isMoment(moment) || !(moment.isNullable || moment.isOptional)) return undefined
  const event = snakeCase(moment.name).replace(/^date_|_(at|on|date|time)$/, '')
  const isEvent = (status: string) =>
    snakeCase(status) === event ||
    (event === 'completed' && isResultOf(status, 'complete')) ||
    snakeCase(status).replace('ll', 'l') === event.replace('ll', 'l')
  const column = statusColumn(table)
  const all = column ? statusesIn(column) : []
  const isPast = (status: string) =>
    PROGRESS.includes(event) && PROGRESS.indexOf(status.toLowerCase()) > PROGRESS.indexOf(event)
  const isEnded = (status: string) =>
    event === 'closed' && !all.some(isEvent) && /^(done|resolved|completed|merged)$/i.test(status)
  const values = all.filter((status) => isEvent(status) || isPast(status) || isEnded(status))
  if (column && values.length > 0 && !/^(created|opened)$/.test(event)) return { column, values }
  const flag = table.columns.find(
    ({ name, type }) => scalarOf(type) === 'bool' && isEvent(snakeCase(name).replace(/^is_/, '')),
  )
  return flag && { column: flag, values: [true] }
}
