// An MCP server's process, as a transport for the SDK's client. The SDK's own closes the connection at a reply over
// 10 MB, and copies its whole buffer for each chunk. Here a reply past the limit fails only its own call.
import { once } from 'node:events'
import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js'
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js'
import { MAX_TOOL_REPLY_BYTES } from '@shared/bounds'
import { type Child, startChild } from '../../../child-process'
import { onTheWayIn, onTheWayOut } from './exact-messages'
import type { CommandConfig } from './server-config'

const EXIT_PATIENCE_MS = 1_000
/** Enough of each end of a message to hold its id. */
const EDGE_BYTES = 100

export class ServerProcess implements Transport {
  onclose?: () => void
  onmessage?: (message: JSONRPCMessage) => void
  child: Child | undefined
  hasEnded = false
  private line: Buffer[] = []
  private lineBytes = 0

  constructor(private readonly config: CommandConfig) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.config
    this.child = startChild(command, args ?? [], { cwd, env: { ...getDefaultEnvironment(), ...env } })
    this.child.stdout.on('data', (chunk: Buffer) => this.receive(chunk))
    await once(this.child, 'spawn')
    this.child.on('close', () => {
      this.hasEnded = true
      this.onclose?.()
    })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(onTheWayOut(serializeMessage(message)))
  }

  /** Asks the server to end, then tells it to, then kills it. */
  async close(): Promise<void> {
    for (const signal of [null, 'SIGTERM', 'SIGKILL'] as const) {
      const { child } = this
      if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return
      if (signal) child.kill(signal)
      else child.stdin.end()
      await once(child, 'exit', { signal: AbortSignal.timeout(EXIT_PATIENCE_MS) }).catch(() => {})
    }
  }

  private receive(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf('\n', start)
      const piece = chunk.subarray(start, newline < 0 ? undefined : newline)
      this.lineBytes += piece.length
      if (this.lineBytes > MAX_TOOL_REPLY_BYTES) this.line.splice(1, this.line.length - 2)
      this.line.push(piece)
      if (newline < 0) return
      this.deliver(Buffer.concat(this.line), this.lineBytes > MAX_TOOL_REPLY_BYTES)
      this.line = []
      this.lineBytes = 0
      start = newline + 1
    }
  }

  private deliver(line: Buffer, isTooLarge: boolean): void {
    if (isTooLarge) {
      const [start, end] = [line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES)].map(String)
      const id = /^\s*\{[^{]*?"id"\s*:\s*(\d+)/.exec(start ?? '') ?? /"id"\s*:\s*(\d+)[^}]*\}\s*$/.exec(end ?? '')
      const message = `its reply is larger than the limit of ${MAX_TOOL_REPLY_BYTES / 1e6} MB`
      if (id) this.onmessage?.({ jsonrpc: '2.0', id: Number(id[1]), error: { code: ErrorCode.InternalError, message } })
      return
    }
    let message: JSONRPCMessage
    try {
      message = deserializeMessage(onTheWayIn(line.toString()))
    } catch {
      // Servers often log to standard output too.
      return
    }
    this.onmessage?.(message)
  }
}
