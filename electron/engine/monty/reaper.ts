// A busy worker does not notice that its parent has gone, and a parent that gets `kill -9` runs no exit handler. So a
// shell holds the list of live workers and kills them when its input closes. Windows needs none: Node puts children
// in a job that ends with it.
import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { onlyStdio } from './stdio'

const SCRIPT = 'while read -r line; do pids=$line; done; [ -z "$pids" ] || kill -9 $pids 2>/dev/null'

const watched = new Set<number>()
let input: Socket | null = null

/** Makes sure that the process ends with this one. Call the result once it has exited. */
export function killWithParent(pid: number | undefined): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {}
  watched.add(pid)
  report()
  return () => {
    watched.delete(pid)
    report()
  }
}

function report(): void {
  input ??= startReaper()
  input.write(`${[...watched].join(' ')}\n`)
}

function startReaper(): Socket {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    stdio: onlyStdio('pipe', 'ignore', 'ignore'),
    detached: true,
    env: {},
  })
  const forget = () => {
    input = null
  }
  shell.on('error', forget).on('exit', forget).unref()
  return (shell.stdin as Socket).on('error', forget).unref()
}
