// The app's processes, from /proc.
import { readdirSync, readFileSync } from 'node:fs'

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export function isRunning(pid) {
  return /\) [^ZX]/.test(readProc(pid, 'stat'))
}

export function familyOf(root) {
  const parents = readdirSync('/proc')
    .filter(Number)
    .map((pid) => [Number(pid), Number(/\) \S (\d+)/.exec(readProc(pid, 'stat'))?.[1])])
  const family = [root]
  for (const member of family) family.push(...parents.filter(([, parent]) => parent === member).map(([pid]) => pid))
  return family.filter(isRunning)
}

export function workersOf(app) {
  return familyOf(app.electron.process().pid).filter((pid) => readProc(pid, 'comm').trim() === 'monty')
}

/** Megabytes for a process and all below it. Proportional set size counts a shared page once. */
export function memoryOf(root) {
  return familyOf(root).reduce(
    (sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1_000,
    0,
  )
}
