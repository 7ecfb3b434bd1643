// Which file holds a user's tools, and which Python is to run it.
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { ToolOrigin } from '@shared/tools'

export type PythonOrigin = Extract<ToolOrigin, { kind: 'python' }>

const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv', 'env']
const INTERPRETER = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'

/** @param given `tools.py`, or `tools.py:object` */
export function pythonOrigin(given: string, python?: string): PythonOrigin {
  const [, path = given, object = ''] = /^(.+):([\p{ID_Start}_]\p{ID_Continue}*)$/u.exec(given) ?? []
  return {
    kind: 'python',
    path: resolve(path),
    object,
    python: python && /[\\/]/.test(python) ? resolve(python) : python,
  }
}

/** The one that was named, or that of the nearest virtual environment at or above the file, or else the system's. */
export function interpreterFor({ path, python }: PythonOrigin): string {
  if (python) return existsSync(join(python, INTERPRETER)) ? join(python, INTERPRETER) : python
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const found = VIRTUAL_ENVIRONMENTS.map((name) => join(folder, name, INTERPRETER)).find(existsSync)
    if (found) return found
  }
  return process.platform === 'win32' ? 'py' : 'python3'
}
