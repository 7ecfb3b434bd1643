// Streamable HTTP, through the SDK.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { MAX_TOOL_REPLY_BYTES } from '@shared/bounds'
import { createParser } from 'eventsource-parser'
import { isObject, type Json } from '../../schemas/json-values'
import { onTheWayIn, onTheWayOut } from './exact-messages'
import { UNSUPPORTED_PROTOCOL } from './failures'

export function httpTransport(url: string, headers: Record<string, string>): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: fetchExactly })
}

/** A reply may also come on a stream that is resumed with GET. */
async function fetchExactly(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, typeof init.body === 'string' ? { ...init, body: onTheWayOut(init.body) } : init)
  if (!response.body || ![200, 400].includes(response.status)) return response
  const isStream = response.headers.get('content-type')?.startsWith('text/event-stream')
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(isStream ? exactEvents() : bounded())
  const body = new Response(text.pipeThrough(new TextEncoderStream()), response)
  if (isStream) return body
  const message = await body.text()
  // The SDK reads the error in a reply only if its status is 200.
  const status = response.status === 400 && refusesTheProtocol(message) ? 200 : response.status
  return new Response(onTheWayIn(message), { status, headers: response.headers })
}

function refusesTheProtocol(message: string): boolean {
  try {
    const json: Json = JSON.parse(message)
    return isObject(json) && json.id !== null && isObject(json.error) && json.error.code === UNSUPPORTED_PROTOCOL
  } catch {
    return false
  }
}

/** A stream may stay open for the whole session, so the limit is on each event. */
function exactEvents(): TransformStream<string, string> {
  let parser: ReturnType<typeof createParser>
  let chars = 0
  return new TransformStream({
    start(stream) {
      parser = createParser({
        onRetry: (ms) => stream.enqueue(`retry: ${ms}\n`),
        onEvent({ id, event, data }) {
          chars = 0
          const lines = onTheWayIn(data).replaceAll('\n', '\ndata: ')
          stream.enqueue(`${id ? `id: ${id}\n` : ''}${event ? `event: ${event}\n` : ''}data: ${lines}\n\n`)
        },
      })
    },
    transform(chunk) {
      chars = withinTheLimit(chars + chunk.length)
      parser.feed(chunk)
    },
  })
}

function bounded(): TransformStream<string, string> {
  let chars = 0
  return new TransformStream({
    transform(chunk, stream) {
      chars = withinTheLimit(chars + chunk.length)
      stream.enqueue(chunk)
    },
  })
}

function withinTheLimit(chars: number): number {
  if (chars > MAX_TOOL_REPLY_BYTES)
    throw new Error(`its reply is larger than the limit of ${MAX_TOOL_REPLY_BYTES / 1e6} MB`)
  return chars
}
