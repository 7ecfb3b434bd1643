// The values of one seed row, which agree with each other: the email fits the name, and the country the city.
import { createHash } from 'node:crypto'
import { numberIn } from '../../host/generate/limits'
import type { Value } from '../../monty/values'
import { scalarOf } from '../shapes'
import type { Column, Table } from './tables'
import { snakeCase } from './words'

const list = (text: string) => text.split(/,\s*/)

const GIVEN = list('Amara, Bo, Carmen, Dev, Elif, Femi, Greta, Hiro, Ines, Jonas, Kaveh, Lena, Mateo')
const FAMILY = list('Abara, Berg, Costa, Dunn, Eze, Fischer, Gill, Haddad, Ito, Novak, Okafor')
const PLACES = list(
  'Lisbon/Portugal/PT, Oslo/Norway/NO, Nairobi/Kenya/KE, Osaka/Japan/JP, Lima/Peru/PE, Toronto/Canada/CA',
)
const NAMES = list(
  'Atlas, Beacon, Cedar, Delta, Ember, Fjord, Granite, Harbour, Indigo, Juniper, Kestrel, Lantern, Meadow',
)
export const TAGS = list(
  'urgent, billing, design, backend, mobile, security, docs, research, support, legal, travel, hardware, finance',
)
const GOODS = list('lamp, kettle, notebook, backpack, chair, mug, speaker, blanket, bicycle, clock, teapot')
const MATERIALS = list('Oak, Steel, Linen, Copper, Bamboo, Wool, Glass')
const TASKS = list('Fix, Review, Update, Test, Document, Plan, Simplify')
const TOPICS =
  list(`the login page, the monthly invoice, search results, the export job, password reset, the mobile menu,
  shipping rates, the welcome email, backup alerts, the price list, order history`)
const STORIES = list('The Silent, A Distant, The Last, The Hidden, A Winter, The Glass, An Open')

const PEOPLE =
  /(user|customer|person|people|employee|member|contact|author|student|patient|owner|assignee|agent|client|guest|teacher|driver|profile)$/
const COMPANIES = /(company|organi[sz]ation|org|vendor|supplier|account|publisher|merchant)$/
const PRODUCTS = /(product|item|good|variant|listing)$/
const WORKS = /(book|movie|film|album|track|song|show|episode|article|post|story|playlist)$/
const HOUR_MS = 3_600_000
const FIRST_DAY = Date.UTC(2025, 0, 6, 9)
/** What is created or changed by a call gets this time, so that a session gives the same results each day. */
export const NOW = Date.UTC(2026, 0, 5, 9)

const turn = (options: string[], at: number) => options[at % options.length] ?? ''

/** @param start how many rows of other tables come first, so that two tables do not hold the same people */
export function believableText(
  { noun, columns }: Table,
  { name: written, type }: Column,
  index: number,
  start: number,
): string | undefined {
  const [name, at] = [snakeCase(written), index + start]
  const [given, family] = [turn(GIVEN, at), turn(FAMILY, at * 3)]
  const [city, country, code] = turn(PLACES, at).split('/')
  const isPerson =
    PEOPLE.test(noun) ||
    (!COMPANIES.test(noun) && columns.some((each) => /^(first_name|login|username)$/.test(snakeCase(each.name))))
  const title = WORKS.test(noun)
    ? `${turn(STORIES, at)} ${turn(NAMES, at)}`
    : PRODUCTS.test(noun)
      ? `${turn(MATERIALS, at)} ${turn(GOODS, at)}`
      : `${turn(TASKS, at)} ${turn(TOPICS, at)}`
  const round = index < NAMES.length ? '' : ` ${Math.floor(index / NAMES.length) + 1}`
  const label = isPerson
    ? `${given} ${family}`
    : COMPANIES.test(noun)
      ? `${family} & ${turn(FAMILY, at + 5 + Math.floor(index / FAMILY.length))} Ltd`
      : PRODUCTS.test(noun) || WORKS.test(noun)
        ? title
        : (/(tag|label|category|topic)$/.test(noun) ? turn(TAGS, at) : turn(NAMES, at)) + round
  const rules: [RegExp, string | undefined][] = [
    [/^(first|given)_?name$/, given],
    [/^(last|family|sur)_?name$/, family],
    [/(^|_)e?mail(_address)?$/, `${given}.${family}@example.com`.toLowerCase()],
    [/^(login|user_?name|handle|nickname|screen_name)$/, `${given}${family.charAt(0)}`.toLowerCase()],
    [new RegExp(`^(${noun}_|full_|display_|real_)?name$`), label],
    [/^(customer|author|contact|owner|sender|assignee)(_name)?$/, `${given} ${family}`],
    [/^(title|subject|summary|headline)$/, isPerson ? turn(list('Engineer, Designer, Manager, Analyst'), at) : title],
    [/^slug$/, snakeCase(columns.some((each) => each.name === 'title') ? title : label).replaceAll('_', '-')],
    [
      /^(description|body|text|content|message|notes?|comment)$/,
      isPerson || PRODUCTS.test(noun) || WORKS.test(noun)
        ? `About ${isPerson ? label : title}.`
        : `Please ${title.toLowerCase()}.`,
    ],
    [/(^|_)city$/, city],
    [/(^|_)country$/, numberIn(type.shape().limits ?? new Map(), 'maxLength') === 2 ? code : country],
    [/(^|_)country_code$/, code],
    [
      /(^|_)(url|uri|href|link)$/,
      `https://example.com/${noun}/${index + 1}${/^(url|href|link)$/.test(name) ? '' : `/${name.replace(/_?(url|uri|href|link)$/, '')}`}`,
    ],
    [/^isbn/, `978000000${String(index + 1).padStart(4, '0')}`],
    [/^(sku|code|key|symbol|ticker)$/, `${noun.slice(0, 3).toUpperCase()}-${101 + index}`],
    [/^(genre)$/, turn(list('mystery, history, science, poetry'), at)],
    [/^(category|department|team|group|topic)$/, turn(TAGS.slice(1, 5), at)],
    [/^(kind|type|object)$/, noun],
    [/^role$/, turn(list('member, admin, viewer'), at)],
    [/^priority$/, turn(list('low, normal, high'), at)],
  ]
  return rules.find(([pattern]) => pattern.test(name))?.[1]
}

