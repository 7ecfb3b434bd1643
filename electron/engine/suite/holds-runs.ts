import { isJsonFile } from '../files/disk'
import { filesBelow, mayBeSession } from '../files/find-sessions'
import { isTraceFile } from '../importing/runs/traces/import-trace'

const MAX_TRIED_FILES = 50

/** Tells a folder of runs from a folder of data, by its first few files. */
export async function holdsRuns(folder: string): Promise<boolean> {
  const files = await filesBelow(folder).catch(() => [])
  for (const file of files.filter((each) => /\.py$/i.test(each) || isJsonFile(each)).slice(0, MAX_TRIED_FILES))
    if (await (isJsonFile(file) ? isTraceFile(file) : mayBeSession(file))) return true
  return false
}
