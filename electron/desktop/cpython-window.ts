// CPython, as Pyodide, in a hidden window of its own: a sandboxed process with no preload, no network and no storage.
// It is made when it is first wanted and destroyed when it is idle, which gives all of its memory back.
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { BrowserWindow, session } from 'electron'
import { BUILD_FOLDER } from './folders'
import { CPYTHON_POLICY, PAGE_URL } from './policy'
import { secureSession } from './security'

/** With no `persist:`, nothing of it reaches the disk. */
const PARTITION = 'cpython'
const IDLE_MS = Number(process.env.MONTY_PLAYGROUND_CPYTHON_IDLE_MS) || 60_000

interface Running {
  window: BrowserWindow
  /** Rejects when the window goes. */
  ended: Promise<never>
  started: Promise<unknown>
}

export class CPythonWindow {
  private running: Running | null = null
  private idleTimer: NodeJS.Timeout | undefined
  private isSecured = false

  constructor(private readonly options = { hasDisplay: true }) {}

  async start(driver: string): Promise<void> {
    this.running ??= this.open(driver)
    await this.whileInUse(this.running.started)
  }

  async run(job: string): Promise<string> {
    if (!this.running) throw new Error('CPython has been ended.')
    return this.whileInUse(ask(this.running, job))
  }

  end(): void {
    const { running } = this
    this.running = null
    clearTimeout(this.idleTimer)
    if (running && !running.window.isDestroyed()) running.window.destroy()
  }

  private async whileInUse<T>(work: Promise<T>): Promise<T> {
    const { running } = this
    clearTimeout(this.idleTimer)
    try {
      return await work
    } catch (error) {
      if (this.running === running) this.end()
      throw error
    } finally {
      if (this.running === running) this.idleTimer = setTimeout(() => this.end(), IDLE_MS)
    }
  }

  private open(driver: string): Running {
    if (!this.isSecured) {
      const pyodide = dirname(createRequire(import.meta.url).resolve('pyodide/package.json'))
      secureSession(session.fromPartition(PARTITION), CPYTHON_POLICY, {
        '/pyodide': pyodide,
        '/prepared': join(BUILD_FOLDER, '..', '.runtime', 'cpython'),
        '': join(BUILD_FOLDER, '..', 'resources', 'cpython'),
      })
      this.isSecured = true
    }
    const window = new BrowserWindow({
      show: false,
      skipTaskbar: true,
      webPreferences: {
        partition: PARTITION,
        sandbox: true,
        contextIsolation: true,
        backgroundThrottling: false,
        spellcheck: false,
        // With no display, Electron crashes on any other kind of window.
        offscreen: !this.options.hasDisplay,
      },
    })
    const ended = new Promise<never>((_, reject) => {
      window.once('closed', () => reject(new Error('CPython has been ended.')))
      window.webContents.once('render-process-gone', (_event, { reason }) =>
        reject(new Error(`CPython's process has gone: ${reason}.`)),
      )
    })
    const started = Promise.race([ended, window.loadURL(PAGE_URL).then(() => ask({ window, ended }, driver))])
    return { window, ended, started }
  }
}

async function ask({ window, ended }: Omit<Running, 'started'>, message: string): Promise<string> {
  const asking: Promise<{ reply?: unknown; problem?: unknown }> = window.webContents.executeJavaScript(
    `ask(${JSON.stringify(message)})`,
  )
  const { reply, problem } = await Promise.race([ended, asking])
  if (typeof reply !== 'string') throw new Error(`CPython failed: ${problem}`)
  return reply
}
