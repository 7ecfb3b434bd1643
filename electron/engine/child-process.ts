// The one way to start another program. It gets a process group of its own and none of our open files, and it ends
// with us, however we end.
import type { ChildProcess, ChildProcessWithoutNullStreams, IOType } from 'node:child_process'
import { openSync, readdirSync } from 'node:fs'
import type { Socket } from 'node:net'
import { isatty } from 'node:tty'
import spawn from 'cross-spawn'

export interface ChildOptions {
  /** Empty by default, so that nothing of the user's reaches a sandbox. */
  env?: NodeJS.ProcessEnv
  cwd?: string
  /** Aborting kills it. */
  signal?: AbortSignal
}

export interface Child extends ChildProcessWithoutNullStreams {
  /** The end of what it has written to standard error. */
  stderrTail: string
}

const HAS_GROUPS = process.platform !== 'win32'
const KEPT_STDERR_CHARS = 2_000
/** Chromium may open more between our look and the start of the child. */
const SPARE_DESCRIPTORS = 16
const REAPER = 'while read -r line; do pids=$line; done; [ -z "$pids" ] || kill -9 $pids 2>/dev/null'

const watched = new Set<number>()
let reaper: Socket | null = null
let devNull: number | undefined

/** Our environment, without Electron's variable, for a program of the user's. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const { ELECTRON_RUN_AS_NODE: _ours, ...environment } = process.env
  return environment
}

/** Its `kill` ends all that it has started too, and so does its own end. A failed start is an `error` event. */
export function startChild(program: string, args: string[], { env = {}, cwd, signal }: ChildOptions = {}): Child {
  const stdio = withoutOurFiles('pipe', 'pipe', 'pipe')
  const child = spawn(program, args, { env, cwd, stdio, detached: HAS_GROUPS, windowsHide: true }) as Child
  const { pid } = child
  let isGone = false
  if (HAS_GROUPS && pid)
    child.kill = (how = 'SIGTERM') => {
      try {
        return !isGone && process.kill(-pid, how)
      } catch {
        return false
      }
    }
  const kill = () => child.kill('SIGKILL')
  signal?.addEventListener('abort', kill)
  if (signal?.aborted) kill()
  endWithUs(child, pid && -pid)
  child.on('error', () => {})
  child.on('exit', () => {
    // What it has started may hold the pipes open.
    kill()
    isGone = true
    signal?.removeEventListener('abort', kill)
  })
  // A failed write means that the process has gone, which `close` reports.
  child.stdin.on('error', () => {})
  child.stderrTail = ''
  // Read all the time, or a program that logs would block on a full pipe.
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    child.stderrTail = (child.stderrTail + text).slice(-KEPT_STDERR_CHARS)
  })
  return child
}

interface Output {
  output: string
  code: number | null
  /** Why it could not be started. */
  error?: NodeJS.ErrnoException
}

/** Gives the child its input, and waits for its end. */
export function outputOf(child: Child, input = ''): Promise<Output> {
  const pieces: string[] = []
  child.stdout.setEncoding('utf8').on('data', (text: string) => pieces.push(text))
  child.stdin.end(input)
  return new Promise((ended) => {
    child.on('error', (error) => ended({ output: '', code: null, error }))
    child.on('close', (code) => ended({ output: pieces.join(''), code }))
  })
}

/**
 * Runs a command of the user's in our place, with our input and output. A terminal sends its keys' signals to the
 * command itself. Anywhere else it gets a group of its own, so that a signal to our whole group does not reach it twice.
 */
export function startInOurPlace(program: string, args: string[], env: NodeJS.ProcessEnv) {
  const isAtTerminal = [0, 1, 2].some(isatty)
  const child = spawn(program, args, {
    env,
    stdio: withoutOurFiles('inherit', 'inherit', 'inherit'),
    detached: !isAtTerminal,
  })
  endWithUs(child, child.pid)
  return { child, isAtTerminal }
}

/**
 * On Linux a child of Electron inherits Chromium's open files and sockets. A sandbox should hold none of them, and a
 * socket that stays open hides the end of a failed GPU process, so that the window is never painted.
 */
function withoutOurFiles(...own: [IOType, IOType, IOType]): (IOType | number)[] {
  if (process.platform !== 'linux' || !process.versions.electron) return own
  devNull ??= openSync('/dev/null', 'r')
  const highest = Math.max(...readdirSync('/proc/self/fd').map(Number))
  return [...own, ...Array<number>(highest + SPARE_DESCRIPTORS).fill(devNull)]
}

/**
 * A busy child does not notice that we have gone, and `kill -9` lets us run no exit handler. So a shell holds the list
 * of children, and kills them when its input closes. Windows needs none: Node puts children in a job that ends with it.
 * @param target a process id, or the negative of a group's
 */
function endWithUs(child: ChildProcess, target: number | undefined): void {
  if (!target || !HAS_GROUPS) return
  const report = () => {
    reaper ??= startReaper()
    reaper.write(`${[...watched].join(' ')}\n`)
  }
  watched.add(target)
  report()
  child.on('exit', () => watched.delete(target) && report())
}

function startReaper(): Socket {
  const stdio = withoutOurFiles('pipe', 'ignore', 'ignore')
  const shell = spawn('/bin/sh', ['-c', REAPER], { stdio, detached: true, env: {} })
  const forget = () => {
    reaper = null
  }
  shell.on('error', forget).on('exit', forget).unref()
  return (shell.stdin as Socket).on('error', forget).unref()
}
