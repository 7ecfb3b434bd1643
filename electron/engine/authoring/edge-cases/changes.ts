// One change to one part of an answer: making it, and saying it in words.
import { repr, reprString } from '../../monty/repr'
import { isCompound, itemsOf, type Pair, pairsOf, type Value } from '../../monty/values'
import { fieldsIn } from '../shapes'

export type Step = { field: string } | { index: number | 'every' }

export const EVERY: Step = { index: 'every' }
export const LAST: Step = { index: -1 }

export type Change = { path: Step[] } & (
  | { kind: 'set'; value: Value }
  | { kind: 'remove' }
  /** The items from one index up to another go. */
  | { kind: 'cut'; from: number; to: number }
  /** The first item comes twice. */
  | { kind: 'repeat' }
)

const MAX_SHOWN_CHARS = 60

/** A path that leads nowhere changes nothing. */
export function applyChange(value: Value, change: Change, depth = 0): Value {
  const step = change.path[depth]
  if (!step && change.kind === 'set') return change.value
  if (!isCompound(value)) return value
  const inner = (part: Value) => applyChange(part, change, depth + 1)
  const isLastStep = depth === change.path.length - 1
  if (step && 'field' in step) {
    const changed = (pairs: Pair[]): Pair[] => {
      const at = pairs.findIndex(([key]) => key === step.field)
      if (at < 0) return isLastStep && change.kind === 'set' ? [...pairs, [step.field, change.value]] : pairs
      return isLastStep && change.kind === 'remove'
        ? pairs.toSpliced(at, 1)
        : pairs.with(at, [step.field, inner(pairs[at]?.[1] ?? null)])
    }
    if (value.kind === 'namedtuple')
      return { ...value, items: value.items.map((item, at) => (value.fields[at] === step.field ? inner(item) : item)) }
    return value.kind === 'dict'
      ? { ...value, pairs: changed(value.pairs) }
      : value.kind === 'instance'
        ? { ...value, attrs: changed(value.attrs) }
        : value
  }
  const edited = <T>(items: T[], within: (item: T) => T): T[] => {
    if (step)
      return items.map((item, at) =>
        step.index === 'every' || at === (step.index + items.length) % items.length ? within(item) : item,
      )
    return change.kind === 'cut'
      ? items.toSpliced(change.from, change.to - change.from)
      : [...items.slice(0, 1), ...items]
  }
  if (value.kind === 'dict') return { ...value, pairs: edited(value.pairs, ([key, item]): Pair => [key, inner(item)]) }
  return 'items' in value ? { ...value, items: edited(value.items, inner) } : value
}

/** What is at a path, as the change that would have put it there. */
export function asChange(answer: Value, path: Step[]): Change {
  const { part } = follow('', answer, path)
  return part === undefined ? { path, kind: 'remove' } : { path, kind: 'set', value: part }
}

/** The part at a path, and the Python that reads it. */
function follow(call: string, answer: Value, path: Step[]): { place: string; part: Value | undefined } {
  let [place, part]: [string, Value | undefined] = [call, answer]
  for (const step of path) {
    const isDict: boolean = isCompound(part) && part.kind === 'dict'
    if ('field' in step) {
      place += isDict ? `[${reprString(step.field)}]` : `.${step.field}`
      part = fieldsIn(part)?.get(step.field)
      continue
    }
    const index = step.index === 'every' ? 0 : step.index
    const [key, item] = pairsOf(part).at(index) ?? []
    place +=
      step.index === 'every'
        ? isDict
          ? '[key]'
          : '[i]'
        : `[${key === undefined ? index : repr(key, MAX_SHOWN_CHARS)}]`
    part = isDict ? item : itemsOf(part).at(index)
  }
  return { place, part }
}

/** @param call as in `get_invoice(1)` @param answer the one that the change was made to */
export function describeChange(call: string, answer: Value, change: Change): string {
  const { place, part } = follow(call, answer, change.path)
  const subject = `${change.path.includes(EVERY) ? 'every ' : ''}\`${place}\``
  const is = change.path.length === 0 ? 'returns' : 'is'
  if (change.kind === 'set') return `${subject} ${is} \`${repr(change.value, MAX_SHOWN_CHARS)}\``
  if (change.kind === 'remove') return `${subject} is absent`
  if (change.kind === 'repeat') return `${subject} has the same item twice`
  const emptied = repr(applyChange(part ?? null, { ...change, path: [] }), MAX_SHOWN_CHARS)
  return change.from === 0 ? `${subject} ${is} \`${emptied}\`` : `${subject} has only one item`
}
