// Reads message lists: pydantic-ai's own history, and what the OpenAI and Anthropic APIs are sent.
import { groupBy } from '../../../group-by'
import { field, textAt } from '../../../host/schemas/exact-json'
import { itemsOf, type Value } from '../../../monty/values'
import { Conversation, nestedCallsIn, textOf } from './conversation'

/** null if it is no message list. */
export function readMessages(values: Value[]): { conversations: Conversation[]; readAs: string } | null {
  const [root] = values
  const listed = ['messages', 'input', 'output'].flatMap((key) => itemsOf(field(root, key)))
  const messages =
    listed.length > 0 ? listed : values.flatMap((each) => (itemsOf(each).length > 0 ? itemsOf(each) : [each]))
  if (messages.some((message) => /^(request|response)$/.test(textAt(message, 'kind')) && field(message, 'parts')))
    return { conversations: readHistory(messages), readAs: "pydantic-ai's message history" }
  if (!messages.some((message) => textAt(message, 'role') || textAt(message, 'type') === 'function_call')) return null
  const conversation = new Conversation()
  for (const key of ['system', 'instructions']) conversation.instructions.add(textOf(field(root, key)))
  for (const tool of itemsOf(field(root, 'tools')))
    conversation.instructions.add(textAt(field(tool, 'function') ?? tool, 'description'))
  for (const message of messages) takeApiMessage(conversation, message)
  const isAnthropic = messages.some((message) =>
    itemsOf(field(message, 'content')).some((part) => textAt(part, 'type') === 'tool_use'),
  )
  return { conversations: [conversation], readAs: `${isAnthropic ? 'an Anthropic' : 'an OpenAI'} message list` }
}

/** Each run of the agent has a sandbox of its own. */
function readHistory(messages: Value[]): Conversation[] {
  return [...groupBy(messages, (message) => textAt(message, 'run_id')).values()].map((run) => {
    const conversation = new Conversation(textAt(run[0], 'conversation_id'))
    for (const message of run) {
      conversation.instructions.add(textAt(message, 'instructions'))
      for (const part of itemsOf(field(message, 'parts'))) takeHistoryPart(conversation, part)
    }
    return conversation
  })
}

function takeHistoryPart(conversation: Conversation, part: Value): void {
  const [kind, id, content] = [textAt(part, 'part_kind'), textAt(part, 'tool_call_id'), field(part, 'content')]
  if (kind === 'system-prompt') conversation.instructions.add(textOf(content))
  else if (kind === 'user-prompt' || kind === 'text') conversation.say(kind === 'text' ? 'words' : 'prompt', content)
  else if (kind === 'tool-call') conversation.call(id, textAt(part, 'tool_name'), field(part, 'args'))
  else if (kind === 'tool-return' || kind === 'retry-prompt') {
    const call = conversation.answer(
      id,
      content,
      kind === 'retry-prompt' || !['', 'success'].includes(textAt(part, 'outcome')),
    )
    if (call) call.nested = nestedCallsIn(field(part, 'metadata'))
  }
  // A catalogue that grows is sent again in a part of its own.
  else if (textAt(part, 'id').includes('code_mode')) conversation.instructions.add(textOf(content))
}

function takeApiMessage(conversation: Conversation, message: Value): void {
  const [role, type, content] = [textAt(message, 'role'), textAt(message, 'type'), field(message, 'content')]
  const callId = textAt(message, 'call_id') || textAt(message, 'tool_call_id')
  if (type === 'function_call') conversation.call(callId, textAt(message, 'name'), field(message, 'arguments'))
  else if (type === 'function_call_output') conversation.answer(callId, textOf(field(message, 'output')))
  else if (role === 'tool') conversation.answer(callId, textOf(content))
  else if (role === 'system' || role === 'developer') conversation.instructions.add(textOf(content))
  else if (role)
    for (const part of typeof content === 'string' ? [content] : itemsOf(content)) {
      const kind = textAt(part, 'type')
      if (kind === 'tool_use') conversation.call(textAt(part, 'id'), textAt(part, 'name'), field(part, 'input'))
      else if (kind === 'tool_result')
        conversation.answer(
          textAt(part, 'tool_use_id'),
          textOf(field(part, 'content')),
          field(part, 'is_error') === true || undefined,
        )
      else conversation.say(role === 'user' ? 'prompt' : 'words', typeof part === 'string' ? part : field(part, 'text'))
    }
  for (const call of itemsOf(field(message, 'tool_calls')))
    conversation.call(textAt(call, 'id'), textAt(call, 'function', 'name'), field(call, 'function', 'arguments'))
}
