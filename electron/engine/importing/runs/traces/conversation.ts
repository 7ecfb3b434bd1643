// What every kind of trace and message list is read into: one run of an agent.

import { field, textAt } from '../../../host/schemas/exact-json'
import { jsonText } from '../../../host/schemas/write-json'
import { type Outcome, raised, returned } from '../../../monty/requests'
import { itemsOf, pairsOf, type Value } from '../../../monty/values'

export type Turn = { kind: 'prompt' | 'words'; text: string } | ToolCall

export interface ToolCall {
  kind: 'call'
  id: string
  name: string
  arguments: Value | undefined
  /** What the model got. `failed` is absent where the format does not say. */
  reply?: { content: Value; failed?: boolean }
  /** The calls that its code made; absent if the trace does not show them. */
  nested?: NestedCall[]
  /** Its code, its reply or a nested call is lost to a length limit. */
  isCut?: boolean
}

export interface NestedCall {
  name: string
  arguments: Value | undefined
  outcome?: Outcome
  exceptionName?: string
  /** The trace holds text and JSON alike, so a result that reads as JSON may have been this text. */
  asText?: string
}

export class Conversation {
  readonly turns: Turn[] = []
  /** The texts that may hold the tools' declarations. */
  readonly instructions = new Set<string>()
  /** At which the trace's attributes were cut, if they were. */
  lengthLimit: number | null = null
  private readonly calls = new Map<string, ToolCall[]>()

  /** @param id the same for runs that go on from one another, if the trace says */
  constructor(readonly id = '') {}

  say(kind: 'prompt' | 'words', content: Value | undefined): void {
    const text = textOf(content).trim()
    if (text) this.turns.push({ kind, text })
  }

  call(id: string, name: string, given: Value | undefined): ToolCall {
    const call: ToolCall = { kind: 'call', id, name, arguments: given }
    this.turns.push(call)
    // An earlier call that never got a reply must not take this one's.
    const isSameTurn = this.turns.at(-2)?.kind === 'call' && this.calls.get(id)?.every(({ reply }) => !reply)
    this.calls.set(id, [...(isSameTurn ? (this.calls.get(id) ?? []) : []), call])
    return call
  }

  /** Some providers give every call one id. Their replies come in the same order. @returns the call that it answers */
  answer(id: string, content: Value | undefined, failed?: boolean): ToolCall | undefined {
    const same = this.calls.get(id) ?? []
    const call = same.find(({ reply }) => !reply) ?? same.at(-1)
    if (call && content !== undefined) call.reply = { content, failed }
    return call
  }
}

/** Content is a text, or a list of texts and of parts that hold one. */
export function textOf(content: Value | undefined): string {
  if (typeof content === 'string') return content
  const texts = itemsOf(content).map((part) =>
    typeof part === 'string' ? part : textAt(part, 'text') || textAt(part, 'content'),
  )
  return texts.filter(Boolean).join('\n')
}

/** The calls that pydantic-ai lists beside the result of a snippet that succeeded. */
export function nestedCallsIn(metadata: Value | undefined): NestedCall[] | undefined {
  if (field(metadata, 'tool_calls') === undefined) return undefined
  const returns = new Map(pairsOf(field(metadata, 'tool_returns')))
  return pairsOf(field(metadata, 'tool_calls')).map(([id, call]) => {
    const content = field(returns.get(id), 'content')
    // That is what the history says of an output function, which gives nothing.
    const value = content === 'Final output submitted.' ? null : content
    const outcome = textAt(returns.get(id), 'outcome')
    const isAnswer = value !== undefined && ['', 'success'].includes(outcome)
    const rejection =
      outcome === 'retried' && value !== undefined && (typeof value === 'string' ? value : jsonText(value))
    return {
      name: textAt(call, 'tool_name'),
      arguments: field(call, 'args'),
      ...(isAnswer && { outcome: returned(value) }),
      ...(rejection && { outcome: raised('Exception', rejection), exceptionName: 'OutputRejected' }),
    }
  })
}
