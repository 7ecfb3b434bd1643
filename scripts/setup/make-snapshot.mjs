// Writes a snapshot of a CPython that has just started, to the path in the first argument. Pyodide does not promise
// the options that begin with an underscore, so check them when it is upgraded.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { loadPyodide } from 'pyodide'

/** The slowest of those that the driver imports. */
const IMPORTS = 'ast, asyncio, dataclasses, decimal, inspect, json, pathlib, platform, shutil, tempfile'

const [, , path = ''] = process.argv
const pyodide = await loadPyodide({
  _makeSnapshot: true,
  // Otherwise it is the path of this file, which a package would carry to other people.
  _sysExecutable: 'python',
  jsglobals: Object.create(null),
})
pyodide.runPython(`import ${IMPORTS}`)
mkdirSync(dirname(path), { recursive: true })
writeFileSync(path, pyodide.makeMemorySnapshot())
