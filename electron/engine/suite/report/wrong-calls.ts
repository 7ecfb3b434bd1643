// Failures at a call to a tool: the host turned it down, the checker refused it, or the tool itself raised.

import { saysLittle } from '../../authoring/drift/differences'
import { literalsOf } from '../../authoring/shapes'
import type { CallLine } from '../../files/call-lines'
import { repr } from '../../monty/repr'
import { stringOf } from '../../python/literals'
import { argumentsOf } from '../../python/outline'
import { readValue } from '../../python/read-value'
import type { Node } from '../../python/syntax'
import { type Diagnosis, diagnosis, type FailedSnippet, namesInWords, offsetOfWord } from './diagnosis'
import { withoutParticulars } from './error-texts'

interface WrongArgument {
  tool: string
  field: string | null
  fault: 'unknown' | 'missing' | 'positional' | 'value'
  /** What the host said of the value. */
  reason?: string
}

/** Python's, the frameworks' and the checker's words for each. */
const WORDINGS: [WrongArgument['fault'], RegExp][] = [
  ['unknown', /(?<tool>[\w.]+)\(\) got an unexpected keyword argument '(?<field>\w+)'/],
  ['unknown', /Argument `(?<field>\w+)` does not match any known parameter of function `(?<tool>\w+)`/],
  ['missing', /(?<tool>[\w.]+)\(\) missing \d+ required [\w-]+ arguments?: '(?<field>\w+)'/],
  ['missing', /required parameters? `(?<field>\w+)`.* of function `(?<tool>\w+)`/],
  ['positional', /(?<tool>[\w.]+)\(\) (does not accept|takes .*) positional argument/],
  ['positional', /Too many positional arguments to function `(?<tool>\w+)`/],
  ['value', /Argument to function `(?<tool>\w+)` is incorrect: (?<reason>Expected `.*?`), found/],
]
const VALIDATION_ERRORS = /validation errors? for (?:call\[)?([\w.-]+)/
const VALIDATION_ERROR = /^(\S.*)\n {2}(.*?) \[type=/gm
const FASTMCP_ERRORS = /\) failed: (.*)\nValid parameters for /

export function wrongCall(failed: FailedSnippet): Diagnosis | null {
  const raised = failed.calls.findLast((call) => isRaisedAs(call, failed.error))
  const wrong = fromValidation(failed.error, raised) ?? fromFastMcp(failed.error, raised) ?? fromWording(failed)
  const found = wrong ? describe(wrong, failed) : raised && ownError(raised, failed)
  return found ? { ...found, offset: offsetOfCall(found, failed) } : null
}

export function unknownTool(name: string, { source, toolNames }: FailedSnippet): Diagnosis {
  return diagnosis('argument', `There is no tool \`${name}\``, {
    tool: name,
    advice: [
      `Offer \`${name}\`, since the model expects it. If you have that tool, the host keeps it from code, as it does one that needs approval.`,
    ],
    promptLine: `Code cannot call \`${name}\`.${toolNames.length > 0 ? ` It can call ${namesInWords(toolNames)}.` : ''}`,
    offset: offsetOfWord(source, name),
  })
}

function isRaisedAs({ answer }: CallLine, error: string): boolean {
  const [, type = '', given] = (answer?.isRaised && /^([\w.]+)\((.*)\)$/s.exec(answer.text)) || []
  const message = given ? readValue(given) : ''
  if (!type || typeof message !== 'string') return false
  return message
    ? error.includes(message.split('\n')[0] ?? '') || error.includes(repr(message, Infinity))
    : error === type
}

function fromValidation(error: string, raised?: CallLine): WrongArgument | null {
  const [, model] = VALIDATION_ERRORS.exec(error) ?? []
  // A tool may validate data of its own, and fail in the same words.
  if (
    !model ||
    (raised && !error.includes('call[') && model.replaceAll('-', '_') !== raised.name && !/arguments$/i.test(model))
  )
    return null
  return firstOf(raised?.name ?? model, error.matchAll(VALIDATION_ERROR))
}

function fromFastMcp(error: string, raised?: CallLine): WrongArgument | null {
  const [, list] = FASTMCP_ERRORS.exec(error) ?? []
  return list && raised ? firstOf(raised.name, list.matchAll(/(?:^|; )([^:;]*): ([^;]*)/g)) : null
}

/** @param errors of pydantic, each with its path and its message */
function firstOf(tool: string, errors: Iterable<string[]>): WrongArgument | null {
  const all = [...errors].map(([, path = '', reason = '']): WrongArgument => {
    const fault = /^(Extra inputs|Unexpected keyword)/.test(reason)
      ? 'unknown'
      : /^(Field required|Missing required)/.test(reason)
        ? 'missing'
        : 'value'
    // A path also has the indexes of lists, and the members of unions.
    const field = path
      .split('.')
      .filter((part) => !/^(\d+|int|str|float|bool|none|decimal)$|\[/.test(part))
      .join('.')
    return { tool, field, fault, reason }
  })
  // Under a wrong name, an argument is both unknown and missing.
  return all.find(({ fault }) => fault === 'unknown') ?? all[0] ?? null
}

function fromWording(failed: FailedSnippet): WrongArgument | null {
  for (const [fault, wording] of WORDINGS) {
    const { tool: named, field, reason } = wording.exec(failed.error)?.groups ?? {}
    const tool = failed.toolNames.find((each) => each === named || each.endsWith(`.${named}`))
    if (tool) return { tool, fault, reason, field: field ?? (fault === 'value' ? parameterMeant(tool, failed) : null) }
  }
  return null
}

/** The checker names only the types. It is the parameter that has the expected one, and that a call gives. */
function parameterMeant(tool: string, { error, source, signatureOf }: FailedSnippet): string | null {
  const bare = (type = '') => type.replace(/["'\s]/g, '')
  const [, expected, found = ''] = /Expected `(.*?)`, found `(?:Literal\[(.*)\]|.*)`/.exec(error) ?? []
  const parameters = signatureOf(tool)?.parameters ?? []
  const typed = parameters.filter(({ type }) => bare(type.text) === bare(expected))
  const given = (typed.length > 0 ? typed : parameters).filter(({ name }) => bare(source).includes(`${name}=`))
  return (
    (given.find(({ name }) => bare(source).includes(`${name}=${bare(found)}`)) ?? given[0] ?? typed[0])?.name ?? null
  )
}

function describe({ tool, field, fault, reason }: WrongArgument, failed: FailedSnippet): Diagnosis {
  const { signatureOf } = failed
  const signature = signatureOf(tool)
  const parameters = signature && !saysLittle(signature) ? signature.parameters : []
  const takes = parameters.length > 0 ? ` It takes ${namesInWords(parameters.map(({ name }) => name))}.` : ''
  const say = (title: string, advice: string | null, promptLine: string) =>
    diagnosis('argument', `\`${tool}\` ${title}`, { tool, field, advice: advice ? [advice] : [], promptLine })
  // The checker says first that the keyword is missing.
  const takesOnlyKeywords = parameters.length > 0 && parameters.every(({ kind }) => kind === 'keyword')
  const isByPosition = (call: Node) => call.get('function')?.text === tool && argumentsOf(call).positional.length > 0
  if (
    fault === 'positional' ||
    (fault === 'missing' && takesOnlyKeywords && failed.tracer.root.find('call').some(isByPosition))
  )
    return diagnosis('argument', 'A tool is given arguments by position', {
      tool,
      promptLine: 'Pass every argument to a tool by keyword.',
    })
  if (fault === 'unknown')
    return say(
      `is given \`${field}\`, which it does not take`,
      `Add \`${field}\`, or give that name to the parameter that is meant.`,
      `\`${tool}\` has no \`${field}\`.${takes}`,
    )
  if (fault === 'missing')
    return say(`is called without \`${field}\``, `Give \`${field}\` a default.`, `\`${tool}\` needs \`${field}\`.`)
  const type = parameters.find(({ name }) => name === field)?.type
  const choices = type ? literalsOf(type).map((each) => repr(each, 40)) : []
  const rule =
    choices.length > 0
      ? `must be one of ${choices.join(', ')}`
      : (reason ?? '')
          .replace(/^Input should/, 'must')
          .replace(/^Expected/, 'must be')
          .replace(/, unable to.*/, '')
          .replace(/a valid (date|time).*/, 'in ISO 8601 form, as in `2025-03-01` or `2025-03-01T09:00:00`')
  const name = field ? `\`${field}\`` : 'argument'
  return say(
    `is given a wrong ${name}`,
    `Let ${field ? name : 'it'} take what the model sends, or say in its description what it must be.`,
    `The ${name} of \`${tool}\`${rule.startsWith('must') ? '' : ':'} ${rule}.`,
  )
}

function ownError({ name, arguments: given }: CallLine, { error }: FailedSnippet): Diagnosis {
  const texts = [...given.matchAll(/'([^']+)'/g)].map(([, text = '']) => text)
  const message = withoutParticulars(error.replace(/call_tool\(.*?\) failed: |Error calling tool '.*?': /g, ''), texts)
  return diagnosis('tool', `\`${name}\` raises ${message}`, {
    tool: name,
    advice: [`If that is to be expected, return None or an empty result instead, and declare it.`],
    promptLine: `\`${name}\` may raise \`${/^\w+/.exec(error)}\`. Catch it, and go on with the rest.`,
  })
}

/** Of the call that gives the field, where there are several. */
function offsetOfCall({ tool, field }: Diagnosis, { tracer }: FailedSnippet): number | null {
  const calls = tracer.root.find('call').filter((call) => {
    const name = call.get('function')?.text ?? ''
    return (
      `.${name}`.endsWith(`.${tool?.split('.').at(-1)}`) ||
      (name === 'call_tool' && stringOf(call.get('arguments')?.children[0])?.replaceAll('-', '_') === tool)
    )
  })
  return (calls.find(({ text }) => field && text.includes(field)) ?? calls[0])?.start ?? null
}
