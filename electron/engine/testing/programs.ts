// Runs a program as it is on CPython, and as Fix all leaves it on Monty, with the type check on.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { streamText } from '@shared/results'
import { fixDraft, runDraft } from '../port/porting'
import { cpython } from './cpython'
import { readCase } from './sessions'

export const TRAP_FILES = readdirSync(join(import.meta.dirname, 'cases/traps')).map((file) => `traps/${file}`)

/** Each starts at a `# %% name` line. */
export function programsIn(file) {
  return readCase(file)
    .split(/^# %% /m)
    .slice(1)
    .map((text) => [text.slice(0, text.indexOf('\n')), text.slice(text.indexOf('\n') + 1)])
}

/** Runs `source` on Monty and `original` on CPython. */
export async function compareDraft(session, source, original) {
  const compare = await runDraft(session, { source, editing: null }, cpython)
  return (await compare([original]))[0]
}

export async function fixAndCompare(sessions, source, options?) {
  const session = sessions.open(options)
  const port = await fixDraft(session, { source, editing: null })
  const left = port.left.map(
    ({ line, message, help }) => `${port.source.split('\n')[line - 1]}: ${message} ${help ?? ''}`,
  )
  const compared = await compareDraft(session, port.source, source)
  await session.dispose()
  const [monty, theirs] = [compared.monty, compared.cpython].map(({ output, value, error }) => ({
    printed: streamText(output, 'stdout').split('\n'),
    logged: streamText(output, 'stderr').split('\n'),
    value,
    error,
  }))
  return { port, left, monty, cpython: theirs }
}
