// The proof of Fix all: the original runs on CPython and the result on Monty, and they must give the same. If they do
// not, the rewrite at fault is found and left out.
import { type Agreement, notCompared, type Port, type ProvedPort } from '@shared/porting'
import { looksAlike } from '../runtimes/cpython/agreement'
import { type FixOptions, TYPE_IGNORE } from './fix-all'

/** Runs sources on CPython, one for each port, and compares each with what its port did on Monty. */
export type Comparer = (sources: string[]) => Promise<Agreement[]>

/** A draft, or all the snippets of a file. */
export interface Provable {
  /** Whether some of the session is an earlier result of Fix all. */
  hasOriginals: boolean
  rewrite(options: FixOptions): Promise<Port[]>
  runOnMonty(ports: Port[], options: FixOptions): Promise<Comparer>
}

interface Attempt {
  ports: Port[]
  compare: Comparer
  agreements: Agreement[]
}

const SEARCH_LIMIT_MS = 30_000

export async function prove(program: Provable, signal?: AbortSignal): Promise<ProvedPort[]> {
  let options: FixOptions = {}
  let attempt = await attempted(program, options)
  // A snippet that fails after the originals may have been written for what they became.
  if (program.hasOriginals && failuresIn(attempt) > 0) {
    const other = await attempted(program, { ignoresOriginals: true })
    if (failuresIn(other) < failuresIn(attempt) && other.agreements.every(({ status }) => status === 'same'))
      [attempt, options] = [other, { ignoresOriginals: true }]
  }
  const deadline = AbortSignal.any([AbortSignal.timeout(SEARCH_LIMIT_MS), ...(signal ? [signal] : [])])
  const ids = await rewritesAtFault(program, options, attempt, deadline)
  const { ports, agreements } = ids.size > 0 ? await attempted(program, { ...options, leaveOut: ids }) : attempt
  return ports.map((port, at) => ({
    ...withAgreement(port, agreements[at] ?? notCompared('it has not run')),
    leftOut: attempt.ports[at]?.rewrites.filter(({ id }) => ids.has(id)) ?? [],
  }))
}

async function attempted(program: Provable, options: FixOptions): Promise<Attempt> {
  const ports = await program.rewrite(options)
  const compare = await program.runOnMonty(ports, options)
  return { ports, compare, agreements: await compare(ports.map(({ original }) => original)) }
}

function failuresIn({ agreements }: Attempt): number {
  return agreements.filter(({ cpython }) => cpython.error).length
}

/** Whether the snippets that differed no longer do, without these rewrites. */
type Trial = (leaveOut: ReadonlySet<string>) => Promise<boolean>

/** @returns their ids, or none if leaving rewrites out does not remove the difference */
async function rewritesAtFault(
  program: Provable,
  options: FixOptions,
  attempt: Attempt,
  deadline: AbortSignal,
): Promise<Set<string>> {
  // A comment changes nothing, and the checker would refuse a program without it.
  const rewrites = attempt.ports.flatMap((port) => port.rewrites.filter(({ rule }) => rule !== TYPE_IGNORE))
  const made = [...new Set(rewrites.map(({ id }) => id))]
  if (made.length === 0 || attempt.agreements.every(({ status }) => status !== 'differs')) return new Set()
  const trial = await trialFor(program, options, attempt)
  if (!(await trial(new Set(made)))) return new Set()

  const faulty = new Set<string>()
  // By halves: the first `right` rewrites keep the result, and the first `wrong` do not.
  for (let right = 0; right < made.length; right++) {
    for (let wrong = made.length; wrong - right > 1; ) {
      if (deadline.aborted) return new Set()
      const middle = (right + wrong) >> 1
      if (await trial(new Set([...faulty, ...made.slice(middle)]))) right = middle
      else wrong = middle
    }
    faulty.add(made[right] ?? '')
    if (await trial(faulty)) return faulty
  }
  return new Set()
}

/**
 * With a rewrite left out, a program seldom runs on Monty at all. CPython runs it with any of them, so the search is
 * made there if the result goes wrong there too. An error that only CPython raises does not count, since it may be
 * from a helper that is made for Monty.
 */
async function trialFor(
  program: Provable,
  options: FixOptions,
  { ports, compare, agreements }: Attempt,
): Promise<Trial> {
  const differing = agreements.flatMap(({ status }, at) => (status === 'differs' ? at : []))
  const results = await compare(ports.map(({ source }) => source))
  const wrongOnBoth = differing.filter((at) => {
    const result = results[at]
    const isComparable = result && (result.status === 'same' || !(result.monty.error || result.cpython.error))
    return isComparable && !isSameRun(result, agreements[at])
  })
  const onCPython: Trial = async (leaveOut) => {
    const ran = await compare((await program.rewrite({ ...options, leaveOut })).map(({ source }) => source))
    return wrongOnBoth.every((at) => isSameRun(ran[at], agreements[at]))
  }
  const onMonty: Trial = async (leaveOut) => {
    const ran = (await attempted(program, { ...options, leaveOut })).agreements
    return differing.every((at) => ran[at]?.status === 'same')
  }
  return wrongOnBoth.length > 0 ? onCPython : onMonty
}

/** The status tells apart two runs that print the same and make other host calls. */
function isSameRun(one: Agreement | undefined, other: Agreement | undefined): boolean {
  return Boolean(one && other && one.status === other.status && looksAlike(one.cpython, other.cpython))
}

function withAgreement(port: Port, agreement: Agreement): Omit<ProvedPort, 'leftOut'> {
  if (agreement.status !== 'same') return { ...port, agreement, unproved: [] }
  const unrun = new Set(agreement.coverage?.unrun)
  return {
    ...port,
    agreement,
    // A difference that might show is ruled out only on a line that ran.
    left: port.left.filter(({ differs, originalLine = 0 }) => !differs || unrun.has(originalLine)),
    unproved: port.rewrites
      .map((rewrite) => ({ ...rewrite, lines: rewrite.lines.filter((line) => unrun.has(line)) }))
      .filter(({ lines }) => lines.length > 0),
  }
}
