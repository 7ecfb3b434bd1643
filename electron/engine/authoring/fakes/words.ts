// What the words in a name say: which kind of record it means, and what a function does to it.
import pluralize from 'pluralize'

const set = (words: string) => new Set(words.split(/\s+/))

export const READING = set(
  'get fetch read retrieve find lookup look show load view describe list search query browse filter count has exists is',
)
export const CREATING = set(
  'create add new insert post make register submit place open book schedule send save write log record file invite upload start',
)
export const UPDATING = set(
  'update edit patch modify change set put replace rename assign move save upsert adjust reschedule transfer',
)
export const DELETING = set('delete remove destroy drop erase purge discard del')

/** They say which view of a record a class is, and not which record. */
const VIEW_WORDS =
  set(`summary detail details compact simple simplified full short response result results item info brief
  object public private base ref reference minimal mini basic nullable dto out output read data model schema resource
  dict view entry row record json with all`)
const SENTENCE_VERBS = set('represents contains holds is defines describes a an the')
const PREPOSITIONS = set('for by of in to from on as with')

/** Status words that are not their verb with an ending. */
const PARTICIPLES: Record<string, string[]> = {
  pay: ['paid'],
  send: ['sent'],
  reopen: ['open', 'opened'],
  activate: ['active'],
  reactivate: ['active'],
  deactivate: ['inactive', 'disabled'],
  resume: ['active', 'running'],
  enable: ['active'],
  complete: ['done', 'finished'],
  finish: ['done', 'completed'],
  start: ['in_progress', 'running'],
  hold: ['on_hold', 'held'],
  sell: ['sold'],
  win: ['won'],
  lose: ['lost'],
  hide: ['hidden'],
  freeze: ['frozen'],
  withdraw: ['withdrawn'],
  deny: ['denied'],
  verify: ['verified'],
}

export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase())
}

/** The same for `createdAt` and `created_at`. */
export function snakeCase(name: string): string {
  return wordsIn(name).join('_')
}

export const singular = (word: string): string =>
  /^(data|dns|sms|media)$/.test(word) ? word : pluralize.singular(word)
export const plural = (word: string): string => pluralize.plural(word)

export function isVerb(word: string): boolean {
  return [READING, CREATING, UPDATING, DELETING].some((verbs) => verbs.has(word))
}

/** The words before `for`, `by` and the like, in the singular: what `list_comments_for_issue` is about. */
export function subjectWords(words: string[]): string[] {
  const end = words.findIndex((word, at) => at > 0 && PREPOSITIONS.has(word))
  return words.slice(0, end < 0 ? undefined : end).map(singular)
}

/** `ticket` for `Ticket`, `TicketSummary`, and the `ListTicketsResultItem` that an import makes. '' if it says none. */
export function nounOfClass(className: string): string {
  // An import may name a class after a title that is a whole sentence.
  const sentence = wordsIn(className).filter((word) => !/^\d/.test(word))
  const words = sentence.slice(
    0,
    Math.max(
      sentence.findIndex((word) => SENTENCE_VERBS.has(word)),
      0,
    ) || undefined,
  )
  const telling = (some: string[]) => some.filter((word) => !VIEW_WORDS.has(word))
  const result = words.lastIndexOf('result')
  if (result < 1) return (telling(words).length > 0 ? telling(words) : words).map(singular).join('_')
  const field = telling(words.slice(result + 1).map(singular))
  const own = telling(subjectWords(words.slice(0, result)))
  // A function's name starts with its verb, or has a known one further on.
  const rest = own.some(isVerb) ? own.filter((word) => !isVerb(word)) : own.slice(own.length > 1 ? 1 : 0)
  return [...new Set(field.length > 0 ? field : rest)].join('_')
}

/** For messages, as in `pull request`. */
export const spoken = ({ noun }: { noun: string }): string => noun.replaceAll('_', ' ')

/** Whether a status such as `cancelled` is what the verb leaves behind. */
export function isResultOf(status: string, verb: string): boolean {
  const word = snakeCase(status)
  const endings = [verb, `${verb}d`, `${verb}ed`, `${verb}${verb.at(-1)}ed`, `${verb}ing`]
  return endings.includes(word) || (Object.hasOwn(PARTICIPLES, verb) && Boolean(PARTICIPLES[verb]?.includes(word)))
}

export function participleOf(verb: string): string {
  if (Object.hasOwn(PARTICIPLES, verb)) return PARTICIPLES[verb]?.[0] ?? verb
  return verb.endsWith('e')
    ? `${verb}d`
    : /(cancel|ship|stop|ban)$/.test(verb)
      ? `${verb}${verb.at(-1)}ed`
      : `${verb}ed`
}
