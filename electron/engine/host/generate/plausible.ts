// Scalars that look like what their name says. Addresses use the domains and numbers reserved for examples.
import { createHash } from 'node:crypto'
import type { Value } from '../../monty/values'

/** Random choices that depend on the seed text alone. */
export class SeededChoices {
  private state: number

  constructor(seed: string) {
    this.state = createHash('sha1').update(seed).digest().readUInt32LE() || 1
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    this.state ^= this.state << 13
    this.state ^= this.state >>> 17
    this.state ^= this.state << 5
    return low + ((this.state >>> 0) % (high - low + 1))
  }

  pick<T>(options: readonly T[]): T {
    return options[this.between(0, options.length - 1)] as T
  }
}

const GIVEN = ['Amara', 'Bo', 'Carmen', 'Dev', 'Elif', 'Femi', 'Greta', 'Hiro', 'Ines', 'Jonas']
const FAMILY = ['Abara', 'Berg', 'Costa', 'Dunn', 'Eze', 'Fischer', 'Gill', 'Haddad', 'Ito', 'Novak']
const NOUNS = ['invoice', 'report', 'order', 'backup', 'meeting', 'release', 'parcel', 'ticket', 'budget', 'survey']
const ADJECTIVES = ['late', 'weekly', 'new', 'missing', 'final', 'shared', 'urgent', 'draft']

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
const phrase = (choices: SeededChoices) => `${choices.pick(ADJECTIVES)} ${choices.pick(NOUNS)}`
const hex = (choices: SeededChoices, digits: number) =>
  Array.from({ length: digits }, () => choices.between(0, 15).toString(16)).join('')
const pad = (value: number) => String(value).padStart(2, '0')
const isoDate = (choices: SeededChoices) => `2025-${pad(choices.between(1, 12))}-${pad(choices.between(1, 28))}`
const oneOf = (words: string) => (choices: SeededChoices) => choices.pick(words.split(' '))

type Rules<T> = [words: string, make: (choices: SeededChoices) => T][]

const STRINGS: Rules<string> = [
  [
    'email email_address mail sender recipient',
    (choices) => `${choices.pick(GIVEN)}.${choices.pick(FAMILY)}@example.com`.toLowerCase(),
  ],
  [
    'url uri link href website',
    (choices) => `https://example.com/${choices.pick(NOUNS)}s/${choices.between(100, 999)}`,
  ],
  [
    'uuid guid',
    (choices) => `${hex(choices, 8)}-${hex(choices, 4)}-4${hex(choices, 3)}-a${hex(choices, 3)}-${hex(choices, 12)}`,
  ],
  ['id key token hash sku ref', (choices) => hex(choices, 8)],
  ['phone mobile', (choices) => `+1-202-555-01${pad(choices.between(0, 99))}`],
  ['ip ip_address ipv', (choices) => `192.0.2.${choices.between(1, 254)}`],
  ['host hostname host_name domain domain_name', (choices) => `${choices.pick(NOUNS)}s.example.com`],
  ['path file filename file_name', (choices) => `docs/${choices.pick(NOUNS)}-${choices.between(1, 99)}.md`],
  ['date day birthday', isoDate],
  ['at time timestamp since created updated', (choices) => `${isoDate(choices)}T${pad(choices.between(8, 18))}:30:00Z`],
  ['zip zipcode postcode zip_code postal_code', (choices) => String(choices.between(10_000, 99_999))],
  ['country_code', oneOf('PT NO KE JP PE CA')],
  ['city town location city_name', oneOf('Lisbon Oslo Nairobi Osaka Lima Toronto')],
  ['country country_name', oneOf('Portugal Norway Kenya Japan Peru Canada')],
  ['address street', (choices) => `${choices.between(1, 200)} ${choices.pick(FAMILY)} Street`],
  ['currency', oneOf('EUR USD GBP JPY')],
  ['language lang locale', oneOf('en pt ja de')],
  ['color colour', oneOf('red teal amber violet')],
  ['status state', oneOf('open pending done')],
  ['version', (choices) => `${choices.between(1, 4)}.${choices.between(0, 12)}.${choices.between(0, 9)}`],
  ['username login user_name', (choices) => `${choices.pick(GIVEN).toLowerCase()}${choices.between(1, 99)}`],
  ['first_name given_name firstname', (choices) => choices.pick(GIVEN)],
  ['last_name family_name lastname surname', (choices) => choices.pick(FAMILY)],
  ['company company_name organization', (choices) => `${choices.pick(FAMILY)} Ltd`],
  ['name author owner user customer assignee', (choices) => `${choices.pick(GIVEN)} ${choices.pick(FAMILY)}`],
  ['slug slugify', (choices) => phrase(choices).replace(' ', '-')],
  ['tag label category kind type table_name tag_name', (choices) => choices.pick(NOUNS)],
  ['title subject product product_name item_name project_name', (choices) => capitalized(phrase(choices))],
  [
    'text body content description message summary note',
    (choices) => `The ${phrase(choices)} needs a ${phrase(choices)}.`,
  ],
]

