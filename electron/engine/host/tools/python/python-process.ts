// One run of a user's tools.py, in their own interpreter. resources/playground_tools/serve.py is the other end.
import { once } from 'node:events'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import { MAX_TOOL_REPLY_BYTES } from '@shared/bounds'
import { type Child, startChild, userEnvironment } from '../../../child-process'
import { reasonOf } from '../../../files/disk'
import { RESOURCES } from '../../../locations'
import type { ToolDefinition } from '../../schemas/tool-stubs'
import type { FrameworkPrompt } from '../tool'
import type { Crossed, PythonError } from './python-values'

export type DescribedTool = Pick<ToolDefinition, 'name' | 'description'> &
  Partial<ToolDefinition> & { dataDeclaration?: ToolDefinition['declaration']; isReadOnly?: boolean }

export interface DescribedOffer {
  tools: DescribedTool[]
  warnings?: string[]
  notes?: string[]
  /** Those of the file's own code mode. null stands for no limit. */
  limits?: Record<string, number | null>
  osPolicy?: Record<string, string>
  masksErrors?: boolean
  prompt?: FrameworkPrompt
}

export interface PythonReply {
  id: number
  /** The first reply has one of these two, and so has that to a question about a framework. */
  offer?: DescribedOffer
  failure?: string
  /** An agent is worth connecting even with no tool of its own. */
  isAgent?: boolean
  /** What pip must install for that framework. */
  lacks?: string
  /** The user's own files that have been imported, each with the version that was read. Sent when there are more. */
  files?: Record<string, string>
  /** The call is still at work, and another reply will follow. */
  isProgress?: boolean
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
  /** Settles once the calls that were cancelled have ended, which may cost the process. */
  cancelled: Promise<unknown> = Promise.resolve()
  private lastId = 0

  constructor(
    python: string,
    path: string,
    object: string,
    startSecs: number,
    private readonly onFiles: (files: Record<string, string>) => void,
  ) {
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
    if (this.hasEnded) return Promise.resolve({ id, failure: 'its Python process has ended' })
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
    const replied = new Promise<PythonReply>((resolve) => {
      let why: string | undefined
      const cancel = (reason: string) => {
        why ??= reason
        this.cancelled = Promise.all([this.cancelled, replied]).then(() => null)
        this.child.stdin.write(`${JSON.stringify({ id, cancel: true })}\n`)
        clearTimeout(timer)
        timer = setTimeout(() => this.child.kill('SIGKILL'), CANCEL_PATIENCE_MS)
      }
      const stop = () => cancel('it was stopped')
      let timer = setTimeout(() => cancel(`it did not answer in ${secs} s`), secs * 1000)
      signal?.addEventListener('abort', stop)
      this.waiting.set(id, (reply) => {
        if (reply.files) this.onFiles(reply.files)
        if (reply.isProgress) return void (why || timer.refresh())
        clearTimeout(timer)
        signal?.removeEventListener('abort', stop)
        this.waiting.delete(id)
        resolve(why ? { id, failure: why, printed: reply.printed } : reply)
      })
    })
    return replied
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
