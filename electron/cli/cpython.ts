// The CPython that a command compares with.
import { type App, type CPython, HeadlessCPython, installedCPython } from '../engine/api'

export interface CPythonOptions {
  /** The user's own, in place of the sandboxed one. */
  python?: string
  sandboxed: () => CPython
}

export function headlessCPython(app: App): CPython {
  return new HeadlessCPython(app)
}

/** It starts at once, so that the work can go on meanwhile. */
export async function withCPython<T>(
  { python, sandboxed }: CPythonOptions,
  work: (cpython: CPython) => Promise<T>,
): Promise<T> {
  const cpython = python ? installedCPython(python) : sandboxed()
  // The comparison reports a failure to start.
  cpython.start?.().catch(() => {})
  try {
    return await work(cpython)
  } finally {
    await cpython.close?.()
  }
}
