// The command line as a whole process, start-up included.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { ROOT } from '../playground'
import { baseline, paired } from './baseline'
import { functions, history, sessionFile, timed } from './report'

const command = (args, input) =>
  timed(() => execFileSync(process.execPath, [join(ROOT, 'scripts/launch.mjs'), ...args], { input }))

export async function commands() {
  await paired(
    '`check` on a snippet of 3,000 functions / of 300',
    5,
    () => command(['check', '-'], functions(3_000)),
    () => command(['check', '-'], functions(300)),
  )
  const snippets = history(1_000)
  await paired(
    '`run` on 1,000 checked snippets / official client',
    0.9,
    () => command(['run', '-'], sessionFile(snippets)),
    () => timed(() => baseline('run', snippets)),
  )
}
