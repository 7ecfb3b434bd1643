// The part of the value graph that the diagram draws at one step: the frames, and each object that they reach, once.
// The whole run is known, so each box also says how large it will ever be, and need never push another aside.
import type { ValueRow } from '@shared/inspection'
import { RETURNED } from '@shared/steps'
import { counted } from '@shared/text'
import type { Scene, SceneNode } from '@shared/values/diagram/scene'
import { weakMemo } from '../memo'
import { wordsOf } from '../python/statements'
import { describeCall } from './calls'
import { holdersIn, MAX_CELLS, MAX_ROWS, roomOf, widthsOf } from './scene-sizes'
import { isDefinition, StepValues } from './step-values'
import type { Frame, Reference, Timeline } from './timeline'

const MAX_OBJECTS = 60
/** With all that the user has opened. */
const MAX_OPENED_OBJECTS = 300
const MAX_FRAME_ROWS = 20
const MAX_OPENED_FRAME_ROWS = 200
/** Of a deep stack, calls fold in blocks of this many, so that the others seldom move. */
const FRAME_BLOCK = 10
const OUTER_FRAMES = 2

/** The words of the snippets that the run went through. Other variables of the session have no part in it. */
const wordsIn = weakMemo(({ frames, code }: Timeline) => {
  const snippets = new Set([...frames.values()].map(({ snippet }) => snippet))
  return wordsOf([...snippets].map((snippet) => code.sources[snippet]).join('\n'))
})

/** @param opened the ids of what the user has unfolded */
export function sceneAt(timeline: Timeline, step: number, opened: ReadonlySet<string>): Scene {
  const values = new StepValues(timeline, step)
  const stack = timeline
    .stackAt(step)
    .map(({ frame }) => frame)
    .reverse()
  const foldedCount = Math.max(Math.floor((stack.length - OUTER_FRAMES) / FRAME_BLOCK) - 1, 0) * FRAME_BLOCK
  const frames = stack.toSpliced(OUTER_FRAMES, foldedCount).map((frame) => frameNode(timeline, step, frame, opened))
  const named = new Set(frames.flatMap(({ parts }) => parts.flatMap(({ id }) => id ?? [])))

  const objects = new Map<string, SceneNode>()
  // The running frame's objects come first, in case there is not room for all.
  const waiting = frames.toReversed().map((node) => ({ node, isWanted: opened.has(node.id) }))
  for (const { node: holder, isWanted } of waiting)
    for (const { id, shape } of holder.parts) {
      const room = isWanted || opened.has(id ?? '') ? MAX_OPENED_OBJECTS : MAX_OBJECTS
      if (id === undefined || !shape || objects.has(id) || objects.size >= room) continue
      const node = objectNode(timeline, values, Number(id), named, opened.has(id))
      objects.set(id, { ...node, home: holder.type === 'frame' ? undefined : holder.id })
      waiting.push({ node, isWanted: opened.has(id) })
    }
  giveHomes(timeline, objects)
  if (foldedCount > 0) {
    const text = `… ${counted(foldedCount, 'more call')}`
    frames.splice(OUTER_FRAMES, 0, { id: 'folded frames', type: 'frame', text, parts: [], room: 0, omitted: 0 })
  }
  return { frames, objects: [...objects.values()], ...widthsOf(timeline) }
}

function frameNode(timeline: Timeline, step: number, frame: Frame, opened: ReadonlySet<string>): SceneNode {
  const id = `frame ${frame.id}`
  const isOpened = opened.has(id)
  const values = new StepValues(timeline, step)
  // A function under its own name says nothing that the source does not.
  const isWorthARow = (name: string, reference: Reference | null) =>
    reference !== null &&
    !(
      isDefinition(reference) &&
      (!frame.caller || String(reference).includes(` ${name} `)) &&
      !isAlias(name, reference)
    )
  const isNear = (name: string) => isOpened || frame.caller !== null || name === RETURNED || wordsIn(timeline).has(name)
  const limit = isOpened ? MAX_OPENED_FRAME_ROWS : MAX_FRAME_ROWS
  const ever = [...frame.variables].filter(([name, history]) =>
    history.some(({ reference }) => isWorthARow(name, reference)),
  )
  const all = timeline.variablesAt(step, frame).filter(({ name, reference }) => isWorthARow(name, reference))
  const shown = all.filter(({ name }) => isNear(name)).filter(({ name }, at) => at < limit - 1 || name === RETURNED)
  const room = Math.min(ever.filter(([name]) => isNear(name)).length, limit)
  return {
    id,
    type: 'frame',
    text: describeCall(timeline, frame, false),
    parts: shown.map(({ name, reference, step: boundAt }) => ({
      ...values.briefNode(reference),
      label: name === RETURNED ? 'returns' : name,
      isChanged: boundAt === step && step > 0,
    })),
    room: room + Number(isOpened || room < ever.length || room === limit),
    omitted: all.length - shown.length,
    isOpened,
  }
}

/** As `double` is after `double = twice`. */
function isAlias(name: string, reference: Reference): boolean {
  return /^function <function /.test(String(reference)) && !String(reference).includes(` ${name} `)
}

/** A long one shows its start, its end, and the items that have just changed or that a variable also holds. */
function objectNode(
  timeline: Timeline,
  values: StepValues,
  number: number,
  named: Set<string>,
  isOpened: boolean,
): SceneNode {
  const node = values.briefNode(number)
  const { most, cellChars, holdsObjects } = roomOf(timeline, number)
  const limit = cellChars ? MAX_CELLS : MAX_ROWS
  const all = values.briefParts(number)
  const common = { ...node, id: String(number), cellChars, isOpened: isOpened && most > limit }
  if (most <= limit) return { ...common, parts: all, room: most, omitted: 0 }
  if (isOpened) return { ...common, parts: all, room: Math.min(most, values.maxRecordedParts) + 2, omitted: 0 }
  if (all.length <= limit) return { ...common, parts: all, room: limit, omitted: 0 }
  const notable = all.filter(({ id, isChanged }) => isChanged || named.has(id ?? '')).slice(-2)
  const head = holdsObjects ? 3 : limit - 6
  const parts: ValueRow[] = []
  for (const [at, part] of all.entries()) {
    const last = parts.at(-1)
    if (at < head || at === all.length - 1 || notable.includes(part)) parts.push({ ...part })
    else if (last) last.omittedAfter = (last.omittedAfter ?? 0) + 1 + (part.omittedAfter ?? 0)
  }
  return { ...common, parts, room: limit, omitted: 0 }
}

/** An object that only a variable holds yet is drawn beside the one that it is put into, sooner or later. */
function giveHomes(timeline: Timeline, objects: Map<string, SceneNode>): void {
  const livesIn = (id: string | undefined, outer: string): boolean =>
    id !== undefined && (id === outer || livesIn(objects.get(id)?.home, outer))
  for (const node of objects.values())
    node.home ??= holdersIn(timeline)
      .get(Number(node.id))
      ?.map(String)
      .find((holder) => objects.has(holder) && !livesIn(holder, node.id))
}
