// Why a request to an MCP server failed. A server may put any words in its errors, so none is sorted by its text.
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { ErrorCode, LATEST_PROTOCOL_VERSION, McpError } from '@modelcontextprotocol/sdk/types.js'
import { clip, messageOf } from '@shared/text'
import { z } from 'zod'
import { isObject } from '../../schemas/json-values'
import type { ServerConfig } from './server-config'

export const UNSUPPORTED_PROTOCOL = -32022
const MAX_CAUSE_CHARS = 300
/** The longest that a timer can wait. */
const NEVER_MS = 2 ** 31 - 1

/** The playground's own, as opposed to one that a server reports. */
class TimedOut extends Error {}

/** The connection closed while the request waited. Its message is what the process last wrote. */
export class Ended extends Error {}

/** Runs a request under a time limit, which each report of progress starts again. */
export async function withinTime<T>(
  secs: number,
  send: (options: { signal: AbortSignal; timeout: number }, onProgress: () => void) => Promise<T>,
  stop?: AbortSignal,
): Promise<T> {
  const late = new AbortController()
  const timer = setTimeout(() => late.abort('it took too long'), secs * 1000)
  const signal = AbortSignal.any([late.signal, ...(stop ? [stop] : [])])
  try {
    return await send({ signal, timeout: NEVER_MS }, () => timer.refresh())
  } catch (error) {
    throw late.signal.aborted ? new TimedOut(`did not answer in ${secs} s`) : error
  } finally {
    clearTimeout(timer)
  }
}

export function httpStatusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError ? error.code : undefined
}

/** The words of an error that the server itself sent; null for any other failure. */
export function serversOwnWords(error: unknown): string | null {
  return error instanceof McpError ? error.message.slice(`MCP error ${error.code}: `.length) : null
}

/** @param hasStarted it has listed its tools before */
export function explain(error: unknown, config: ServerConfig, hasStarted: boolean): string {
  return `the MCP server "${config.name}" ${causeOf(error, config, hasStarted)}`
}

function causeOf(error: unknown, config: ServerConfig, hasStarted: boolean): string {
  const status = httpStatusOf(error)
  if (error instanceof TimedOut) return error.message
  if (error instanceof Ended)
    return `has ended${hasStarted ? ', and the next call starts it again' : ''}${error.message && `. It last wrote: ${error.message}`}`
  if (error instanceof McpError) {
    const supported = isObject(error.data) && Array.isArray(error.data.supported) ? error.data.supported.join(', ') : ''
    // The newer protocol has no `initialize`.
    const isNewer = error.code === UNSUPPORTED_PROTOCOL || (error.code === ErrorCode.MethodNotFound && !hasStarted)
    return isNewer
      ? `speaks only ${supported ? `version ${clip(supported, MAX_CAUSE_CHARS)}` : 'another version'} of MCP, and the playground speaks versions up to ${LATEST_PROTOCOL_VERSION}. Let the server accept one of those`
      : `answered with an error: ${clip(serversOwnWords(error) ?? '', MAX_CAUSE_CHARS)}`
  }
  if (status === 401 || status === 403)
    return `refused access (HTTP ${status}). Check the "headers" in its configuration`
  if (status === 404 || status === 405)
    return `has no Streamable HTTP endpoint at that address (HTTP ${status}). It often ends in /mcp`
  if (error instanceof z.core.$ZodError) return 'sent an answer that is not as MCP prescribes'
  if ('command' in config && error instanceof Error && 'code' in error && error.code === 'ENOENT')
    return `cannot start: ${config.command} was not found`
  // So `fetch` reports a failure of the network.
  if (error instanceof TypeError && error.cause)
    return `cannot be reached: ${messageOf(error.cause) || 'nothing answers there'}`
  return `failed: ${clip(messageOf(error), MAX_CAUSE_CHARS)}`
}
