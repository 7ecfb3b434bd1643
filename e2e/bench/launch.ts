// Start-up and idle memory, beside a bare Electron window with Monaco.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { _electron } from '@playwright/test'
import { build } from 'vite'
import { Playground, ROOT } from '../playground'
import { memoryOf } from '../processes'
import { median, report, sampled } from './report'

const IDLE_MS = 4_000
const BARE = {
  'package.json': '{"main": "main.cjs"}',
  'main.cjs':
    "const { app, BrowserWindow } = require('electron')\napp.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadFile('dist/index.html'))",
  'index.html': '<div style="height: 800px"></div><script type="module" src="./page.js"></script>',
  'page.js': `import * as monaco from 'monaco-editor/editor/editor.api'
import 'monaco-editor/features/register.all'
import 'monaco-editor/languages/definitions/python/register'
import Worker from 'monaco-editor/editor/editor.worker?worker'
self.MonacoEnvironment = { getWorker: () => new Worker() }
monaco.editor.create(document.querySelector('div'), { value: 'print(1)', language: 'python' })`,
}

export async function launch(scratch) {
  const bare = join(ROOT, '.runtime/bare-monaco')
  rmSync(bare, { recursive: true, force: true })
  mkdirSync(bare)
  for (const [name, text] of Object.entries(BARE)) writeFileSync(join(bare, name), text)
  await build({ root: bare, base: './', configFile: false, logLevel: 'error' })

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
  const launchBoth = async (round) => ({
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
    theirs: await measure(async () => {
      const electron = await _electron.launch({
        executablePath: process.env.ELECTRON_EXEC_PATH,
        args: [bare, `--user-data-dir=${join(scratch, `bare ${round}`)}`],
      })
      await shows(await electron.firstWindow(), '.view-line', 'print')
      return electron
    }),
  })
  const rounds = await sampled(7, launchBoth)
  // Chromium keeps compiled code only from a script's second load on.
  await launchBoth(0)
  const later = await sampled(5, () => launchBoth(0))
  const of = (side, key, samples = rounds) => median(samples.map((round) => round[side][key]))
  report('First launch to first result / bare Monaco', of('ours', 'ms'), { against: of('theirs', 'ms'), goal: 1.2 })
  report('A later launch / bare Monaco', of('ours', 'ms', later), { against: of('theirs', 'ms', later), goal: 1 })
  report('Idle memory / bare Monaco', of('ours', 'megabytes'), {
    against: of('theirs', 'megabytes'),
    goal: 1.2,
    unit: 'MB',
  })
}
