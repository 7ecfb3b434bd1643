// A CPython that can run driver.py. The window has one in a sandbox, and the command line takes the user's own.
import { execFile } from 'node:child_process'
import { FileError } from '../../files/document'
import DRIVER from './driver.py?raw'

export { DRIVER }

export interface CPython {
  /** Gives what driver.py's `run` does. Aborting ends the interpreter, and rejects. */
  run(job: string, signal: AbortSignal): Promise<string>
  /** Resolves once it can run a job, so that starting up does not count against a job's time. */
  start?(): Promise<void>
  isPyodide: boolean
}

/** It is in no sandbox: the snippets can do all that the user can. */
export function installedCPython(path: string): CPython {
  return {
    isPyodide: false,
    run: (job, signal) =>
      new Promise((resolve, reject) => {
        const options = { signal, killSignal: 'SIGKILL', maxBuffer: Infinity } as const
        const child = execFile(
          path,
          ['-I', '-c', `${DRIVER}\nrun_as_a_process()`],
          options,
          (error, stdout, stderr) => {
            if (!error && stdout) return resolve(stdout)
            const said =
              error?.code === 'ENOENT'
                ? 'there is no such program'
                : stderr.trim().split('\n').at(-1) || 'it ended without an answer'
            reject(
              signal.aborted ? error : new FileError(`--python ${path}: ${said}. It must be CPython 3.10 or later.`),
            )
          },
        )
        child.stdin?.on('error', () => {}).end(job)
      }),
  }
}
