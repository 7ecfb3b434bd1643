// The command line as a whole process, start-up included.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { ROOT } from '../playground'
import { buildBareCommand } from './bare-command'
import { baseline, paired } from './baseline'
import { functions, history, sessionFile, timed } from './report'

const inNode = (args, input) => timed(() => execFileSync(process.execPath, args, { input, maxBuffer: 1e8 }))
const command = (args, input) => inNode([join(ROOT, 'scripts/launch.mjs'), ...args], input)

export async function commands() {
  await paired(
    '`check` on a snippet of 3,000 functions / of 300',
    5,
    () => command(['check', '-'], functions(3_000)),
    () => command(['check', '-'], functions(300)),
  )
  await paired(
    '`run` on one snippet / official client, whole processes',
    2,
    () => command(['run', '-'], '1 + 1'),
    () => timed(() => baseline('run', ['1 + 1'])),
  )
  const [unchecked, bare] = [history(2_000), await buildBareCommand()]
  const withoutStart = async (run) => (await run(unchecked)) - (await run(['1']))
  await paired(
    '`run --json` on 2,000 unchecked snippets / official client, without start-up',
    3,
    () => withoutStart((some) => command(['run', '-', '--json', '--type-check', 'off'], sessionFile(some))),
    () => baseline('unchecked', unchecked),
    () => withoutStart((some) => inNode([bare], JSON.stringify(some))),
  )
  const snippets = history(1_000)
  await paired(
    '`run` on 1,000 checked snippets / official client',
    0.85,
    () => command(['run', '-'], sessionFile(snippets)),
    () => timed(() => baseline('run', snippets)),
    () => inNode([bare, '--checked'], JSON.stringify(snippets)),
  )
}
