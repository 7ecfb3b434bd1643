// A CPython that can run driver.py. The app has one in a sandbox, and the command line can also take the user's own.
import { outputOf, startChild, userEnvironment } from '../../child-process'
import { FileError } from '../../files/document'
import DRIVER from './driver.py?raw'

export { DRIVER }

export interface CPython {
  /** Gives what driver.py's `run` does. Aborting ends the interpreter, and rejects. */
  run(job: string, signal: AbortSignal): Promise<string>
  /** Resolves once it can run a job, so that starting up does not count against a job's time. */
  start?(): Promise<void>
  close?(): Promise<void>
  isPyodide: boolean
}

/** CPython cannot be started, or cannot be given the run. The message ends "Not compared with CPython: …". */
export class CannotCompare extends Error {}

/** It is in no sandbox: the snippets can do all that the user can. */
export function installedCPython(path: string): CPython {
  return {
    isPyodide: false,
    async run(job, signal) {
      const child = startChild(path, ['-I', '-c', `${DRIVER}\nrun_as_a_process()`], { env: userEnvironment(), signal })
      const { output, code, error } = await outputOf(child, job)
      signal.throwIfAborted()
      if (code === 0 && output) return output
      const lastLine = child.stderrTail.trim().split('\n').at(-1)
      const said = error?.code === 'ENOENT' ? 'there is no such program' : lastLine || 'it ended without an answer'
      throw new FileError(`--python ${path}: ${said}. It must be CPython 3.10 or later.`)
    },
  }
}
