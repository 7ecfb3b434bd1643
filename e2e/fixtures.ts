// What a window test gets: a folder, and an app. Starting Electron takes longer than most tests, so `app` is one that
// they share, each in a new tab. A test that quits it, kills it or needs a first launch uses `launch`.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { test as base, expect } from '@playwright/test'
import { hasDisplay } from '../scripts/setup/display.mjs'
import { DEFAULT_PREFERENCES } from '../shared/workspace'
import { Playground, ROOT } from './playground'

const EXAMPLE_STUBS = readFileSync(join(ROOT, 'resources/first-session.py'), 'utf8')
  .split(/# %%.*\n/)[1]
  .trimEnd()

const newFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'monty e2e é-')))
const remove = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 5 })
const isReady = (app) => expect(app.page.getByRole('textbox', { name: 'Snippet' })).toBeFocused({ timeout: 30_000 })

function copyFolder(name, from, to, filter) {
  if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name), { recursive: true, filter })
}

/** The reference is measured once, and handed from profile to profile. */
const copyReference = (from, to) =>
  copyFolder('monty-cache', from, to, (path) => /(monty-cache|reference-[^/]*\.json)$/.test(path))

/** V8's compiled code shortens a launch, so that too is handed on, between apps that have closed. */
const copyCodeCache = (from, to) => copyFolder('Code Cache', from, to)

async function keepPictureOfFailure(app, info) {
  if (info.status !== 'passed') await app?.page.screenshot({ path: info.outputPath('end.png') }).catch(() => {})
}

/** Windows on one display take the focus from each other, so each of Playwright's workers gets its own. */
async function startDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  process.env.DISPLAY = `:${Number(await once(server.stdout, 'data'))}`
  return server
}

function setShown(app, isShown) {
  return app?.electron.evaluate(
    ({ BrowserWindow }, method) => BrowserWindow.getAllWindows().at(-1)[method](),
    isShown ? 'show' : 'hide',
  )
}

/** Leaves one new tab, with the example's stubs, and nothing else that a test can have changed. */
async function startAfresh(app) {
  await app.page.evaluate(async () => {
    const { request } = window.playground
    for (const tabId of (await request('start', {})).value.order) await request('closeTab', { tabId })
  })
  for (const button of await app.page.locator('.toasts button').all())
    await button.click({ timeout: 500 }).catch(() => {})
  if (await app.dialog.isVisible()) await app.page.keyboard.press('Escape')
  await expect(app.cells).toHaveCount(0)
  await app.setStubs(`${EXAMPLE_STUBS}\n`)
  await expect(app.lens('forecast')).toBeVisible()
  await app.page.getByRole('textbox', { name: 'Snippet' }).focus()
}

export const test = base.extend({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const display = hasDisplay() ? null : await startDisplay()
      const shared = { profile: newFolder(), caches: newFolder(), app: undefined }
      await use(shared)
      await shared.app?.electron.close()
      remove(shared.profile)
      remove(shared.caches)
      display?.kill()
    },
    { scope: 'worker' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  folder: async ({}, use) => {
    const path = newFolder()
    const write = (name, content) => {
      mkdirSync(dirname(join(path, name)), { recursive: true })
      writeFileSync(join(path, name), content)
      return join(path, name)
    }
    await use({ path, write, profile: join(path, 'profile') })
    remove(path)
  },
  launch: async ({ folder, shared }, use, info) => {
    const launched = []
    await setShown(shared.app, false)
    copyReference(shared.profile, folder.profile)
    copyCodeCache(shared.caches, folder.profile)
    await use(async ({ waits = true, ...options } = {}) => {
      const app = await Playground.launch(folder.profile, options)
      launched.push(app)
      if (waits) await isReady(app)
      return app
    })
    await keepPictureOfFailure(launched.at(-1), info)
    for (const app of launched) await app.electron.close().catch(() => {})
    copyReference(folder.profile, shared.profile)
    copyCodeCache(folder.profile, shared.caches)
    expect(launched.flatMap(({ pageErrors }) => pageErrors)).toEqual([])
  },
  // It asks for the folder so that the folder outlives the tabs that watch files in it.
  app: async ({ shared, folder: _ }, use, info) => {
    if (!shared.app) {
      shared.app = await Playground.launch(shared.profile)
      await isReady(shared.app)
    }
    await setShown(shared.app, true)
    await startAfresh(shared.app)
    await use(shared.app)
    await keepPictureOfFailure(shared.app, info)
    expect(shared.app.pageErrors).toEqual([])
    const { value } = await shared.app.page.evaluate(() => window.playground.request('start', {}))
    expect(value.preferences, 'a test that changes a preference needs `launch`').toEqual(DEFAULT_PREFERENCES)
  },
})

export { expect }
