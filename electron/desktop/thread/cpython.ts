// The window's CPython, as the engine sees it. It does one comparison at a time.
import pLimit from 'p-limit'
import { type CPython, DRIVER } from '../../engine/api'
import type { MainFunctions } from '../bridge'

const oneAtATime = pLimit(1)
let stopping = new AbortController()

/** @param own aborts this comparison alone */
export function withCPython<T>(
  main: MainFunctions,
  work: (cpython: CPython, signal: AbortSignal) => Promise<T>,
  own?: AbortSignal,
): Promise<T> {
  const signal = AbortSignal.any([stopping.signal, ...(own ? [own] : [])])
  const endedBy = async <R>(ending: AbortSignal, call: () => Promise<R>): Promise<R> => {
    const end = () => main.endCPython()
    ending.throwIfAborted()
    ending.addEventListener('abort', end)
    return call().finally(() => ending.removeEventListener('abort', end))
  }
  const cpython: CPython = {
    isPyodide: true,
    start: () => endedBy(signal, () => main.startCPython(DRIVER)),
    run: (job, ending) => endedBy(ending, () => main.runOnCPython(job)),
  }
  return oneAtATime(() => work(cpython, signal))
}

/** Also the comparisons that are waiting. */
export function stopCPython(): void {
  stopping.abort()
  stopping = new AbortController()
}
