// The window under load. Times run from a key's event to the change in the DOM, and are taken inside the page.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Playground } from '../playground'
import { memoryOf, workersOf } from '../processes'
import { buildBareApp, launchBareApp } from './bare-app'
import { baseline, paired } from './baseline'
import { functions, history, median, percentile, report, sampled, sessionFile } from './report'

const PAUSE_MS = 300

export async function opened(scratch, count) {
  const path = join(scratch, `${count}.py`)
  writeFileSync(path, sessionFile(history(count)))
  const app = await Playground.launch(join(scratch, `profile ${count} ${performance.now()}`), { args: [path] })
  await app.button('Run All').click()
  await expect(app.page.locator('.banner')).toHaveCount(0, { timeout: 1_800_000 })
  return app
}

/** @param condition JavaScript that becomes true */
export async function afterKey({ page }, key, condition, { untilPainted = false } = {}) {
  await page.evaluate(`void (window.measured = new Promise((resolve) => {
    const text = (selector) => [...document.querySelectorAll(selector)].at(-1)?.textContent ?? ''
    let start
    const pressed = (event) => { start = event.timeStamp }
    addEventListener('keydown', pressed, true)
    const observer = new MutationObserver(() => {
      if (start === undefined || !(${condition})) return
      observer.disconnect()
      removeEventListener('keydown', pressed, true)
      const end = () => resolve(performance.now() - start)
      if (${untilPainted}) requestAnimationFrame(() => setTimeout(end))
      else end()
    })
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true })
  }))`)
  await page.keyboard.press(key)
  return page.evaluate('window.measured')
}

export async function ready(app, source, verdict = 'Runs.') {
  await app.write(source)
  await expect(app.verdict).toContainText(new RegExp(verdict), { timeout: 30_000 })
  await app.page.waitForTimeout(PAUSE_MS)
}

const squiggles = (app) =>
  sampled(40, async (n) => {
    await ready(app, `${n} + 1`)
    return afterKey(app, '+', "document.querySelector('.prompt-editor .squiggly-error')")
  })

let serial = 1_000_000
const results = (app, count) =>
  sampled(count, async () => {
    await ready(app, `${++serial} + 0`)
    return afterKey(app, 'Control+Enter', `text('.outcome').includes('${serial}')`)
  })

async function floorOfAResult(folder, scratch) {
  const electron = await launchBareApp(folder, join(scratch, 'floor'))
  const page = await electron.firstWindow()
  await page.locator('.view-line').waitFor()
  const samples = await sampled(20, async () => {
    await page.evaluate(`editor.setValue('${++serial} + 0')`)
    await page.waitForTimeout(PAUSE_MS)
    return afterKey({ page }, 'Control+Enter', `text('.outcome').includes('${serial}')`)
  })
  await electron.close()
  // The playground has been running for a while too.
  return median(samples.slice(10))
}

export async function typing(scratch) {
  const floor = await buildBareApp('floor')
  const app = await opened(scratch, 100)
  await paired(
    'Run to result in the DOM, 100 snippets / ipykernel',
    1.8,
    async () => median(await results(app, 10)),
    () => baseline('kernel'),
    () => floorOfAResult(floor, scratch),
  )
  report('Keystroke to squiggle, p95, 100 snippets', percentile(await squiggles(app), 0.95), { goal: 50 })
  const previews = await sampled(20, async (n) => {
    await ready(app, `s2 * 0 + ${n + 1}0`)
    return afterKey(app, '7', `text('.preview').includes('${n + 1}07')`)
  })
  report('Keystroke to preview, 100 snippets', median(previews), { goal: 100 })
  const completions = await sampled(20, async () => {
    await ready(app, 'v0')
    const ms = await afterKey(app, '.', "text('.suggest-widget .monaco-list-rows').includes('append')")
    await app.page.keyboard.press('Escape')
    return ms
  })
  report('Keystroke to completion list, 100 snippets', median(completions), { goal: 50 })
  await app.electron.close()

  const long = await opened(scratch, 1_000)
  report('Keystroke to squiggle, p95, 1,000 snippets', percentile(await squiggles(long), 0.95), { goal: 100 })
  await long.electron.close()
}

