// The engine, beside the official Python client.

import { realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '@shared/settings'
import { snippet } from '@shared/transcript'
import { dryFeed } from '../../electron/engine/analysis/ty/dry-feed'
import { EMPTY_DOCUMENT } from '../../electron/engine/files/document'
import { Catalog } from '../../electron/engine/host/declarations/catalog'
import { pythonOrigin } from '../../electron/engine/host/tools/python/python-origin'
import { openPythonTools } from '../../electron/engine/host/tools/python/python-tools'
import { Toolbox } from '../../electron/engine/host/tools/toolbox'
import { measureReference } from '../../electron/engine/learn/reference'
import { runFeed } from '../../electron/engine/monty/feed'
import { Outline } from '../../electron/engine/python/outline'
import { startServices } from '../../electron/engine/session/services'
import { Session } from '../../electron/engine/session/session'
import { baseline, paired } from './baseline'
import { history, median, report, sampled, timed } from './report'

export async function engine(scratch) {
  const services = await startServices()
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
  const context = await session.analyser.context(session.startBefore(null))
  let edits = 0
  await paired(
    'Warm check, 100 snippets / official client',
    1,
    () => medianOf(1_000, () => checker.check(context, `f1('${edits++}')`)),
    () => baseline('check', history(100)),
    () =>
      pool.use({ typeCheck: { stubs: context.stubs, format: 'json' } }, (worker) =>
        medianOf(1_000, () => dryFeed(worker, `f1('${edits++}')`, false)),
      ),
  )

  const hosted = open('def double(n: int) -> int:\n    return n * 2')
  await paired(
    "Call to a stub's body / official client's host call",
    2,
    async () => (await medianOf(3, () => succeeding(hosted, 'for n in range(5000):\n    double(n)'))) / 5_000,
    () => baseline('call'),
  )

  writeFileSync(join(scratch, 'tools.py'), 'def double(n: int) -> int:\n    return n * 2')
  const source = await openPythonTools(pythonOrigin(join(scratch, 'tools.py')))
  const tooled = open()
  tooled.host.setToolbox(new Toolbox([source], false, async () => null))
  await paired(
    "Call to a Python tool / official client's host call",
    3,
    async () => (await medianOf(3, () => succeeding(tooled, 'for n in range(2000):\n    double(n)'))) / 2_000,
    () => baseline('call'),
  )
  await source.close()

  const diskPath = realpathSync(scratch)
  writeFileSync(join(diskPath, 'rows.csv'), 'région,12345,3.25\n'.repeat(526_316))
  const reading = "len(open('/data/rows.csv').read())"
  await paired(
    'Reading a 10 MB file / official client',
    1.3,
    async () => {
      const mounted = new Session(services, { ...EMPTY_DOCUMENT, folders: [{ diskPath, mountPath: '/data' }] })
      return medianOf(9, () => succeeding(mounted, reading)).finally(() => mounted.dispose())
    },
    () => baseline('read', [diskPath, reading]),
  )

  const functions = Array.from(
    { length: 2_000 },
    (_, n) => `def tool_${n}(name: str, count: int = ${n}) -> list[str]: ...\n`,
  ).join('')
  const large = open(functions)
  report(
    'Live check of a snippet against 2,000 stubs',
    await medianOf(20, (n) => large.analyser.check(large.startBefore(null), `tool_${n}(1)`)),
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
  const snippets = history(2_000)
  const runUnchecked = async () => {
    const cells = snippets.map((source) => snippet(source))
    const settings = { ...DEFAULT_SETTINGS, typeCheck: 'off' }
    const unchecked = new Session(services, { ...EMPTY_DOCUMENT, settings, cells })
    const ms = await timed(() => unchecked.revisions.runAll())
    if (unchecked.view.cells.some(({ result }) => result.status !== 'ok')) throw new Error('A snippet failed.')
    await unchecked.dispose()
    return ms
  }
  const parseAndFeed = () =>
    pool.use({}, (worker) =>
      timed(async () => {
        for (const code of snippets) {
          void new Outline(code)
          await runFeed(worker, { kind: 'feed', code }, { limits: {} })
        }
      }),
    )
  await paired(
    '2,000 unchecked snippets / official client',
    2,
    runUnchecked,
    () => baseline('unchecked', snippets),
    parseAndFeed,
  )
  pool.close()
}
