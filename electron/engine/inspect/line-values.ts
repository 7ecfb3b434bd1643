// The values of the lines that have run: the latest of each, for the end of its line, and all of one, as a table.
import { MAX_TABLE_CHARS } from '@shared/bounds'
import type { LineTable, LineValue } from '@shared/steps'
import { clip } from '@shared/text'
import type { ValueNode } from '@shared/values/graph'
import { roleOf } from '../python/names'
import { targetNames } from '../python/statements'
import type { Node } from '../python/syntax'
import { isDefinition, StepValues } from './step-values'
import { parametersOf } from './stepped-code'
import type { Frame, Reference, Step, Timeline } from './timeline'
import { evaluatedBy, type Watched, watchedIn } from './watched'

const MAX_INLINE_CHARS = 60
const MAX_HEADING_CHARS = 40
const MAX_COLUMNS = 20
/** A variable that holds no more than this is a record, and gets a column for each field. */
const MAX_FIELDS = 12
const NONE = 'NoneType None'

/** For the snippet of the frame that is looked at. A function's lines are all from one call: this one, or else its last. */
export function lineValuesAt(timeline: Timeline, now: number, viewed: Frame): LineValue[] {
  const shown = new Map<number, Frame>()
  const note = (frame: Frame) => frame.snippet === viewed.snippet && shown.set(frame.definition, frame)
  for (const frame of timeline.frames.values()) if ((frame.steps[0] ?? 0) <= now) note(frame)
  const stack = timeline.stackAt(now).map(({ frame }) => frame)
  for (const frame of stack.slice(stack.indexOf(viewed)).reverse()) note(frame)
  const byLine = new Map<number, LineValue>()
  for (const value of [...shown.values()].flatMap((frame) => latestIn(timeline, now, frame, stack.includes(frame)))) {
    const first = byLine.get(value.line)
    byLine.set(value.line, first ? { ...value, text: `${first.text}; ${value.text}` } : value)
  }
  return [...byLine.values()]
}

function latestIn(timeline: Timeline, now: number, frame: Frame, isRunning: boolean): LineValue[] {
  const latest = new Map<number, number | null>()
  for (let place = frame.steps.length - 1; place >= 0; place--) {
    const index = frame.steps[place] ?? 0
    const step = timeline.steps[index]
    if (index > now || step?.kind !== 'line' || latest.has(step.at)) continue
    const hasEnded = step.seen?.every((seen) => seen.step <= now)
    // The statement that is running shows nothing, or its last value would pass for this one.
    if (hasEnded || (isRunning && latest.size === 0)) latest.set(step.at, hasEnded ? index : null)
  }
  let newest = -1
  return [...latest]
    .sort(([a], [b]) => a - b)
    .flatMap(([at, index]) => {
      const [step, statement] = [timeline.steps[index ?? -1], timeline.code.nodeAt(frame.snippet, at)]
      const text = step && statement && describeOutcome(timeline, step, statement)
      if (index === null || !text || text === statement.text) return []
      newest = Math.max(newest, index)
      const isNew = step.seen?.some((seen) => seen.step === now)
      return { line: step.line, text, age: isNew ? 'new' : index < newest || !isRunning ? 'old' : 'current' }
    })
}

function describeOutcome(timeline: Timeline, { seen = [] }: Step, statement: Node): string {
  const texts = watchedIn(statement).flatMap(({ role, node }, at) => {
    const { step = 0, reference } = seen[at] ?? {}
    if (role === 'reads' || reference === undefined || (reference === NONE && node === statement)) return []
    const text = new StepValues(timeline, step)
      .format(reference, MAX_INLINE_CHARS)
      .replace(/^(<function \S+) at 0x\w+/, '$1')
    if (text === node.text) return []
    return role === 'sets'
      ? `${headingOf(node)} = ${text}`
      : statement.type === 'return_statement'
        ? `returns ${text}`
        : text
  })
  return texts.join(', ')
}

