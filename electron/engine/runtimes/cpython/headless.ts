// The window's sandboxed CPython, for the command line: the app is started with no window, to hold only that.
// desktop/cpython-server.ts is the other end.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { CPYTHON_SERVER_FLAG } from '@shared/channels'
import { messageOf } from '@shared/text'
import { type Child, startChild, userEnvironment } from '../../child-process'
import { CannotCompare, type CPython, DRIVER } from './interpreter'

/** How to start the app. Only the launcher knows where it is. */
export interface App {
  /** The program and its first arguments. It may have to set the app up, and throws if that fails. */
  command(): string[]
  /** What the user can do about a start that failed with this log. */
  remedy(logged: string): string | null
}

const START_LIMIT_SECS = 60
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export class HeadlessCPython implements CPython {
  readonly isPyodide = true
  private server: Promise<Server> | undefined

  constructor(private readonly app: App) {}

  async start(): Promise<void> {
    this.server ??= this.open()
    await this.server
  }

  async run(job: string, signal: AbortSignal): Promise<string> {
    this.server ??= this.open()
    const server = await this.server
    try {
      return await server.ask(job, signal)
    } catch (error) {
      await this.close()
      throw new CannotCompare(messageOf(error))
    }
  }

  async close(): Promise<void> {
    const { server } = this
    this.server = undefined
    await server?.then(
      (started) => started.end(),
      () => {},
    )
  }

  private async open(): Promise<Server> {
    let server: Server | undefined
    try {
      server = new Server(this.app)
      await server.ask(DRIVER, AbortSignal.timeout(START_LIMIT_SECS * 1000))
      return server
    } catch (error) {
      await server?.end()
      throw new CannotCompare(`it could not be started: ${messageOf(error).trim().replace(/\.$/, '')}`)
    }
  }
}

class Server {
  private readonly profileFolder: string
  private readonly child: Child
  private readonly lines: AsyncIterator<string>
  private readonly ended: Promise<unknown>

  constructor(private readonly app: App) {
    const [program = '', ...args] = app.command()
    // Not the window's own, which may be in use, and not in the home folder, which a container may lack.
    this.profileFolder = mkdtempSync(join(tmpdir(), 'monty-playground-cpython-'))
    const noDisplay = process.platform === 'linux' ? ['--ozone-platform=headless'] : []
    const flags = [CPYTHON_SERVER_FLAG, `--user-data-dir=${this.profileFolder}`, '--disable-gpu', ...noDisplay]
    this.child = startChild(program, [...args, ...flags], { env: userEnvironment() })
    this.ended = new Promise((end) => this.child.once('close', end))
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]()
    for (const signal of ENDING_SIGNALS) process.on(signal, this.endBySignal)
  }

  async ask(message: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted()
    const kill = () => this.child.kill('SIGKILL')
    signal.addEventListener('abort', kill)
    this.child.stdin.write(`${JSON.stringify(message)}\n`)
    const line = await this.nextReply().finally(() => signal.removeEventListener('abort', kill))
    signal.throwIfAborted()
    if (line === null) {
      await this.ended
      const { stderrTail, signalCode, exitCode } = this.child
      const said = stderrTail.trim().split('\n').at(-1) || `Electron ended with ${signalCode ?? `status ${exitCode}`}`
      throw new Error(this.app.remedy(stderrTail) ?? said)
    }
    const { reply, problem }: { reply?: string; problem?: string } = JSON.parse(line)
    if (reply === undefined) throw new Error(problem)
    return reply
  }

  async end(): Promise<void> {
    this.child.kill('SIGKILL')
    await this.ended
    this.cleanUp()
  }

  /** With no wait, so that the command does nothing more after Ctrl+C. */
  private readonly endBySignal = (signal: NodeJS.Signals): void => {
    this.child.kill('SIGKILL')
    this.cleanUp()
    process.kill(process.pid, signal)
  }

  private cleanUp(): void {
    for (const signal of ENDING_SIGNALS) process.off(signal, this.endBySignal)
    rmSync(this.profileFolder, { recursive: true, force: true, maxRetries: 3 })
  }

  /** Electron may print lines of its own. */
  private async nextReply(): Promise<string | null> {
    for (;;) {
      const { done, value } = await this.lines.next()
      if (done) return null
      if (value.startsWith('{')) return value
    }
  }
}
