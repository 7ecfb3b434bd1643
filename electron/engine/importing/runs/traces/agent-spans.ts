// Reads the spans that pydantic-ai makes of an agent's runs.
import { groupBy } from '../../../group-by'
import { field, textAt, unpacked } from '../../../host/schemas/exact-json'
import { returned } from '../../../monty/requests'
import { itemsOf, type Value } from '../../../monty/values'
import { Conversation, type NestedCall, nestedCallsIn, type ToolCall, textOf } from './conversation'
import { isCut, lengthLimitOf, returnValueIn } from './cut-attributes'
import { lineageOf, outcomeOf, type Span } from './spans'

const NESTED_ID = /^(.*)__(\d+)$/s

const callIdOf = ({ attributes }: Span) => textAt(attributes, 'gen_ai.tool.call.id')
const toolNameOf = ({ attributes }: Span) => textAt(attributes, 'gen_ai.tool.name')
/** Earlier versions of its instrumentation use the second names. */
const argumentsOf = ({ attributes }: Span) =>
  field(attributes, 'gen_ai.tool.call.arguments') ?? field(attributes, 'tool_arguments')
const resultOf = ({ attributes }: Span) =>
  field(attributes, 'gen_ai.tool.call.result') ?? field(attributes, 'tool_response')

export function readAgentSpans(spans: Span[]): Conversation[] {
  const runOf = (span: Span) =>
    lineageOf(span).find(({ name }) => /^(invoke_agent|agent run)/.test(name)) ?? span.traceId
  const [earlierIds, limit] = [new Set<string>(), lengthLimitOf(spans)]
  return [...groupBy(spans, runOf).values()].map((run) => conversationOf(run, earlierIds, limit))
}

/** @param earlierIds of the calls of earlier runs, which come again in a later one's history */
function conversationOf(spans: Span[], earlierIds: Set<string>, limit: number | null): Conversation {
  const conversation = new Conversation(
    spans.map(({ attributes }) => textAt(attributes, 'gen_ai.conversation.id')).find(Boolean),
  )
  conversation.lengthLimit = limit
  const isWhole = (span: Span, key: string) => field(span.attributes, key) && !isCut(field(span.attributes, key), limit)
  const listed = (span: Span | undefined, key: string) => itemsOf(unpacked(field(span?.attributes, key)))
  const last = (key: string) =>
    listed(
      spans.findLast((span) => isWhole(span, key)),
      key,
    )
  const request = spans.findLast((span) => isWhole(span, 'gen_ai.input.messages'))
  const all = last('pydantic_ai.all_messages')
  const messages =
    all.length > 0 ? all : [...listed(request, 'gen_ai.input.messages'), ...listed(request, 'gen_ai.output.messages')]
  // The tools that are on offer may change from one request to the next.
  for (const span of spans) {
    conversation.instructions.add(textOf({ kind: 'list', items: listed(span, 'gen_ai.system_instructions') }))
    for (const tool of listed(span, 'gen_ai.tool.definitions'))
      conversation.instructions.add(textAt(tool, 'description'))
  }

  const toolSpans = spans.filter(callIdOf)
  const direct = toolSpans.filter((span) => !NESTED_ID.test(callIdOf(span)))
  for (const message of ownMessages(messages, direct, earlierIds))
    for (const part of itemsOf(field(message, 'parts'))) takePart(conversation, textAt(message, 'role'), part)

  const nested = groupBy(toolSpans, (span) => ownerOf(span, toolSpans))
  const unmatched = groupBy(
    conversation.turns.filter((turn) => turn.kind === 'call'),
    ({ id }) => id,
  )
  for (const span of direct) {
    const id = callIdOf(span)
    earlierIds.add(id)
    const call = unmatched.get(id)?.shift() ?? conversation.call(id, toolNameOf(span), argumentsOf(span))
    takeResult(call, span, nested.get(span) ?? [], limit)
  }
  return conversation
}

