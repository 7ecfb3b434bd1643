// Finds the steps at which a condition holds. Monty itself tries it, in a second replay, so it means what Python says.
import { isChangingMethod } from '../python/names'
import { scopesOf } from '../python/scopes'
import { type Node, parse } from '../python/syntax'
import { InstrumentedCode, ownName } from '../run/instrument'
import type { Pipeline } from '../run/pipeline'
import PROGRAM from './condition.py?raw'
import { type Recording, replay, type ToStep } from './record-steps'
import type { Timeline } from './timeline'

/** What condition.py prints. `problem` is null if the condition could be worked out at some step. */
type Report = [kind: 'holds', step: number] | [kind: 'done', course: number, problem: string | null]

const ONLY_LOOKS = 'A condition may only look at values, and this one would change them.'

/** Throws, with the cause, if it cannot be told. */
export async function stepsWhere(
  pipeline: Pipeline,
  toStep: ToStep,
  { timeline, dropped }: Recording,
  condition: string,
  signal?: AbortSignal,
): Promise<number[]> {
  const { lambda, names } = compile(condition, timeline)
  const taken = timeline.steps.filter(({ kind }) => kind !== 'error')
  const ending = new AbortController()
  const found: number[] = []
  let last: Extract<Report, ['done', ...unknown[]]> | undefined
  const { cutShort, result } = await replay<Report>(pipeline, toStep, {
    program: PROGRAM,
    constants: {
      FIRST_STEP: dropped + 1,
      LAST_STEP: dropped + taken.length,
      CONDITION: lambda,
      CONDITION_NAMES: names,
    },
    signal: AbortSignal.any([ending.signal, ...(signal ? [signal] : [])]),
    onReport(report) {
      if (report[0] === 'holds') found.push(report[1] - dropped - 1)
      if (report[0] !== 'done') return
      last = report
      ending.abort()
    },
  })
  if (!last && cutShort === 'time') throw new Error('The condition takes too long to try at every step.')
  if (!last && result.error?.type === 'SyntaxError') throw new Error(`Monty cannot read this: ${result.error.message}`)
  if (last?.[1] !== taken.reduce((course, { at }) => (course * 31 + at + 1) % 1_000_000_007, 0))
    throw new Error(
      'The run took another course when it was replayed to try this. A running clock can cause that, and so can a condition that changes something.',
    )
  if (last[2] !== null) throw new Error(last[2] || `There is no step at which ${names.join(' and ')} all have values.`)
  return found
}

/** As a lambda of the run's variables that it names. */
function compile(condition: string, timeline: Timeline): { lambda: string; names: string[] } {
  const { root, hasError } = parse(condition.trim())
  const [statement, ...more] = root.children
  if (statement?.children[0]?.type === 'assignment') throw new Error('To compare two values, write == and not =.')
  if (hasError || more.length > 0 || statement?.type !== 'expression_statement')
    throw new Error('This is not a Python expression. Try one such as: total < 0')
  const changes = (node: Node) =>
    node.type !== 'attribute' || (node.field === 'function' && isChangingMethod(node.get('attribute')?.text ?? ''))
  if (root.find('attribute', 'augmented_assignment', 'await', 'yield').some(changes)) throw new Error(ONLY_LOOKS)

  const frames = [...timeline.frames.values()]
  const names = [...scopesOf(root).module.variables.values()]
    .filter(({ name, bindings }) => bindings.length === 0 && frames.some(({ variables }) => variables.has(name)))
    .map(({ name }) => name)
  const peeks = root
    .find('subscript')
    .filter((node) => node.all('subscript').length === 1 && !node.find('slice').length)
  // `owner[key]` becomes `peek(owner, *[key])`, which only adds to the text.
  const { text } = new InstrumentedCode(root.source, [
    ...peeks.toReversed().map(({ end }) => ({ at: end, text: ')' })),
    ...peeks.map((node) => ({ at: root.source.indexOf('[', node.get('value')?.end), text: ', *' })),
    ...peeks.map(({ start }) => ({ at: start, text: ` ${ownName('peek')}(` })),
  ])
  return { lambda: `lambda ${names.join(', ')}: (${text}\n)`, names }
}
