// The values at one step: written as Python would, and listed as rows that say what has changed and what is shared.
import type { ValueRow } from '@shared/inspection'
import { RETURNED } from '@shared/steps'
import { clip } from '@shared/text'
import { leaf, type ValueNode } from '@shared/values/graph'
import type { Frame, Parts, RecordedObject, Reference, Timeline } from './timeline'

/** As in hooks.py. */
const RECORDED_HEAD = 100
const RECORDED_TAIL = 10
const MAX_BRIEF_CHARS = 60
const MAX_PREVIEW_CHARS = 160
const MAX_LABEL_CHARS = 60
const BRACKETS: Record<string, string> = { list: '[]', tuple: '()', set: '{}', dict: '{}' }
const DEFINITIONS = /^(function|type|module|builtin_function_or_method) /

/** In looking for what else holds an object. */
const MAX_SEARCHED_PARTS = 10_000
const MAX_NAMED_HOLDERS = 4

/** A variable, or a part of an object. It is written only if it is shown. */
interface Holder {
  parent: Frame | Reference
  key: string | number
  /** The frame whose variable leads to it. */
  root: Frame
  path(): string
  format(): string
}

/** Whether it is a plain function, a class or a module. */
export function isDefinition(reference: Reference): boolean {
  return typeof reference === 'string' && DEFINITIONS.test(reference)
}

export class StepValues {
  readonly maxRecordedParts = RECORDED_HEAD + RECORDED_TAIL

  constructor(
    private readonly timeline: Timeline,
    private readonly step: number,
  ) {}

  private get stack(): Frame[] {
    return this.timeline.stackAt(this.step).map(({ frame }) => frame)
  }

  /** What a function returns comes first, and functions, classes and modules last. */
  variables(frame: Frame): ValueRow[] {
    const since = this.previousStepIn(frame)
    const rank = ({ name, reference }: { name: string; reference: Reference }) =>
      name === RETURNED ? 0 : isDefinition(reference) ? 2 : 1
    const holders = this.holdersSeenFrom(frame)
    return this.timeline
      .variablesAt(this.step, frame)
      .sort((a, b) => rank(a) - rank(b))
      .map(({ name, reference, step }) => {
        const others = holders.get(reference)?.filter(({ parent, key }) => parent !== frame || key !== name)
        return this.row(name, reference, step > since, since, others)
      })
  }

  /** @param path child indexes, from the variable down */
  children(frame: Frame, variable: string, path: number[]): ValueRow[] | null {
    const { timeline, step } = this
    let parent = timeline.variablesAt(step, frame).find(({ name }) => name === variable)?.reference ?? ''
    for (const index of path) parent = timeline.partsAt(step, parent)?.items[index] ?? ''
    const [object, parts] = [this.objectOf(parent), timeline.partsAt(step, parent)]
    if (!object || !parts) return null
    const since = this.previousStepIn(frame)
    const old = timeline.partsAt(since, parent)
    const oldItems = new Map(old?.items.map((item, at) => [this.labelOf(object, old, at), item]))
    const holders = this.holdersSeenFrom(frame)
    return parts.items.map((item, at) => {
      const label = this.labelOf(object, parts, at)
      const others = holders.get(item)?.filter((holder) => holder.parent !== parent || holder.key !== at)
      const row = this.row(label, item, Boolean(old) && oldItems.get(label) !== item, since, others)
      return { ...row, omittedAfter: unrecordedAfter(parts, at) }
    })
  }

  /** An object's parts, each marked if this very step has put it there. */
  briefParts(reference: Reference): ValueRow[] {
    const [object, parts] = [this.objectOf(reference), this.timeline.partsAt(this.step, reference)]
    if (!object || !parts) return []
    const old = parts.step === this.step ? this.timeline.partsAt(this.step - 1, reference) : undefined
    const oldItems = new Map(old?.items.map((item, at) => [this.labelOf(object, old, at), item]))
    return parts.items.map((item, at) => {
      const label = this.labelOf(object, parts, at)
      const isChanged = Boolean(old) && oldItems.get(label) !== item
      return { ...this.briefNode(item), label, isChanged, omittedAfter: unrecordedAfter(parts, at) }
    })
  }

  /** The parts of a small record, each with what follows its name to read it. null for any other value. */
  fieldsOf(reference: Reference, maxFields: number): [suffix: string, part: Reference][] | null {
    const [object, parts] = [this.objectOf(reference), this.timeline.partsAt(this.step, reference)]
    if (!object || !parts?.size || parts.size > maxFields || object.type === 'function') return null
    // A dict that grows is a collection, and no record.
    const isFixed = object.versions[0]?.size === object.versions.at(-1)?.size
    const isRecord = object.shape === 'mapping' ? isFixed : object.shape === 'record' || object.shape === 'object'
    if (!isRecord && object.type !== 'tuple') return null
    return parts.items.map((item, at) => [this.suffixOf(object, parts, at), item])
  }

