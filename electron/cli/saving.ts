// Writing a session or an export from the command line, where it may hold real data.
import { fchmodSync, fstatSync } from 'node:fs'
import {
  bytesOf,
  type Engine,
  FileError,
  OWNER_ONLY,
  readBytes,
  type Session,
  type SessionDocument,
  saveSessionFile,
  withFileNameInErrors,
} from '../engine/api'
import type { Input } from './options'
import { warn } from './text'

export interface SavingOptions {
  keepSecrets?: boolean
}

export const KEEP_SECRETS_OPTION = ['--keep-secrets', 'write tokens, passwords and keys as they are, unmasked'] as const

/**
 * @param session the one whose results the document holds
 * @returns whether that changed the file
 */
export async function rewrite(
  engine: Engine,
  path: string,
  { opened }: Input,
  clear: SessionDocument,
  session: Pick<Session, 'document' | 'hasUsedTools'>,
  { keepSecrets }: SavingOptions,
): Promise<boolean> {
  const { document, report } = keepSecrets
    ? { document: clear, report: null }
    : await engine.maskSecrets(clear, { saved: opened.document, ranAs: session.document })
  if (bytesOf(document, opened).equals(opened.bytes)) return false
  if (session.hasUsedTools)
    warn(
      `${path}: warning: it will hold what real tools answered, which may be private data. Look before you share it.`,
    )
  const { warning } = await withFileNameInErrors(path, async () => {
    if (!opened.bytes.equals(await readBytes(path)))
      throw new FileError('it was changed while its snippets ran, so it was not updated')
    return saveSessionFile(path, document, opened)
  })
  if (report) warn(`${path}: ${report}`)
  if (warning) warn(`${path}: warning: ${warning}`)
  return true
}

/** With `> run.py` the shell has just made the file, for anyone to read. Call this before real data goes into it. */
export function makeOutputPrivate(): void {
  try {
    const output = fstatSync(process.stdout.fd)
    if (output.isFile() && output.size === 0) fchmodSync(process.stdout.fd, OWNER_ONLY)
  } catch {
    // Some file systems have no modes.
  }
}
