// CPython 3.14 for tests. Under Node, Pyodide is in no sandbox, so it gets only our own programs.
import { readFile } from 'node:fs/promises'
import { loadPyodide } from 'pyodide'
import { type CPython, DRIVER } from '../runtimes/cpython/interpreter'

let loading: ReturnType<typeof load>

async function load() {
  const pyodide = await loadPyodide({ _loadSnapshot: readFile('.runtime/cpython/snapshot.bin') })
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
