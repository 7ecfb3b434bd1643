// The engine and the command line, beside the official Python client.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { EMPTY_DOCUMENT } from '../../electron/engine/files/document'
import { Catalog } from '../../electron/engine/host/declarations/catalog'
import { measureReference } from '../../electron/engine/learn/reference'
import { runFeed } from '../../electron/engine/monty/feed'
import { startEngine } from '../../electron/engine/profiles'
import { Session } from '../../electron/engine/session/session'
import { ROOT } from '../playground'
import { history, median, report, sampled, sessionFile, timed } from './report'

const ROUNDS = 5

export function baseline(measure, snippets = []) {
  const packages = join(ROOT, '.runtime/baselines')
  const env = { ...process.env, PYTHONPATH: packages, MONTY_BIN: join(packages, 'bin/monty') }
  return Number(
    execFileSync('python3', [join(import.meta.dirname, 'baselines.py'), measure], {
      env,
      input: JSON.stringify(snippets),
      stdio: 'pipe',
    }),
  )
}

/** In turns, so that a busy moment hits both. */
export async function paired(measure, goal, ours, theirs) {
  const rounds = await sampled(ROUNDS, async () => [await ours(), await theirs()])
  report(measure, median(rounds.map(([own]) => own)), { against: median(rounds.map(([, other]) => other)), goal })
}

export async function engine() {
  const services = await startEngine()
  const { pool, checker } = services
  const open = (source = '') => {
    const session = new Session(services, { ...EMPTY_DOCUMENT, stubs: [{ module: null, source }] })
    session.setInUse(true)
    return session
  }
  const medianOf = async (count, work) => median(await sampled(count, (index) => timed(() => work(index))))
  const succeeding = async (session, source) => {
    const { result } = await session.run(source)
    if (result.status !== 'ok') throw new Error(JSON.stringify(result))
  }

  await paired(
    'Bare feed / official client',
    1,
    () =>
      pool.use({}, (worker) =>
        medianOf(5_000, async () => (await runFeed(worker, { kind: 'feed', code: '1 + 1' }, { limits: {} })).read()),
      ),
    () => baseline('feed'),
  )

  const session = open()
  for (const source of history(100)) await succeeding(session, source)
  const context = await session.checking.context(session.situation)
  let edits = 0
  await paired(
    'Warm check, 100 snippets / official client',
    1,
    () => medianOf(1_000, () => checker.check(context, `f1('${edits++}')`)),
    () => baseline('check', history(100)),
  )

  const hosted = open('def double(n: int) -> int:\n    return n * 2')
  await paired(
    "Call to a stub's body / official client's host call",
    2,
    async () => (await medianOf(3, () => succeeding(hosted, 'for n in range(5000):\n    double(n)'))) / 5_000,
    () => baseline('call'),
  )

  const functions = Array.from(
    { length: 2_000 },
    (_, n) => `def tool_${n}(name: str, count: int = ${n}) -> list[str]: ...\n`,
  ).join('')
  const large = open(functions)
  report(
    'Live check of a snippet against 2,000 stubs',
    await medianOf(20, (n) => large.checking.check(large.situation, `tool_${n}(1)`)),
    { goal: 100 },
  )
  report(
    'Live check of an edit to 2,000 stubs',
    await medianOf(20, (n) =>
      services.stubChecker.check(
        Catalog.of([{ module: null, source: `${functions}def edited(n${n}: int) -> int: ...` }]),
      ),
    ),
    { goal: 100 },
  )
  report('Building the reference', await timed(() => measureReference(pool)), { goal: 3_000 })
  pool.close()

  const snippets = history(1_000)
  const run = () =>
    execFileSync(process.execPath, [join(ROOT, 'scripts/launch.mjs'), 'run', '-'], { input: sessionFile(snippets) })
  await paired(
    '`run` on 1,000 checked snippets / official client',
    1,
    () => timed(run),
    () => timed(() => baseline('run', snippets)),
  )
}
