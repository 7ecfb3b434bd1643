// `report` on a night's recordings, a change tried on them, and `grade` on a class.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { builtCli, LAUNCHER, PYTHON_ENV } from '../../electron/cli/testing/cli'
import { BILLING, NIGHT, recordNight } from '../../electron/engine/suite/testing/night'
import { ROOT } from '../playground'
import { report, timed } from './report'

const MORE = [
  "customer = await get_customer(name='ada')\ncustomer['plan']",
  "rows = await list_invoices(customer='ada')\nlen(rows)",
  "{row['id']: row.get('note') for row in rows}",
  "print('Done with', len(rows))",
]

/** @returns its time and the peak memory of its own process, which Linux keeps */
async function measured(args, cwd) {
  const child = spawn(process.execPath, [LAUNCHER, ...args], {
    cwd,
    env: { ...process.env, ...PYTHON_ENV },
    stdio: 'ignore',
  })
  let megabytes = 0
  const poll = setInterval(() => {
    megabytes =
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? megabytes * 1e3) / 1e3
  }, 100)
  const ms = await timed(() => once(child, 'exit'))
  clearInterval(poll)
  if (child.exitCode !== 0) throw new Error(`${args.join(' ')} failed.`)
  return { ms, megabytes }
}

/** Each learner has answers of their own, half of them wrong, and one in twenty has a loop that never ends. */
export async function marking(cwd) {
  const lesson = `${ROOT}/resources/lessons/04-host-functions.py`
  const { stdout: handout } = await builtCli(['export', lesson, '--to', 'handout'])
  mkdirSync(`${cwd}/class`)
  for (let n = 0; n < 200; n++) {
    const answers = [
      `def readings(cities):\n    return {c: get_temperature(c) + ${n % 2} for c in cities if c != 'Atlantis'}`,
      `def by_name(ids):\n    names = {n: get_user(n)['name'] for n in ids}\n    return sorted(ids, key=lambda n: names[n])`,
      n % 20 === 0 ? 'def once_each(keys, f):\n    while True: pass' : 'def once_each(keys, f):\n    return []',
    ]
    writeFileSync(`${cwd}/class/${n}.py`, [handout, ...answers].join(`\n# %%\n# Learner ${n}\n`))
  }
  report('`grade` on 200 learners', (await measured(['grade', lesson, 'class'], cwd)).ms, { goal: 30_000 })
}

export async function reports(cwd) {
  const fiveOf = (snippets) => [...snippets, ...MORE.slice(0, 5 - snippets.length)]
  const kinds = Object.values(
    await recordNight(
      'pydantic-ai',
      Object.fromEntries(Object.entries(NIGHT).map(([name, snippets]) => [name, fiveOf(snippets)])),
    ),
  )
  for (const count of [1_000, 10_000]) {
    mkdirSync(`${cwd}/${count}`)
    // No two runs have the same snippets, so that nothing is answered from a cache.
    for (let n = 0; n < count; n++)
      writeFileSync(
        `${cwd}/${count}/run-${n}.py`,
        kinds[n % kinds.length].replaceAll("'ada'", `'ada${n}'`).replaceAll('# %%\n', `# %%\n# Run ${n}\n`),
      )
  }
  writeFileSync(`${cwd}/tools.py`, BILLING.replace('total: str', 'total: float'))

  const [few, many] = [await measured(['report', '1000'], cwd), await measured(['report', '10000'], cwd)]
  report('`report` on 1,000 recordings', few.ms, { goal: 5_000 })
  report('`report` on 10,000 / on 1,000', many.ms, { against: few.ms, goal: 10 })
  report('… its peak memory', many.megabytes, { goal: 1_000, unit: 'MB' })
  const [tried, tested] = [
    await measured(['report', '1000', '--tools', 'tools.py'], cwd),
    await measured(['test', '1000'], cwd),
  ]
  report('A change to a tool that all 1,000 use / `test` on them', tried.ms, { against: tested.ms, goal: 0.5 })
}