const WATCH_STALLS = `{
  let last = performance.now()
  globalThis.longest = 0
  globalThis.watch ??= setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now() }, 1)
}`

const inMain = (app, code) => app.electron.evaluate((_, code) => new Function(code)(), code)

async function mainStallDuring(app, work) {
  await inMain(app, WATCH_STALLS)
  await work()
  return inMain(app, 'return longest')
}

export async function floods(scratch) {
  const app = await opened(scratch, 4)
  await app.setStubs('def tick() -> int:\n    return 1')
  const inBoth = (code) => Promise.all([inMain(app, code), app.page.evaluate(`(() => {${code}})()`)])
  for (const [name, source] of [
    ['an endless loop', 'while True: pass'],
    ['a print flood', "while True: print('x' * 1000)"],
    ['a host-call flood', 'while True: tick()'],
  ]) {
    const rounds = await sampled(3, async () => {
      await app.write(source)
      await app.page.waitForTimeout(1_000)
      await inBoth(WATCH_STALLS)
      await app.page.keyboard.press('Control+Enter')
      await app.page.waitForTimeout(2_000)
      return [await afterKey(app, 'Escape', "text('.activity') === 'Ready'"), ...(await inBoth('return longest'))]
    })
    const [stop, main, page] = [0, 1, 2].map((at) => median(rounds.map((round) => round[at])))
    report(`Stop to ready in ${name}`, stop, { goal: 100 })
    report('  longest stall of the main process', main, { goal: 50 })
    report('  longest stall of the renderer', page, { goal: 50 })
  }

  await ready(app, `${functions(3_100)}1`)
  const typeInLarge = () =>
    sampled(5, (n) => afterKey(app, '1', `text('.prompt-editor').includes('${'1'.repeat(n + 2)}')`))
  const stalls = await sampled(1, () =>
    mainStallDuring(app, async () => {
      await typeInLarge()
      await app.page.waitForTimeout(3_000)
    }),
  )
  report('Typing in a 190 KB snippet: longest stall of the main process', median(stalls), { goal: 50 })
  await app.electron.close()
}

/** The 95th percentile of 200 frames. */
export async function scrollingFrame({ page }, selector, pixels) {
  const frames = await page.evaluate(`(async () => {
    const times = []
    for (let frame = 0; frame < 200; frame++) {
      document.querySelector('${selector}').scrollTop += ${pixels}
      times.push(await new Promise(requestAnimationFrame))
    }
    return times.slice(1).map((time, at) => time - times[at])
  })()`)
  return percentile(frames, 0.95)
}

export async function scale(scratch) {
  const small = await opened(scratch, 500)
  await results(small, 3)
  const before = memoryOf(small.electron.process().pid)
  const workersWith = async (from, to) => {
    for (let tabs = from; tabs < to; tabs++) {
      await small.page.keyboard.press('Control+n')
      await expect(small.cells).toHaveCount(0)
      await small.run('n = 1')
    }
    await small.page.waitForTimeout(2_000)
    return workersOf(small).length
  }
  const withTwo = await workersWith(1, 2)
  report('Workers with twenty idle tabs / two', await workersWith(2, 20), { against: withTwo, goal: 1, unit: '' })
  await small.electron.close()

  const app = await opened(scratch, 5_000)
  report('Run to result, 5,000 snippets', median(await results(app, 3)))
  report('Memory, 5,000 snippets / 500', memoryOf(app.electron.process().pid), { against: before, goal: 2, unit: 'MB' })
  await ready(app, '1')
  report(
    'Keystroke to character, 5,000 snippets',
    median(
      await sampled(10, (n) =>
        afterKey(app, '1', `text('.prompt-editor .view-line').startsWith('${'1'.repeat(n + 2)}')`),
      ),
    ),
  )
  const save = async () =>
    report('Save, 5,000 snippets', await afterKey(app, 'Control+s', "text('.status-bar').includes('Saved')"))
  report('  longest stall of the main process', await mainStallDuring(app, save), { goal: 50 })
  report('Frame while scrolling 5,000 snippets, p95', await scrollingFrame(app, '[role=log]', -60))
  await app.electron.close()
}
