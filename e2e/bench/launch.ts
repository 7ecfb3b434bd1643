// Start-up and idle memory, beside a bare Electron window with Monaco.
import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Playground, ROOT } from '../playground'
import { memoryOf } from '../processes'
import { buildBareApp, launchBareApp } from './bare-app'
import { median, report, sampled, timed } from './report'

const IDLE_MS = 4_000

/** The other rows start Electron themselves. A user's command comes first, and here it starts one that ends at once. */
async function launcher(scratch) {
  writeFileSync(join(scratch, 'electron'), '#!/bin/sh\n', { mode: 0o755 })
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: scratch }
  const inNode = (...args) => timed(() => execFileSync(process.execPath, args, { env }))
  const rounds = await sampled(15, async () => [
    await inNode(join(ROOT, 'scripts/launch.mjs')),
    await inNode('-e', '0'),
  ])
  const [ours, against] = [0, 1].map((side) => median(rounds.map((round) => round[side])))
  report('The command, before it starts Electron / bare Node', ours, { against })
}

export async function launch(scratch) {
  await launcher(scratch)
  const [bare, cached, floor] = [
    await buildBareApp('editor'),
    await buildBareApp('cached'),
    await buildBareApp('floor'),
  ]
  const measure = async (start) => {
    const startedAt = performance.now()
    const electron = await start()
    const ms = performance.now() - startedAt
    await new Promise((idle) => setTimeout(idle, IDLE_MS))
    const megabytes = memoryOf(electron.process().pid)
    await electron.close()
    return { ms, megabytes }
  }
  const shows = (page, selector, text) =>
    page.waitForFunction(
      ([selector, text]) => document.querySelector(selector)?.textContent.includes(text),
      [selector, text],
      { polling: 10 },
    )
  const measureBare = (app, profile) =>
    measure(async () => {
      const electron = await launchBareApp(app, join(scratch, profile))
      await shows(await electron.firstWindow(), '.view-line', 'print')
      return electron
    })
  const launchEach = async (round) => ({
    ours: await measure(async () => {
      const profile = join(scratch, `first ${round}`)
      // A later launch keeps its caches, and shows the same example as the first.
      for (const name of ['workspace.json', 'drafts']) rmSync(join(profile, name), { recursive: true, force: true })
      const { page, electron } = await Playground.launch(profile)
      await shows(page, '.prompt-editor .view-line', 'cities')
      await page.keyboard.press('Control+Enter')
      await shows(page, '.outcome', '21.5')
      return electron
    }),
    theirs: await measureBare(bare, `bare ${round}`),
    floor: await measure(async () => {
      const electron = await launchBareApp(floor, join(scratch, `floor ${round}`))
      const page = await electron.firstWindow()
      await shows(page, '.view-line', 'print')
      await page.keyboard.press('Control+Enter')
      await shows(page, '.outcome', 'None')
      return electron
    }),
  })
  const rounds = await sampled(7, launchEach)
  const launchAgain = async () => ({ ...(await launchEach(0)), cached: await measureBare(cached, 'cached') })
  // Chromium keeps compiled code only from a script's second load on.
  const later = (await sampled(7, launchAgain)).slice(2)
  const of = (side, key, samples = rounds) => median(samples.map((round) => round[side][key]))
  report('First launch to first result / bare Monaco', of('ours', 'ms'), { against: of('theirs', 'ms'), goal: 1.2 })
  report('… its floor', of('floor', 'ms'), { against: of('theirs', 'ms') })
  const [again, against] = [of('ours', 'ms', later), of('cached', 'ms', later)]
  report('A later launch / bare Monaco with a code cache', again, { against, goal: 1 })
  report('… its floor', of('floor', 'ms', later), { against })
  report('A later launch / bare Monaco as it comes, with none', again, { against: of('theirs', 'ms', later) })
  report('Idle memory / bare Monaco', of('ours', 'megabytes'), {
    against: of('theirs', 'megabytes'),
    goal: 1.2,
    unit: 'MB',
  })
  report('… its floor', of('floor', 'megabytes'), { against: of('theirs', 'megabytes'), unit: 'MB' })
}