/** @param number as Python source, if the key is made by a call */
export function keyText({ noun }: Table, { name, type }: Column, number: number | string): string {
  const isUuid = /u?uid$/i.test(name) || String(type.shape().limits?.get('format')).startsWith('uuid')
  if (!isUuid) return `${noun.slice(0, 3)}_${typeof number === 'string' ? `{${number}}` : number}`
  const head = createHash('sha1').update(noun).digest('hex').slice(0, 8)
  return `${head}-0000-4000-8000-${typeof number === 'string' ? `{${number}:012}` : String(number).padStart(12, '0')}`
}

export const PRICE = /price|^amount/
export const QUANTITY = /^(quantity|qty)$/

export function isTotal({ name, type }: Column): boolean {
  return (
    /^(total|subtotal|amount|total_(amount|price|cents))$/.test(snakeCase(name)) &&
    /^(int|float|Decimal)$/.test(scalarOf(type))
  )
}

export function isMoment({ name, type }: Column): boolean {
  const scalar = scalarOf(type)
  if (['date', 'datetime'].includes(scalar) || /^date/.test(String(type.shape().limits?.get('format')))) return true
  const isNamedSo =
    /(_at|_on|(^|_)(date|timestamp)|^date_.*|^(created|updated|modified|due|deadline|start|end|(start|end|created|updated)_time))$/.test(
      snakeCase(name),
    )
  return isNamedSo && ['str', 'int'].includes(scalar) && type.shape().kind === 'scalar'
}

/** Each row is younger than the one before it, and a child than its parent. @param depth how many parents it has above it */
export function believableTime({ name }: Column, index: number, depth: number): number {
  const created = FIRST_DAY + (Math.min(depth, 2) * 100 * 24 + index * 97) * HOUR_MS
  const later: [RegExp, hours: number][] = [
    [/birth|born/, -24 * 365 * (24 + ((index * 7) % 30))],
    [/creat|open|join|regist|placed|issued|added|^(date|timestamp)$/, 0],
    [/start|begin|check_?in/, 24],
    [/(^|_)end|check_?out/, /out|date/.test(name) ? 72 : 25],
    [/deliver|finish|complet|clos|resol/, 96],
    [/updat|modif|edit|last/, 120],
    [/due|deadline|expir/, 30 * 24],
  ]
  return created + (later.find(([pattern]) => pattern.test(snakeCase(name)))?.[1] ?? 48) * HOUR_MS
}

/** In the column's own type. */
export function momentAs({ name, type }: Column, time: number): Value {
  const at = new Date(time)
  const day = { year: at.getUTCFullYear(), month: at.getUTCMonth() + 1, day: at.getUTCDate() }
  const [scalar, format] = [scalarOf(type), type.shape().limits?.get('format')]
  if (scalar === 'date') return { kind: 'date', parts: day }
  if (scalar === 'datetime') return { kind: 'datetime', parts: { ...day, hour: at.getUTCHours(), minute: 0 } }
  if (scalar === 'int') return BigInt(time / 1000)
  const isDay = format ? format === 'date' : /(^|_)(date|on|due|deadline)(_|$)/.test(snakeCase(name))
  return isDay ? at.toISOString().slice(0, 10) : at.toISOString().replace('.000', '')
}
