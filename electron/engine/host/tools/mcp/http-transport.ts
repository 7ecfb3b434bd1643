// Streamable HTTP, through the SDK.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { MAX_TOOL_REPLY_BYTES } from '@shared/bounds'
import { EventSourceParserStream } from 'eventsource-parser/stream'
import { onTheWayIn, onTheWayOut } from './exact-messages'

export function httpTransport(url: string, headers: Record<string, string>): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: fetchExactly })
}

async function fetchExactly(url: string | URL, init: RequestInit = {}): Promise<Response> {
  if (typeof init.body !== 'string') return fetch(url, init)
  const response = await fetch(url, { ...init, body: onTheWayOut(init.body) })
  if (response.status !== 200 || !response.body) return response
  const text = response.body.pipeThrough(bounded()).pipeThrough(new TextDecoderStream())
  if (!response.headers.get('content-type')?.startsWith('text/event-stream'))
    return new Response(onTheWayIn(await new Response(text.pipeThrough(new TextEncoderStream())).text()), response)
  const events = new TransformStream<{ id?: string; event?: string; data: string }, string>({
    transform({ id, event, data }, stream) {
      const lines = onTheWayIn(data).replaceAll('\n', '\ndata: ')
      stream.enqueue(`${id ? `id: ${id}\n` : ''}${event ? `event: ${event}\n` : ''}data: ${lines}\n\n`)
    },
  })
  return new Response(
    text.pipeThrough(new EventSourceParserStream()).pipeThrough(events).pipeThrough(new TextEncoderStream()),
    response,
  )
}

function bounded(): TransformStream<Uint8Array, Uint8Array<ArrayBuffer>> {
  let bytes = 0
  return new TransformStream({
    transform(chunk, stream) {
      bytes += chunk.length
      if (bytes > MAX_TOOL_REPLY_BYTES)
        throw new Error(`its reply is larger than the limit of ${MAX_TOOL_REPLY_BYTES / 1e6} MB`)
      stream.enqueue(new Uint8Array(chunk))
    },
  })
}
