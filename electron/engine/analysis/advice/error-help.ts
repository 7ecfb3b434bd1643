// Help for an exception that has really been raised, where the source alone did not foretell it.
import { type Finding, finding } from '@shared/findings'
import { offsetAt, type Range } from '@shared/positions'
import { describeError, type RunError } from '@shared/results'
import { SAMPLES } from '../probes/samples'
import { fixOf, RULES } from '.'
import type { Subject } from './rule'
import { substituteFor } from './substitutes'

/** Errors so common that a rule has a part in one only if it finds something to rewrite at its place. */
const NEEDS_ITS_PLACE = ['eager-iteration', 'fractional-timedelta', 'method-as-value']

/** What a framework's host leaves out on purpose. */
const WITHHELD: [RegExp, string][] = [
  [
    /^'(datetime\.now|date\.today|time\.\w+)' is not supported in this environment$/,
    'This host gives the sandbox no clock. Pass the time in through a tool, or set `datetime` in its `os_policy`: here, the Clock in the Environment tab.',
  ],
  [
    /^'os\.urandom' is not supported in this environment$/,
    'This host gives the sandbox no randomness. Call `random.seed(…)` first, or set `random_start` in its `os_policy`.',
  ],
]

/** @param places where it was raised in the subject, innermost first */
export function helpFor(
  error: RunError,
  subject: Subject,
  places: Range[],
): Pick<Finding, 'help' | 'topic'> & Partial<Pick<Finding, 'fix'>> {
  const { outline } = subject
  const nodes = places.map((at) =>
    outline.nodeAt(offsetAt(outline.source, at), offsetAt(outline.source, { line: at.endLine, column: at.endColumn })),
  )
  for (const { id, topic = id, help, afterFailure: [pattern, rewriteAt] = [] } of RULES) {
    if (!pattern?.test(describeError(error))) continue
    const fix =
      nodes
        .map((node) => rewriteAt?.(node, subject))
        .map((rewrite) => rewrite && fixOf(subject, [rewrite]))
        .find(Boolean) ?? null
    if (fix || !NEEDS_ITS_PLACE.includes(id)) return { help, topic, fix }
  }
  return generalHelp(error)
}

function generalHelp({ message, type }: RunError): Pick<Finding, 'help' | 'topic'> {
  if (type === 'PermissionError' && message.startsWith('[Errno 30]'))
    return {
      help: 'The host mounts this folder read-only. Write to one that is mounted `rw` or `overlay`.',
      topic: 'open',
    }
  const withheld = WITHHELD.find(([pattern]) => pattern.test(message))
  if (withheld) return { help: withheld[1] }

  const [, holder = '', attribute] = /'([\w.]+)'(?: object)? has no attribute '(\w+)'/.exec(message) ?? []
  const topic = attribute
    ? `${SAMPLES[holder]?.name ?? holder}.${attribute}`
    : /^(?:No module named|name) '([\w.]+)'|^'(os\.\w+)' is not supported/.exec(message)?.slice(1).join('')
  const help = substituteFor(
    type === 'PermissionError' && message.startsWith('Permission denied: ') ? 'open' : (topic ?? ''),
  )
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