const RANGES: [words: string, range: [number, number]][] = [
  ['id', [1000, 9999]],
  ['age', [18, 80]],
  ['year', [2015, 2025]],
  ['month', [1, 12]],
  ['status_code http_status', [200, 202]],
  ['port', [1024, 9000]],
  ['price amount cost total cents balance', [5, 500]],
  ['temperature temp degree celsius', [-5, 30]],
  ['lat latitude', [-80, 80]],
  ['lon lng longitude', [-170, 170]],
  ['rating star', [1, 4]],
  ['timestamp', [1_735_700_000, 1_767_000_000]],
  ['count quantity limit page size', [2, 20]],
]

/** The words of a name, most telling first: for `user_emails`, the last two together, then `email`, then `user`. */
function wordsOfName(name: string): string[] {
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase())
  return [words.slice(-2).join('_'), ...words.toReversed()].flatMap((word) => [
    word,
    word.replace(/ies$/, 'y').replace(/s$/, ''),
  ])
}

export function nameHas(name: string, words: string): boolean {
  return ruleFor(name, [[words, true]]) ?? false
}

function ruleFor<T>(name: string, rules: [string, T][]): T | undefined {
  for (const word of wordsOfName(name)) {
    const rule = rules.find(([words]) => words.split(' ').includes(word))
    if (rule) return rule[1]
  }
  return undefined
}

/** @param type as `typeName` gives it @param name of the field or function that holds the value */
export function plausibleScalar(type: string, name: string, choices: SeededChoices): Value {
  const whole = () => choices.between(...(ruleFor(name, RANGES) ?? [1, 100]))
  const day = () => ({ year: 2025, month: choices.between(1, 12), day: choices.between(1, 28) })
  const clock = () => ({ hour: choices.between(8, 18), minute: choices.between(0, 59) })
  switch (type) {
    case 'bool':
      if (nameHas(name, 'ok success valid')) return true
      return nameHas(name, 'truncated more error failed deleted') ? false : choices.pick([true, false])
    case 'int':
      return BigInt(whole())
    case 'float':
      if (nameHas(name, 'score ratio probability confidence rate')) return choices.between(5, 95) / 100
      return (whole() * 10 + choices.between(0, 9)) / 10
    case 'complex':
      return { kind: 'complex', real: whole(), imag: whole() }
    case 'bytes':
      return Buffer.from(phrase(choices))
    case 'Decimal':
      return { kind: 'decimal', text: `${whole()}.${pad(choices.between(0, 99))}` }
    case 'Path':
      return { kind: 'path', text: `/data/${choices.pick(NOUNS)}-${choices.between(1, 99)}.txt` }
    case 'date':
      return { kind: 'date', parts: day() }
    case 'time':
      return { kind: 'time', parts: clock() }
    case 'datetime':
      return { kind: 'datetime', parts: { ...day(), ...clock() } }
    case 'timedelta':
      return { kind: 'timedelta', parts: { seconds: choices.between(1, 120) * 60 } }
    case 'timezone':
      return { kind: 'timezone', parts: { offsetSeconds: choices.between(-8, 8) * 3600 } }
    default:
      return (ruleFor(name, STRINGS) ?? phrase)(choices)
  }
}
