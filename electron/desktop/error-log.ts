// Faults of our own that nothing else has handled. They go to a file that a bug report can include.
import { appendFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'

const MAX_LOG_BYTES = 1_000_000

/** @returns the log's path */
export function logError(where: string, error: unknown): string {
  const path = join(app.getPath('userData'), 'errors.log')
  const entry = `${new Date().toISOString()} ${where}: ${(error instanceof Error && error.stack) || String(error)}`
  console.error(entry)
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`)
    appendFileSync(path, `${entry}\n`, { mode: 0o600 })
  } catch {
    // The disk may be what failed, and the console has it.
  }
  return path
}
