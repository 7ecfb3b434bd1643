// Names the cause of one failure, from its recorded error, its calls and its code.
import { type Limits, limitsOf } from '@shared/settings'
import { formatBytes } from '@shared/text'
import { PROFILE_RULES } from '../../profiles'
import { type Diagnosis, diagnosis, type FailedSnippet, offsetOfWord } from './diagnosis'
import { withoutParticulars } from './error-texts'
import { gapIn } from './gaps'
import { misusedResult } from './misused-results'
import { unknownTool, wrongCall } from './wrong-calls'

const LIMITS: [RegExp, keyof Limits, title: string, promptLine: string][] = [
  [
    /^TimeoutError: .*time limit exceeded/,
    'max_feed_duration_secs',
    'It runs out of time',
    'A snippet has little time. Avoid long loops.',
  ],
  [/^TimeoutError: sleep limit exceeded/, 'max_total_sleep_secs', 'It sleeps for too long', 'Do not sleep or poll.'],
  [/^MemoryError/, 'max_memory', 'It runs out of memory', 'A snippet has little memory. Do not build large lists.'],
  [/^RecursionError/, 'max_recursion_depth', 'It recurses too deeply', 'Use a loop in place of deep recursion.'],
  [
    /suspension limit \d+ exceeded/,
    'max_suspensions',
    'The session makes too many host calls',
    'Fetch many rows in one call, not one in each.',
  ],
  [
    /call limit exceeded|allows \d+ nested tool calls/,
    'max_tool_calls',
    'It makes too many tool calls',
    'Fetch many rows in one call, or split the work over several snippets.',
  ],
]
const UNKNOWN_NAME =
  /^NameError: name '(\w+)'|Name `(\w+)` used when not defined|Unknown (?:function|tool): '?([\w.-]+)/

export function diagnose(failed: FailedSnippet): Diagnosis {
  return (
    wrongCall(failed) ??
    brokenLimit(failed) ??
    misusedResult(failed) ??
    gapIn(failed) ??
    unknownName(failed) ??
    ownFault(failed)
  )
}

function brokenLimit({ error, settings, calls }: FailedSnippet): Diagnosis | null {
  const [, key, title = '', promptLine] = LIMITS.find(([pattern]) => pattern.test(error)) ?? []
  if (!key) return null
  const limit = limitsOf(settings)[key]
  const now = limit === undefined ? '' : `, which is ${key === 'max_memory' ? formatBytes(limit) : limit}`
  const tool = /calls|suspensions/.test(key) ? (calls.at(-1)?.name ?? null) : null
  const advice = [`Raise \`${key}\`${now}.`, ...(tool ? [`Or let \`${tool}\` take many at once.`] : [])]
  return diagnosis('limit', title, { tool, advice, promptLine })
}

function unknownName(failed: FailedSnippet): Diagnosis | null {
  const { error, source, settings, toolNames } = failed
  const [, ...names] = UNKNOWN_NAME.exec(error) ?? []
  const name = names.find(Boolean)
  if (!name) return null
  const offset = offsetOfWord(source, name)
  if (toolNames.includes(name))
    return diagnosis('argument', 'A tool is called as a function, and not through `call_tool`', {
      offset,
      promptLine: "Call a tool as `await call_tool('name', {…})`.",
    })
  if (
    error.includes('Unknown tool') ||
    source.includes(`await ${name}(`) ||
    (source.includes(`${name}(`) && failed.tracer.isNew(name))
  )
    return unknownTool(name, failed)
  if (
    source.includes(`${name}.`) &&
    /^(asyncio|json|re|math|datetime|collections|itertools|statistics|os|sys|time)$/.test(name)
  )
    return diagnosis('other', 'A module is used without its import', {
      offset,
      promptLine: 'Import every module that you use.',
    })
  const { keepsState } = PROFILE_RULES[settings.profile]
  return diagnosis('other', 'A variable is used that has not been set', {
    offset,
    promptLine: keepsState
      ? 'After an error, the variables that the rest of the snippet would have set do not exist.'
      : 'Each snippet starts afresh, with no variables from earlier ones.',
  })
}

function ownFault({ error }: FailedSnippet): Diagnosis {
  return diagnosis(
    'other',
    /^SyntaxError|\[invalid-syntax\]/.test(error)
      ? 'The code is not valid Python'
      : withoutParticulars(error).replace(/^refused: \[.*?\]/, 'The checker refuses it:'),
  )
}
