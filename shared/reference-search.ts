// Finds the rows that answer a question, in the words that people ask it in.
import { distance } from 'fastest-levenshtein'
import type { ReferenceRow } from './reference'
import { NO_PLOTTING_LIBRARY } from './values/charts/data'

const FILLER =
  /^(can i use|how (do i|to)( use)?|does monty (support|have)|import|from|the|an?) |( module| statements?| keyword| support(ed)?| builtin| library)$/g
const SMALL_WORDS = /\b(a|an|the|and|or|of|to|in|with|by|my|i|is|it|do|does|can|how|use|\d+)\b/g
/** What people say, and what Python calls it. */
const SYNONYMS: [RegExp, string][] = [
  [/\bdictionar(y|ies)\b/g, 'dict'],
  [/^(multi-?)?thread(s|ing)?$/, 'threading'],
  [/^(user|keyboard) input$/, 'input'],
  [/^(http|web|network)( requests?)?$|^requests$/, 'urllib'],
  [/^square root$/, 'math.sqrt'],
]
/** Whose member a bare name most likely means. */
const LIKELY_OWNERS =
  'builtins str list dict set datetime.datetime collections itertools functools dataclasses typing math json re random time'.split(
    ' ',
  )

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/\(\)|[@?`]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
}

/** Only so far as to make a plural meet its singular. */
function stem(text: string): string {
  return text
    .replaceAll('-', ' ')
    .replace(/(?<=ss|ch)es\b|(?<=[a-z]{2}[^s\W_])s\b/g, '')
    .replace(/(?<=[a-z]{3})(ie|y)\b/g, 'i')
}

/** Drawing has no row, since it is the playground that does it. */
export function plottingAdviceFor(query: string): string | null {
  const isAboutPlots = /\b((py)?plot(s|ting|ly)?|charts?|graphs?|histograms?|matplotlib|seaborn|altair|bokeh)\b/i.test(
    query,
  )
  return isAboutPlots ? NO_PLOTTING_LIBRARY : null
}

/** The best first. With no query, all of them. */
export function searchReference(rows: ReferenceRow[], query: string): ReferenceRow[] {
  const asked = plain(query)
  if (!asked) return rows
  const bare = asked.replace(/^from (\S+) import /, '$1.').replace(FILLER, '')
  const wanted = SYNONYMS.reduce((text, [said, meant]) => text.replace(said, meant), bare)
  const words = stem(wanted.replace(SMALL_WORDS, ' ').trim() || wanted).split(/ +/)
  const ids = new Set(rows.map(({ id }) => id))
  const rankOf = (row: ReferenceRow): number => {
    const [id, title] = [row.id.toLowerCase(), plain(row.title)]
    // Words that are other rows' ids only link this row to those.
    const own = row.words.filter((word) => !ids.has(word)).map(plain)
    const isLanguage = row.section === 'language'
    if (row.id === query.trim()) return 0
    if (isLanguage && [title, ...own].some((name) => name === asked || name === wanted)) return 1
    if (id === wanted) return 2
    if (isLanguage && [title, ...own].some((name) => stem(name) === stem(wanted))) return 3
    if (id.endsWith(`.${wanted}`) || stem(id) === stem(wanted)) return 4
    if (id.startsWith(`${wanted}.`)) return 5
    const text = stem([title, ...row.words.map(plain)].join(' '))
    if (words.every((word) => text.split(/[^\w*:]+/).includes(word))) return isLanguage ? 6 : 7
    if (words.every((word) => text.includes(word))) return 8
    if (isLanguage && row.example.toLowerCase().includes(wanted)) return 9
    // A slip of one letter, in a word that is long enough to tell.
    const isClose = (word: string) => word.length > 4 && text.split(/\W+/).some((known) => distance(word, known) < 2)
    return isLanguage && words.every(isClose) ? 10 : -1
  }
  const likelihood = ({ topic }: ReferenceRow) =>
    LIKELY_OWNERS.includes(topic) ? LIKELY_OWNERS.indexOf(topic) : LIKELY_OWNERS.length
  const ranked = rows.map((row) => ({ row, rank: rankOf(row) })).filter(({ rank }) => rank >= 0)
  // A finding may be about a member that CPython lacks too, or that has no row.
  if (ranked.length === 0 && wanted.includes('.'))
    return searchReference(rows, wanted.slice(0, wanted.lastIndexOf('.')))
  return ranked.sort((a, b) => a.rank - b.rank || likelihood(a.row) - likelihood(b.row)).map(({ row }) => row)
}
