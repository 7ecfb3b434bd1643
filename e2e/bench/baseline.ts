// What the playground is measured against: the official Python client and ipykernel.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { median, report, sampled } from './report'

const ROUNDS = 5

export function baseline(measure, snippets = []) {
  const packages = join(import.meta.dirname, '../../.runtime/baselines')
  // With no bytecode, the baseline would compile its packages at every start.
  const env = {
    ...process.env,
    PYTHONPATH: packages,
    PYTHONDONTWRITEBYTECODE: '',
    MONTY_BIN: join(packages, 'bin/monty'),
  }
  return Number(
    execFileSync('python3', [join(import.meta.dirname, 'baselines.py'), measure], {
      env,
      input: JSON.stringify(snippets),
      stdio: 'pipe',
    }),
  )
}

/** In turns, so that a busy moment hits both. @param floor the same path, with the playground's own work taken out */
export async function paired(measure, goal, ours, theirs, floor) {
  const rounds = await sampled(ROUNDS, async () => [await ours(), await theirs(), await floor?.()])
  const [own, against, least] = [0, 1, 2].map((side) => median(rounds.map((round) => round[side])))
  report(measure, own, { against, goal })
  if (floor) report('… its floor', least, { against })
}
