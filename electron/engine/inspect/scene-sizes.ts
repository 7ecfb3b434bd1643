// What the diagram needs to know of a whole run: how large each object gets, and what ever holds it.
import { weakMemo } from '../memo'
import { isDefinition } from './step-values'
import type { RecordedObject, Reference, Timeline } from './timeline'

/** An object with more is folded. */
export const MAX_ROWS = 10
export const MAX_CELLS = 30

const MAX_CELL_CHARS = 9
const MAX_ROW_CHARS = 24
const MAX_NESTED_LINE_CHARS = 20
const MAX_MEASURED = 300
const MAX_KNOWN_HOLDERS = 5
const POINTER_CHARS = 2

interface Room {
  /** The most parts that it ever has. */
  most: number
  holdsObjects: boolean
  /** Set for a sequence of short values, which is drawn as cells in a line. */
  cellChars?: number
}

const charsOf = (reference: Reference | null | undefined) =>
  typeof reference === 'string' ? reference.length - reference.indexOf(' ') - 1 : POINTER_CHARS

const measure = weakMemo(({ shape, versions }: RecordedObject): Room => {
  let [most, chars, holdsObjects] = [0, 1, false]
  for (const { size, items } of versions) {
    most = Math.max(most, size)
    for (const item of items) {
      if (typeof item === 'number') holdsObjects = true
      else chars = Math.max(chars, charsOf(item))
    }
  }
  const isCells = shape === 'sequence' && !holdsObjects && chars <= MAX_CELL_CHARS
  return { most, holdsObjects, cellChars: isCells ? chars : undefined }
})

export function roomOf({ objects }: Timeline, number: number): Room {
  const object = objects.get(number)
  return object ? measure(object) : { most: 0, holdsObjects: false }
}

/** In characters: what the widest frame and the widest object would need. */
export const widthsOf = weakMemo(({ frames, objects }: Timeline) => {
  const frameChars = [...frames.values()].slice(0, MAX_MEASURED).flatMap(({ name, variables }) => [
    name.length + 14,
    ...[...variables].map(([variable, history]) => {
      const { reference = null } = history.at(-1) ?? {}
      return reference !== null && isDefinition(reference) ? 0 : variable.length + charsOf(reference) + 2
    }),
  ])
  const measured = [...objects.values()].slice(0, MAX_MEASURED)
  // All columns have one width, so a line of cells may be long only where there are few columns.
  const maxLineChars = measured.some((object) => measure(object).holdsObjects) ? MAX_NESTED_LINE_CHARS : Infinity
  const objectChars = measured.flatMap((object) => {
    const { most, cellChars } = measure(object)
    const { labels = [], items = [] } = object.versions.at(-1) ?? {}
    const title = object.type === 'function' ? object.argument.replace(/ at .*/, '').length : object.type.length
    if (cellChars) return [title, Math.min(Math.min(most, MAX_CELLS) * (cellChars + 2.2), maxLineChars)]
    const rows = items.slice(0, MAX_ROWS).map((item, at) => charsOf(labels[at]) + charsOf(item) + 2)
    return [title, ...rows.map((chars) => Math.min(chars, MAX_ROW_CHARS))]
  })
  const widest = (all: number[]) => all.reduce((most, chars) => Math.max(most, chars), 0)
  return { frameChars: widest(frameChars), objectChars: widest(objectChars) }
})

/** For each object, the first few that ever have it as a part. */
export const holdersIn = weakMemo(({ objects }: Timeline) => {
  const holders = new Map<number, number[]>()
  for (const [holder, { versions }] of objects)
    for (const [at, { items }] of versions.entries())
      for (const [place, item] of items.entries()) {
        if (typeof item !== 'number' || versions[at - 1]?.items[place] === item) continue
        const known = holders.get(item) ?? []
        if (known.length < MAX_KNOWN_HOLDERS && !known.includes(holder)) holders.set(item, [...known, holder])
      }
  return holders
})
