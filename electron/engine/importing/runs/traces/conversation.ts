// What every kind of trace and message list is read into: one run of an agent.

import { field, textAt } from '../../../host/schemas/exact-json'
import type { Outcome } from '../../../monty/requests'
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
}

export interface NestedCall {
  name: string
  arguments: Value | undefined
  outcome?: Outcome
  /** The trace holds text and JSON alike, so a result that reads as JSON may have been this text. */
  asText?: string
}

export class Conversation {
  readonly turns: Turn[] = []
  /** The texts that may hold the tools' declarations. */
  readonly instructions = new Set<string>()
  private readonly calls = new Map<string, ToolCall>()

  say(kind: 'prompt' | 'words', content: Value | undefined): void {
    const text = textOf(content).trim()
    if (text) this.turns.push({ kind, text })
  }

  call(id: string, name: string, given: Value | undefined): ToolCall {
    const call: ToolCall = { kind: 'call', id, name, arguments: given }
    this.turns.push(call)
    this.calls.set(id, call)
    return call
  }

  /** The latest with this id. */
  callWith(id: string): ToolCall | undefined {
    return this.calls.get(id)
  }

  answer(id: string, content: Value | undefined, failed?: boolean): void {
    const call = this.callWith(id)
    if (call && content !== undefined) call.reply = { content, failed }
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
    const value = field(returns.get(id), 'content')
    const isAnswer = value !== undefined && ['', 'success'].includes(textAt(returns.get(id), 'outcome'))
    return {
      name: textAt(call, 'tool_name'),
      arguments: field(call, 'args'),
      ...(isAnswer && { outcome: { kind: 'value', value } }),
    }
  })
}