  /** An object of a class that is no dataclass is written by its attributes, since its `__repr__` is never called. */
  format(reference: Reference, maxChars: number, around: Reference[] = []): string {
    if (typeof reference === 'string') return clip(reference.slice(reference.indexOf(' ') + 1), Math.max(maxChars, 20))
    const [object, parts] = [this.objectOf(reference), this.timeline.partsAt(this.step, reference)]
    if (!object) return '…'
    if (object.type === 'function') return object.argument
    if (object.shape === 'opaque' && parts)
      return this.format(parts.items[0] ?? '', maxChars)
        .slice(1)
        .replace(/['"]$/, '')
    const [opening, closing] = bracketsOf(object, parts?.size)
    if (!parts || around.includes(reference)) return `${opening}${parts ? '...' : '…'}${closing}`
    const texts: string[] = []
    let room = maxChars - opening.length - closing.length
    for (const [at, item] of parts.items.entries()) {
      const isGap = at === RECORDED_HEAD && parts.size > parts.items.length
      if (room <= 0 || isGap) break
      const sign = object.shape === 'mapping' ? ': ' : '='
      const label = object.shape === 'sequence' ? '' : this.labelOf(object, parts, at, room) + sign
      const text = label + this.format(item, room - label.length, [...around, reference])
      texts.push(text)
      room -= text.length + 2
    }
    if (texts.length < parts.size) texts.push('…')
    return opening + texts.join(', ') + closing
  }

  /** Without its parts. */
  node(reference: Reference, maxChars = MAX_PREVIEW_CHARS): ValueNode {
    const [object, text] = [this.objectOf(reference), this.format(reference, maxChars)]
    if (!object) return leaf(String(reference).split(' ', 1).join(), text)
    const { type, shape } = object
    const size = this.timeline.partsAt(this.step, reference)?.size
    return { id: String(reference), type, text, ...(shape !== 'opaque' && size !== undefined && { shape, size }) }
  }

  briefNode(reference: Reference): ValueNode {
    return this.node(reference, typeof reference === 'string' ? MAX_PREVIEW_CHARS : MAX_BRIEF_CHARS)
  }

  private suffixOf(object: RecordedObject, parts: Parts, at: number): string {
    const label = this.labelOf(object, parts, at)
    return ['sequence', 'mapping'].includes(object.shape) ? `[${label}]` : `.${label}`
  }

  private row(label: string, reference: Reference, isNew: boolean, since: number, others: Holder[] = []): ValueRow {
    const names = others.slice(0, MAX_NAMED_HOLDERS).map(({ format }) => format())
    if (others.length > names.length) names.push(`${others.length - names.length} more`)
    return {
      label,
      ...this.node(reference),
      isChanged: isNew || this.timeline.lastChange(this.step, reference) > since,
      sameAs: this.canChange(reference) && names.length > 0 ? new Intl.ListFormat('en-GB').format(names) : undefined,
    }
  }

  private labelOf(
    { shape }: RecordedObject,
    { labels, items, size }: Parts,
    at: number,
    room = MAX_LABEL_CHARS,
  ): string {
    if (shape === 'sequence') return String(at < RECORDED_HEAD ? at : size - items.length + at)
    const text = this.format(labels[at] ?? '', room)
    return shape === 'mapping' ? text : text.slice(1, -1)
  }

  /** For each object, what holds it: the variables of the frame and its callers, and then their parts, nearest first. */
  private holdersSeenFrom(frame: Frame): Map<Reference, Holder[]> {
    const holders = new Map<Reference, Holder[]>()
    const add = (
      reference: Reference,
      parent: Holder['parent'],
      key: Holder['key'],
      root: Frame,
      path: () => string,
    ) => {
      if (typeof reference !== 'number') return
      const place = root === frame ? '' : root.caller ? ` in ${root.name}()` : ' at the top level'
      const holder = { parent, key, root, path, format: () => path() + place }
      if (!holders.get(reference)?.push(holder)) holders.set(reference, [holder])
    }
    const { stack } = this
    for (const root of stack.slice(stack.indexOf(frame)))
      for (const { name, reference } of this.timeline.variablesAt(this.step, root))
        if (name !== RETURNED) add(reference, root, name, root, () => name)
    let room = MAX_SEARCHED_PARTS
    for (const [reference, [nearest]] of holders) {
      const [object, parts] = [this.objectOf(reference), this.timeline.partsAt(this.step, reference)]
      if (!nearest || !object || !parts) continue
      room -= parts.items.length
      if (room < 0) break
      for (const [at, item] of parts.items.entries())
        add(item, reference, at, nearest.root, () => nearest.path() + this.suffixOf(object, parts, at))
    }
    return holders
  }

  private canChange(reference: Reference): boolean {
    return !['tuple', 'frozenset', undefined].includes(this.objectOf(reference)?.type)
  }

  private objectOf(reference: Reference): RecordedObject | undefined {
    return typeof reference === 'number' ? this.timeline.objects.get(reference) : undefined
  }

  /** What has changed since then is marked. At a frame's first step, nothing is. */
  private previousStepIn(frame: Frame): number {
    const isInnermost = frame === this.timeline.steps[this.step]?.frame
    return isInnermost
      ? (this.timeline.find(this.step, -1, (step) => step.frame === frame) ?? this.step)
      : this.step - 1
  }
}

/** How many parts of a long collection lie between this one and the next that was recorded. */
function unrecordedAfter({ size, items }: Parts, at: number): number | undefined {
  return at === RECORDED_HEAD - 1 && size > items.length ? size - items.length : undefined
}

function bracketsOf({ type, shape, argument }: RecordedObject, size: number | undefined): [string, string] {
  if (shape === 'record') return [`${type}(`, ')']
  if (shape === 'object' || shape === 'opaque') return [`<${type} ${size === 0 ? 'object' : ''}`, '>']
  if (size === 0 && ['set', 'frozenset', 'Counter'].includes(type)) return [`${type}(`, ')']
  if (type === 'tuple' && size === 1) return ['(', ',)']
  const [opening = '', closing = ''] = BRACKETS[type] ?? (type === 'deque' ? '[]' : '{}')
  return type in BRACKETS ? [opening, closing] : [`${type}(${argument && `${argument}, `}${opening}`, `${closing})`]
}
