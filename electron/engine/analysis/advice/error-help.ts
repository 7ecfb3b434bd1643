// Help for an exception that has really been raised, where the source alone did not foretell it.
import { type Finding, finding } from '@shared/findings'
import { offsetAt, type Range } from '@shared/positions'
import { describeError, type RunError } from '@shared/results'
import { RULES } from '../../rules'
import { isInHelper } from '../../rules/helpers/section'
import { type Failure, readFailure } from '../../rules/messages'
import type { Subject } from '../../rules/rule'
import { substituteFor } from '../../rules/substitutes'
import { SAMPLES } from '../probes/samples'
import { fixOf } from './fixes'

const NO_CLOCK =
  'This host gives the sandbox no clock. Pass the time in through a tool, or set `datetime` in its `os_policy`: here, the Clock in the Environment tab.'
const NO_RANDOMNESS =
  'This host gives the sandbox no randomness. Call `random.seed(…)` first, or set `random_start` in its `os_policy`.'
const READ_ONLY = 'The host mounts this folder read-only. Write to one that is mounted `rw` or `overlay`.'

/** @param places where it was raised in the subject, innermost first */
export function helpFor(
  error: RunError,
  subject: Subject,
  places: Range[],
): Pick<Finding, 'help' | 'topic'> & Partial<Pick<Finding, 'fix'>> {
  const { outline } = subject
  const failure = readFailure(error)
  const nodes = places
    .map((at) =>
      outline.nodeAt(
        offsetAt(outline.source, at),
        offsetAt(outline.source, { line: at.endLine, column: at.endColumn }),
      ),
    )
    .filter((node) => !isInHelper(node, outline))
  // Monty gives no place for some errors.
  if (places.length === 0 && error.frames.length === 0) nodes.push(outline.root)
  for (const rule of RULES) {
    const { id, topic = id, help, afterFailure } = rule
    if (!afterFailure?.explains(failure)) continue
    const fixes = nodes.map((node) =>
      fixOf(rule, [{ node, rewrite: afterFailure.rewriteAt?.(node, subject, failure) }], subject),
    )
    const fix = fixes.find(Boolean) ?? null
    if (fix || !afterFailure.needsItsPlace) return { help, topic, fix }
  }
  return generalHelp(failure)
}

function generalHelp({ kind, holder, name }: Failure): Pick<Finding, 'help' | 'topic'> {
  if (kind === 'read-only') return { help: READ_ONLY, topic: 'open' }
  // A framework's host leaves these out on purpose.
  if (kind === 'withheld' && name === 'os.urandom') return { help: NO_RANDOMNESS }
  if (kind === 'withheld' && (['datetime.now', 'date.today'].includes(name) || name.startsWith('time.')))
    return { help: NO_CLOCK }
  const isLacked = kind === 'no-name' || kind === 'no-module' || kind === 'withheld'
  const topic = kind === 'no-attribute' ? `${SAMPLES[holder]?.name ?? holder}.${name}` : isLacked ? name : undefined
  const help = substituteFor(kind === 'not-mounted' ? 'open' : (topic ?? ''))
  return help ? { help, topic } : {}
}

/** @param findings those from before the run */
export function withErrorHelp(subject: Subject, error: RunError, cellId: string): Finding[] {
  const { findings } = subject
  const places = error.frames.filter((frame) => frame.cellId === cellId).toReversed()
  const [at] = places
  const advice = helpFor(error, subject, places)
  if (!at || !advice.help || findings.some(({ help, line }) => help && line === at.line)) return findings
  return [...findings, { ...finding('probe', 'error', error.type, describeError(error), at), ...advice }]
}