/** Without the history of earlier runs. Ids may repeat, so only as many calls of an id are this run's as it has spans. */
function ownMessages(messages: Value[], direct: Span[], earlierIds: Set<string>): Value[] {
  const left = groupBy(direct, callIdOf)
  const isEarlier = (part: Value) =>
    textAt(part, 'type') === 'tool_call' && !left.get(textAt(part, 'id'))?.pop() && earlierIds.has(textAt(part, 'id'))
  const lastEarlier = messages.findLastIndex((message) => itemsOf(field(message, 'parts')).some(isEarlier))
  const isPrompt = (message: Value) =>
    textAt(message, 'role') === 'user' &&
    itemsOf(field(message, 'parts')).some((part) => textAt(part, 'type') === 'text')
  const first = lastEarlier < 0 ? 0 : messages.findIndex((message, at) => at > lastEarlier && isPrompt(message))
  return first < 0 ? [] : messages.slice(first)
}

/** The span of the snippet that made a nested call. One that was run ahead has another parent, and starts before it. */
function ownerOf(span: Span, toolSpans: Span[]): Span | undefined {
  const id = NESTED_ID.exec(callIdOf(span))?.[1]
  const isOwner = (other: Span) => callIdOf(other) === id
  if (id === undefined) return undefined
  return (
    lineageOf(span).find(isOwner) ??
    toolSpans.slice(toolSpans.indexOf(span)).find(isOwner) ??
    toolSpans.findLast(isOwner)
  )
}

function takeResult(call: ToolCall, span: Span, children: Span[], limit: number | null): void {
  const given = resultOf(span)
  const result = span.hasFailed ? given : unpacked(given)
  const content = isCut(given, limit) ? returnValueIn(given) : returnValueOf(result)
  if (content !== undefined) call.reply = { content, failed: isToolReturn(result) ? false : span.hasFailed }
  const numberOf = (each: Span) => Number(NESTED_ID.exec(callIdOf(each))?.[2])
  const own = children.toSorted((a, b) => numberOf(a) - numberOf(b))
  const listed = nestedCallsIn(field(result, 'metadata'))
  // The list beside a result has exact types, and no errors.
  const isComplete = listed && listed.length >= own.length && listed.every(({ outcome }) => outcome)
  call.nested = isComplete || own.length === 0 ? (listed ?? []) : own.map((each) => nestedCallOf(each, limit))
  call.isCut =
    isCut(call.arguments, limit) ||
    (content === undefined && !call.reply && given !== undefined) ||
    (!isComplete && own.some((each) => isCut(resultOf(each), limit) || isCut(argumentsOf(each), limit)))
}

function isToolReturn(result: Value | undefined): boolean {
  return textAt(result, 'kind') === 'tool-return' && field(result, 'return_value') !== undefined
}

function returnValueOf(result: Value | undefined): Value | undefined {
  return isToolReturn(result) ? field(result, 'return_value') : result
}

function takePart(conversation: Conversation, role: string, part: Value): void {
  const [type, id, content] = [textAt(part, 'type'), textAt(part, 'id'), field(part, 'content')]
  if (type === 'tool_call') conversation.call(id, textAt(part, 'name'), field(part, 'arguments'))
  else if (type === 'tool_call_response') conversation.answer(id, field(part, 'result'))
  else if (type === 'text' && role === 'system') conversation.instructions.add(textOf(content))
  else if (type === 'text') conversation.say(role === 'user' ? 'prompt' : 'words', content)
}

function nestedCallOf(span: Span, limit: number | null): NestedCall {
  const { exception, hasFailed } = span
  const result = resultOf(span)
  const call = { name: toolNameOf(span), arguments: argumentsOf(span) }
  const exceptionName = exception?.type === 'ToolFailed' ? exception.type : undefined
  if (hasFailed) return { ...call, outcome: exception && outcomeOf(exception), exceptionName }
  const value = isCut(result, limit) ? returnValueIn(result) : returnValueOf(unpacked(result))
  if (value === undefined) return call
  const mayBeText = typeof result === 'string' && !isCut(result, limit) && !isToolReturn(unpacked(result))
  return { ...call, outcome: returned(value), ...(mayBeText && { asText: result }) }
}
