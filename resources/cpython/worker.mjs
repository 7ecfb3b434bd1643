// CPython itself. The first message is the driver's source, and each later one is a job for it.
import { loadPyodide } from './pyodide/pyodide.mjs'

let run

globalThis.onmessage = async ({ data }) => {
  try {
    if (run) return postMessage({ reply: run(data) })
    const pyodide = await loadPyodide({
      _loadSnapshot: fetch('prepared/snapshot.bin').then((response) => response.arrayBuffer()),
      // With no globals of JavaScript's, `import js` finds nothing to call.
      jsglobals: Object.create(null),
      stdin: () => null,
    })
    pyodide.runPython(data)
    run = pyodide.globals.get('run')
    postMessage({ reply: '' })
  } catch (error) {
    postMessage({ problem: String(error.message).trim().split('\n').at(-1) })
  }
}