/** A row for each time that a statement ran: what it gave or set, and then what it was worked out from. */
export function lineTableOf(timeline: Timeline, snippet: number, at: number): LineTable | null {
  const statement = timeline.code.nodeAt(snippet, at)
  if (!statement) return null
  const [watched, names] = [watchedIn(statement), variablesAround(statement)]
  const isLoop = statement.type === 'for_statement'
  const steps = [...timeline.steps.keys()].filter((index) => {
    const step = timeline.steps[index]
    // A loop's last step only finds that there are no more items.
    return step?.kind === 'line' && step.at === at && step.frame.snippet === snippet && (!isLoop || step.seen)
  })
  const outcomes = new Map<string, Cells>()
  const inputs = new Map<string, Cells>()
  for (const [row, index] of steps.entries()) {
    const { frame, seen = [] } = timeline.steps[index] as Step
    const before = new StepValues(timeline, index)
    for (const name of names) addCell(inputs, name, row, before, timeline.referenceTo(index, frame, name))
    for (const [place, each] of watched.entries()) {
      const { step = 0, reference } = seen[place] ?? {}
      addCell(
        each.role === 'reads' ? inputs : outcomes,
        nameOf(each, statement),
        row,
        new StepValues(timeline, step),
        reference,
      )
    }
  }
  const isEmpty = (cells: Cells) => cells.every((cell) => cell?.type === 'NoneType')
  const varies = (cells: Cells) => steps.length === 1 || steps.some((_, row) => cells[row]?.text !== cells[0]?.text)
  const results = [...outcomes].filter(([name, cells]) => name !== 'value' || !isEmpty(cells))
  const isWide = (cells: Cells) => Number(cells.some((cell) => cell?.shape))
  const telling = [...inputs].filter(([name, cells]) => !outcomes.has(name) && varies(cells))
  const columns = [...results, ...telling.sort(([, a], [, b]) => isWide(a) - isWide(b))].slice(0, MAX_COLUMNS)
  const rows: Cells[] = []
  for (let room = MAX_TABLE_CHARS; room > 0 && rows.length < steps.length; ) {
    const row = columns.map(([, cells]) => cells[rows.length])
    room -= row.reduce((sum, cell) => sum + (cell?.text.length ?? 0), 0)
    rows.push(row)
  }
  return { table: { columns: columns.map(([name]) => name), rows, total: steps.length }, steps }
}

type Cells = (ValueNode | undefined)[]

function addCell(
  columns: Map<string, Cells>,
  name: string,
  row: number,
  values: StepValues,
  reference?: Reference,
): void {
  if (reference === undefined || isDefinition(reference)) return
  const fields = values.fieldsOf(reference, MAX_FIELDS)
  for (const [suffix, part] of fields ?? [['', reference] as const]) {
    const cells = columns.get(name + suffix) ?? []
    cells[row] ??= values.node(part)
    columns.set(name + suffix, cells)
  }
}

function nameOf({ role, node }: Watched, statement: Node): string {
  if (role !== 'gives') return headingOf(node)
  return statement.type === 'return_statement' ? 'returns' : node === statement ? 'value' : headingOf(node)
}

/** With the quotes that a repr has, so that `row["id"]` and the field `['id']` of `row` are one column. */
function headingOf({ text }: Node): string {
  return clip(text.replace(/\s+/g, ' ').replace(/\["([^"'\\]*)"\]/g, "['$1']"), MAX_HEADING_CHARS)
}

/** Those that tell one time from another, which are its function's parameters and its loops' variables, and those that it reads. */
function variablesAround(statement: Node): string[] {
  const read =
    evaluatedBy(statement)
      ?.find('identifier')
      .filter((node) => roleOf(node) === 'read') ?? []
  const names = read.map(({ text }) => text)
  for (let outer = statement.parent; outer; outer = outer.parent) {
    if (outer.type === 'for_statement') names.unshift(...targetNames(outer.get('left')))
    if (outer.type === 'function_definition') return [...new Set([...parametersOf(outer), ...names])]
  }
  return [...new Set(names)]
}
