// An agent's conversations as an observed run: its code becomes snippets, and what was said becomes notes.
import { DEFAULT_SETTINGS, isFramework, PROFILE_DEFAULTS, type ProfileName } from '@shared/settings'
import { stubSource } from '@shared/stubs'
import { clip, formatCount } from '@shared/text'
import { fenced } from '../../../files/markdown'
import { Catalog, isKind } from '../../../host/declarations/catalog'
import { field, unpacked } from '../../../host/schemas/exact-json'
import { snakeName } from '../../../host/schemas/python-text'
import { repr } from '../../../monty/repr'
import { returned } from '../../../monty/requests'
import { pairsOf } from '../../../monty/values'
import {
  nameSnippets,
  type ObservedCall,
  type ObservedCell,
  type ObservedRun,
  type ObservedSnippet,
  snippetsOf,
} from '../observed'
import type { Conversation, NestedCall, ToolCall } from './conversation'
import { stubsIn } from './declared-tools'
import { resultOfReply } from './replies'

const PROFILES_BY_TOOL = new Map<string, ProfileName>([
  ['run_code', 'pydantic-ai'],
  ['execute', 'fastmcp'],
  ['execute_code', 'code-mode'],
  ['python_repl', 'python_repl'],
])
const MAX_QUOTED_CHARS = 2_000

function codeOf({ arguments: given }: ToolCall): string | null {
  const code = field(unpacked(given), 'code')
  return typeof code === 'string' ? code : null
}

