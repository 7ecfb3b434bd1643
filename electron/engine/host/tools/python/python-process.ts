// One run of a user's tools.py, in their own interpreter. resources/playground_tools/serve.py is the other end.
import { once } from 'node:events'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import { MAX_TOOL_REPLY_BYTES } from '@shared/bounds'
import { type Child, startChild, userEnvironment } from '../../../child-process'
import { reasonOf } from '../../../files/disk'
import { RESOURCES } from '../../../locations'
import type { ToolDefinition } from '../../schemas/tool-stubs'
import type { Crossed, PythonError } from './python-values'

export type DescribedTool = Pick<ToolDefinition, 'name' | 'description'> &
  Partial<ToolDefinition> & { dataDeclaration?: ToolDefinition['declaration']; isReadOnly?: boolean }

export interface PythonReply {
  id: number
  /** The first reply has one of these two. */
  tools?: DescribedTool[]
  failure?: string
  value?: Crossed
  error?: PythonError
  printed?: string
}

const START = 'import sys; sys.path[0] = sys.argv[1]; from playground_tools import serve; serve.main(*sys.argv[2:])'
/** How long a call that is cancelled may go on before it costs the process. */
const CANCEL_PATIENCE_MS = 1_000

export class PythonProcess {
  hasEnded = false
  readonly described: Promise<PythonReply>
  private readonly child: Child
  private readonly waiting = new Map<number, (reply: PythonReply) => void>()
  private lastId = 0

  constructor(python: string, path: string, object: string, startSecs: number) {
    // With no bytecode cache, which can miss an edit.
    const args = ['-B', '-c', START, RESOURCES, path, object]
    const child = startChild(python, args, { cwd: dirname(path), env: userEnvironment() })
    this.child = child
    child.on('error', (error) => this.end(`${python} cannot be started: ${reasonOf(error)}`))
    child.on('close', (code, signal) => {
      const stderrTail = child.stderrTail.trim() && `. It last wrote: ${child.stderrTail.trim()}`
      this.end(`its Python process ended (${signal ?? `exit status ${code}`})${stderrTail}`)
    })
    createInterface({ input: child.stdout }).on('line', (line) => this.receive(line))
    this.described = this.replyTo(0, startSecs)
  }

  /** A call that is stopped, or takes too long, is cancelled. */
  call(request: object, secs: number, signal?: AbortSignal): Promise<PythonReply> {
    const id = ++this.lastId
    this.child.stdin.write(`${JSON.stringify({ id, ...request })}\n`)
    return this.replyTo(id, secs, signal)
  }

  async close(): Promise<void> {
    if (this.hasEnded) return
    const closed = once(this.child, 'close')
    this.child.kill('SIGKILL')
    await closed
  }

  private replyTo(id: number, secs: number, signal?: AbortSignal): Promise<PythonReply> {
    return new Promise((resolve) => {
      let why: string | undefined
      const cancel = (reason: string) => {
        why ??= reason
        this.child.stdin.write(`${JSON.stringify({ id, cancel: true })}\n`)
        clearTimeout(timer)
        timer = setTimeout(() => this.child.kill('SIGKILL'), CANCEL_PATIENCE_MS)
      }
      const stop = () => cancel('it was stopped')
      let timer = setTimeout(() => cancel(`it did not answer in ${secs} s`), secs * 1000)
      signal?.addEventListener('abort', stop)
      this.waiting.set(id, (reply) => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', stop)
        this.waiting.delete(id)
        resolve(why ? { id, failure: why, printed: reply.printed } : reply)
      })
    })
  }

  private receive(line: string): void {
    const id = Number(/^\{"id": (\d+)/.exec(line)?.[1])
    const failure = `its reply is larger than the limit of ${MAX_TOOL_REPLY_BYTES / 1e6} MB`
    // A process that dies may leave half a line.
    if (line.endsWith('}'))
      this.waiting.get(id)?.(line.length > MAX_TOOL_REPLY_BYTES ? { id, failure } : JSON.parse(line))
  }

  private end(failure: string): void {
    this.hasEnded = true
    for (const [id, deliver] of this.waiting) deliver({ id, failure })
  }
}
