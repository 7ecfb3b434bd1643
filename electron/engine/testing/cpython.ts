// CPython 3.14 for tests. Under Node, Pyodide is in no sandbox, so it gets only our own programs.
import { readFile } from 'node:fs/promises'
import { loadPyodide } from 'pyodide'
import { type CPython, DRIVER } from '../runtimes/cpython/interpreter'

const SNAPSHOT = new URL('../../../.runtime/cpython/snapshot.bin', import.meta.url)

let loading: ReturnType<typeof load>

async function load() {
  const pyodide = await loadPyodide({ _loadSnapshot: readFile(SNAPSHOT) })
  pyodide.runPython(DRIVER)
  return pyodide.globals.get('run')
}

export const cpython: CPython = {
  isPyodide: true,
  async start() {
    loading ??= load()
    await loading
  },
  run: async (job) => (await loading)(job),
}