export function runOfConversations(conversations: Conversation[]): ObservedRun {
  const calls = conversations.flatMap(({ turns }) => turns.filter((turn) => turn.kind === 'call'))
  const named = calls.filter((call) => codeOf(call) !== null).map(({ name }) => name)
  // Another tool may take a `code` too, such as a country's.
  const tool =
    named.find((name) => PROFILES_BY_TOOL.has(name)) ??
    named.find((name) => /code|python|exec|run|repl|eval/i.test(name))
  const profile = PROFILES_BY_TOOL.get(tool ?? '') ?? 'repl'
  const stubs = stubsIn(conversations.flatMap(({ instructions }) => [...instructions]))
  const declared = stubSource(stubs, null) !== '' || stubs.length > 1
  const catalog = Catalog.of(stubs)
  const [unanswered, cut] = [new Set<ObservedCell>(), new Set<ObservedCell>()]
  const limit = conversations.find(({ lengthLimit }) => lengthLimit)?.lengthLimit

  const cells: ObservedCell[] = []
  /** That of the conversation whose snippets came last. */
  let lastId: string | null = null
  for (const { id, turns } of conversations) {
    let isFirst = true
    for (const turn of turns) {
      if (turn.kind !== 'call') {
        cells.push({ kind: 'note', source: `**${turn.kind === 'prompt' ? 'Prompt' : 'Model'}**\n\n${turn.text}` })
        continue
      }
      const source = turn.name === tool ? codeOf(turn) : null
      if (source === null) {
        cells.push({
          kind: 'note',
          source:
            turn.name === tool && turn.isCut
              ? 'A snippet is missing here. The trace has only the start of its code.'
              : `The model called \`${turn.name}\` outside the sandbox.${quoted(turn.reply)}`,
        })
        continue
      }
      const isAsked = field(unpacked(turn.arguments), 'restart') === true
      if ((isFirst || isAsked) && lastId !== null && PROFILE_DEFAULTS[profile].keepsState)
        cells.push({ kind: 'restart', isAssumed: !isAsked && id === lastId })
      ;[isFirst, lastId] = [false, id]
      const observed: ObservedSnippet = {
        kind: 'snippet',
        source,
        skipCheck: false,
        inputs: new Map(),
        calls: turn.nested?.map((nested) => callOf(nested, catalog)) ?? null,
        ...resultOfReply(turn.reply, profile),
      }
      cells.push(observed)
      if (turn.isCut) cut.add(observed)
      if (!turn.reply) unanswered.add(observed)
      else if (!isFramework(profile))
        cells.push({ kind: 'note', source: `The host replied:${quoted(turn.reply).replace(' It got:', '')}` })
    }
  }

  const snippets = snippetsOf({ cells })
  const mayCall = ({ source, result }: ObservedSnippet) => /\w\(/.test(source) && !result?.error?.startsWith('refused')
  const uncalled = nameSnippets(snippets, (each) => !each.calls && mayCall(each))
  const lost = nameSnippets(snippets, (each) => cut.has(each))
  const gaps = [
    limit &&
      `Its attributes were cut at ${formatCount(limit)} characters (OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT), and what was cut is left out${lost ? `: an answer or the result of ${lost}` : ''}.`,
    !declared &&
      profile !== 'python_repl' &&
      'It does not declare the tools, so their stubs are inferred, and take any arguments.',
    uncalled &&
      `It does not show the tool calls of ${uncalled}. An equal call elsewhere answers them, or else a stub makes an answer up.`,
    unanswered.size > 0 &&
      `It has no reply to ${nameSnippets(snippets, (each) => unanswered.has(each))}, so that result is the replay's.`,
    !isFramework(profile) &&
      `The host of \`${tool}\` is no framework that the playground knows. The profile is ${profile}, and the results are the replay's.`,
    "It does not hold the host's limits, files or variables, so the profile's defaults apply.",
  ]
  const settings = { ...DEFAULT_SETTINGS, profile, ...(!declared && { typeCheck: 'off' as const }) }
  return {
    settings,
    seed: null,
    stubs,
    files: [],
    cells,
    gaps: gaps.filter((gap) => typeof gap === 'string'),
    expectedCalls: declared ? [] : callsNamedIn(snippets, profile),
  }
}

function quoted(reply: ToolCall['reply']): string {
  if (!reply) return ''
  const text =
    typeof reply.content === 'string' ? clip(reply.content, MAX_QUOTED_CHARS) : repr(reply.content, MAX_QUOTED_CHARS)
  return ` It got:\n\n${fenced(text, 'text')}`
}

function callOf(
  { name, arguments: given, outcome, exceptionName, asText }: NestedCall,
  catalog: Catalog,
): ObservedCall {
  const member = catalog.members(null, snakeName(name, 'tool')).at(-1)
  const declared = isKind(member, 'function') ? member.declaration : null
  const isText = asText !== undefined && declared?.returns === 'str'
  // A trace has a tool's own keys, where the snippet wrote `from_` for `from`.
  const parameterFor = (key: string) =>
    [key, key.replace(/\W/g, '_'), `${key}_`].find((each) =>
      declared?.parameters.some((parameter) => parameter.name === each),
    ) ?? key
  const kwargs = pairsOf(unpacked(given)).map(([key, value]): [string, typeof value] => [
    parameterFor(String(key)),
    value,
  ])
  const isQuoted = outcome?.kind === 'value' && typeof outcome.value === 'string'
  return {
    name,
    given: { args: [], kwargs },
    outcome: isText && !isQuoted ? returned(asText) : outcome,
    exceptionName,
    isAsync: true,
  }
}

/** What the code awaits and does not define, or names to `call_tool`, must be a tool. */
function callsNamedIn(snippets: ObservedSnippet[], profile: ProfileName): ObservedCall[] {
  const code = snippets.map(({ source }) => source).join('\n')
  const named = (pattern: RegExp) => new Set([...code.matchAll(pattern)].map(([, name = '']) => name))
  const defined = named(/(?:def|import) (\w+)/g)
  const tools = named(PROFILE_DEFAULTS[profile].keepsState ? /await (\w+)\(/g : /call_tool\(\s*['"]([^'"\n]+)['"]/g)
  return [...tools]
    .filter((name) => !defined.has(name))
    .map((name) => ({ name, given: { args: [], kwargs: [] }, isAsync: true }))
}
