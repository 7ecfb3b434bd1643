// `record`: runs a command as it is, and writes what it does on Monty as a session. It says nothing on standard output.
import { access, constants, stat } from 'node:fs/promises'
import { constants as system } from 'node:os'
import { dirname } from 'node:path'
import { counted, messageOf } from '@shared/text'
import { isSnippet } from '@shared/transcript'
import {
  FileError,
  newRecorder,
  type RecordedFile,
  reasonOf,
  startInOurPlace,
  userEnvironment,
  withFileNameInErrors,
} from '../engine/api'
import { UsageError } from './exit'
import type { SavingOptions } from './saving'
import { warn } from './text'

const PASSED_ON = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const
/** As a shell exits. */
const NOT_STARTED = { ENOENT: 127, other: 126 }

export async function record(
  [program = '', ...args]: string[],
  { output, keepSecrets = false }: SavingOptions & { output: string },
): Promise<number> {
  if (process.platform === 'win32')
    throw new UsageError('record needs a POSIX shell, so on Windows run it in WSL, or use import with a trace')
  await withFileNameInErrors(output, () => refuseUnwritable(output))
  const environment = userEnvironment()
  const recorder = await newRecorder(output, environment, keepSecrets)
  const { child, isAtTerminal } = startInOurPlace(program, args, { ...environment, MONTY_BIN: recorder.shim })
  const listeners = PASSED_ON.map((signal) => {
    const isFromKeys = isAtTerminal && (signal === 'SIGINT' || signal === 'SIGQUIT')
    const passOn = () => isFromKeys || child.kill(signal)
    process.on(signal, passOn)
    return () => process.off(signal, passOn)
  })
  const end = await new Promise<{ code: number; signal?: NodeJS.Signals | null; error?: Error }>((ended) => {
    child.on('error', (error: NodeJS.ErrnoException) =>
      ended({ code: NOT_STARTED[error.code === 'ENOENT' ? 'ENOENT' : 'other'], error }),
    )
    child.on('exit', (code, signal) => ended({ code: code ?? 128 + (signal ? system.signals[signal] : 0), signal }))
  })

  try {
    const files = await recorder.finish()
    if (end.error) warn(`error: ${program} cannot be started: ${reasonOf(end.error)}`)
    else if (files.length === 0) warn(nothingRan(recorder.workerCount, output))
    for (const file of files) report(file)
    if (files.length > 0) warn('A recording holds real data: every argument, answer and file that the snippets saw.')
  } catch (error) {
    warn(`error: the recording was not saved: ${messageOf(error)}`)
  }
  for (const stopListening of listeners) stopListening()
  if (end.signal) process.kill(process.pid, end.signal)
  return end.code
}

/** Before the command starts, since its run may be hard to have again. */
async function refuseUnwritable(path: string): Promise<void> {
  const found = await stat(path).catch(() => null)
  if (path === '-' || found?.isDirectory()) throw new FileError('a recording needs the name of a file, such as run.py')
  await Promise.all([dirname(path), ...(found ? [path] : [])].map((each) => access(each, constants.W_OK))).catch(
    (error: unknown) => Promise.reject(new FileError(`cannot be written: ${reasonOf(error)}`)),
  )
}

function nothingRan(workerCount: number, output: string): string {
  const cause =
    workerCount > 0
      ? 'The command started a Monty worker, and gave it no code: perhaps the model never called its code tool.'
      : 'The command started no worker through MONTY_BIN. Check that it gets as far as running code, that it passes no binary_path=, that it does not set or clear MONTY_BIN (as sudo and docker do), and that its Monty is not a remote one.'
  return `Nothing ran on Monty, so ${output} was not written. ${cause}`
}

function report({ path, document, notes }: RecordedFile): void {
  const snippets = document.cells.filter(isSnippet)
  const calls = snippets.reduce((sum, { recorded }) => sum + (recorded?.calls?.length ?? 0), 0)
  const failed = snippets.findIndex(({ recorded }) => recorded?.error)
  const failure = failed < 0 ? '' : ` The first failure is in snippet ${failed + 1}.`
  warn(
    `Recorded ${counted(snippets.length, 'snippet')} and ${counted(calls, 'call')} in ${path}, under the profile ${document.settings.profile}.${failure}`,
  )
  for (const note of notes) warn(`  ${note}`)
}
