// Reads the spans that pydantic-ai makes of an agent's runs.
import { groupBy } from '../../../group-by'
import { field, isDict, textAt, unpacked } from '../../../host/schemas/exact-json'
import { returned } from '../../../monty/requests'
import { itemsOf, type Value } from '../../../monty/values'
import { Conversation, type NestedCall, nestedCallsIn, textOf } from './conversation'
import { outcomeOf, type Span } from './spans'

const NESTED_ID = /^(.*)__(\d+)$/s

const callIdOf = ({ attributes }: Span) => textAt(attributes, 'gen_ai.tool.call.id')
const toolNameOf = ({ attributes }: Span) => textAt(attributes, 'gen_ai.tool.name')
/** Earlier versions of its instrumentation use the second names. */
const argumentsOf = ({ attributes }: Span) =>
  field(attributes, 'gen_ai.tool.call.arguments') ?? field(attributes, 'tool_arguments')
const resultOf = ({ attributes }: Span) =>
  field(attributes, 'gen_ai.tool.call.result') ?? field(attributes, 'tool_response')

export function readAgentSpans(spans: Span[]): Conversation[] {
  const runs = new Map<Span, Span | string>()
  for (const span of spans) {
    const isRun = /^(invoke_agent|agent run)/.test(span.name)
    runs.set(span, isRun ? span : ((span.parent && runs.get(span.parent)) ?? span.traceId))
  }
  const earlierIds = new Set<string>()
  return [...groupBy(spans, (span) => runs.get(span)).values()].map((run) => conversationOf(run, earlierIds))
}

/** @param earlierIds of the calls of earlier runs, which come again in a later one's history */
function conversationOf(spans: Span[], earlierIds: Set<string>): Conversation {
  const conversation = new Conversation()
  const last = (key: string) => spans.findLast(({ attributes }) => field(attributes, key))?.attributes
  const listed = (key: string) => itemsOf(unpacked(field(last(key), key)))
  const all = listed('pydantic_ai.all_messages')
  const messages = all.length > 0 ? all : [...listed('gen_ai.input.messages'), ...listed('gen_ai.output.messages')]
  conversation.instructions.add(textOf({ kind: 'list', items: listed('gen_ai.system_instructions') }))
  for (const tool of listed('gen_ai.tool.definitions')) conversation.instructions.add(textAt(tool, 'description'))

  const toolSpans = spans.filter(callIdOf)
  const ownIds = new Set(toolSpans.map(callIdOf))
  const isEarlier = (part: Value) => earlierIds.has(textAt(part, 'id')) && !ownIds.has(textAt(part, 'id'))
  const lastEarlier = messages.findLastIndex((message) => itemsOf(field(message, 'parts')).some(isEarlier))
  const first =
    lastEarlier < 0 ? 0 : messages.findIndex((message, at) => at > lastEarlier && textAt(message, 'role') === 'user')
  for (const message of first < 0 ? [] : messages.slice(first))
    for (const part of itemsOf(field(message, 'parts'))) takePart(conversation, textAt(message, 'role'), part)

  // They are matched by id: the nested calls of a snippet that was run ahead have another parent.
  const nested = groupBy(toolSpans, (span) => NESTED_ID.exec(callIdOf(span))?.[1])
  for (const span of nested.get(undefined) ?? []) {
    const id = callIdOf(span)
    earlierIds.add(id)
    const call = conversation.callWith(id) ?? conversation.call(id, toolNameOf(span), argumentsOf(span))
    const result = span.hasFailed ? resultOf(span) : unpacked(resultOf(span))
    conversation.answer(id, isDict(field(result, 'metadata')) ? field(result, 'return_value') : result, span.hasFailed)
    const numberOf = (each: Span) => Number(NESTED_ID.exec(callIdOf(each))?.[2])
    const own = (nested.get(id) ?? []).sort((a, b) => numberOf(a) - numberOf(b))
    const listedCalls = nestedCallsIn(field(result, 'metadata'))
    // The list beside a result has exact types, and no errors.
    const isWhole = listedCalls && listedCalls.length >= own.length && listedCalls.every(({ outcome }) => outcome)
    call.nested = isWhole || own.length === 0 ? (listedCalls ?? []) : own.map(nestedCallOf)
  }
  return conversation
}

function takePart(conversation: Conversation, role: string, part: Value): void {
  const [type, id, content] = [textAt(part, 'type'), textAt(part, 'id'), field(part, 'content')]
  if (type === 'tool_call') conversation.call(id, textAt(part, 'name'), field(part, 'arguments'))
  else if (type === 'tool_call_response') conversation.answer(id, field(part, 'result'))
  else if (type === 'text' && role === 'system') conversation.instructions.add(textOf(content))
  else if (type === 'text') conversation.say(role === 'user' ? 'prompt' : 'words', content)
}

function nestedCallOf(span: Span): NestedCall {
  const { exception, hasFailed } = span
  const result = resultOf(span)
  const call = { name: toolNameOf(span), arguments: argumentsOf(span) }
  if (hasFailed) return { ...call, outcome: exception && outcomeOf(exception) }
  if (result === undefined) return call
  return { ...call, outcome: returned(unpacked(result) ?? null), ...(typeof result === 'string' && { asText: result }) }
}
