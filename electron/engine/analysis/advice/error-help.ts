// Help for an exception that has really been raised, where the source alone did not foretell it.
import { type Finding, finding } from '@shared/findings'
import { describeError, type RunError } from '@shared/results'
import { SAMPLES } from '../probes/samples'
import { RULES } from '.'
import { substituteFor } from './substitutes'

const BY_RULE: [RegExp, string][] = [
  [/cannot suspend in this synchronous context/, 'host-call-in-key'],
  [/'(list|generator)' object is not an iterator/, 'next-on-generator-expression'],
  [/'(coroutine|external_future|Future)\w*' object/, 'missing-await'],
  [/does not support subclassing '\w*(Error|Exception)'/, 'custom-exception'],
]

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

const NOT_A_VALUE =
  /^'(?:str|bytes|list|tuple|dict|set|frozenset|\w*\.?deque)' object has no attribute '(append|extend|insert|pop|remove|sort|reverse|count|index|copy|clear|add|discard|get|keys|values|items|update|setdefault|lower|upper|strip|split|join|format|replace|startswith|endswith)'/

export function helpFor({ message, type, frames }: RunError): Pick<Finding, 'help' | 'topic'> {
  const line = frames.at(-1)?.text ?? ''
  const method = NOT_A_VALUE.exec(message)?.[1]
  if (method && line && !line.includes(`.${method}(`))
    return {
      help: `In Monty a builtin type's method can be called, but is not itself a value. Call \`.${method}(…)\` where it is needed, or wrap it in a \`lambda\`.`,
      topic: 'method-as-value',
    }
  if (message.includes('callable replacement'))
    return {
      help: 'Loop over `re.finditer`, and join the text between the matches with what you make of each.',
      topic: 're-sub-callable',
    }
  if (/^(Index|Key|ZeroDivision|Value)Error$/.test(type) && /\b(any|all|next)\(.*\bfor\b/.test(line))
    return {
      help: 'Monty computes every item of a generator expression first, so `any`, `all` and `next` do not stop early. Use a loop with `break`.',
      topic: 'next-on-generator-expression',
    }
  if (type === 'PermissionError' && message.startsWith('[Errno 30]'))
    return {
      help: 'The host mounts this folder read-only. Write to one that is mounted `rw` or `overlay`.',
      topic: 'open',
    }
  const withheld = WITHHELD.find(([pattern]) => pattern.test(message))
  if (withheld) return { help: withheld[1] }
  const rule = RULES.find(({ id }) => BY_RULE.some(([pattern, wanted]) => wanted === id && pattern.test(message)))
  if (rule) return { help: rule.help, topic: rule.id }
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
export function withErrorHelp(findings: Finding[], error: RunError, entryId: string): Finding[] {
  const at = error.frames.findLast((frame) => frame.entryId === entryId)
  const advice = helpFor(error)
  if (!at || !advice.help || findings.some(({ help, line }) => help && line === at.line)) return findings
  return [...findings, { ...finding('probe', 'error', error.type, describeError(error), at), ...advice }]
}
