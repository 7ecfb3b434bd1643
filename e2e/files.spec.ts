import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { expect, test } from './fixtures'
import { Playground, ROOT } from './playground'
import { isRunning, workersOf } from './processes'

const SESSION = '# %% [markdown]\n# A **note**\n\n# %%\nn = 2\n\n# %%\nn * 3\n#=> 6\n'

test('a file opens as recorded, runs, saves, and follows the disk', async ({ launch, folder }) => {
  const path = folder.write('my séance.py', SESSION)
  const app = await launch({ args: [path] })
  await expect(app.cell(2)).toContainText(/recorded.*6/)
  await app.button('Run All').click()
  await expect(app.cell(2)).toHaveClass(/done/)
  await app.run('n + 1')
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  expect(readFileSync(path, 'utf8')).toContain('n + 1\n#=> 3\n')

  folder.write('my séance.py', "# %%\n'from disk'\n")
  await expect(app.cells).toHaveText([/from disk/])
  await app.run("'mine'")
  folder.write('my séance.py', "# %%\n'again'\n")
  await app.button('Load from disk').click()
  await expect(app.cells).toHaveText([/again/])
})

test('a second launch and a dropped file open in the first window', async ({ launch, folder }) => {
  const app = await launch()
  spawn(
    process.env.ELECTRON_EXEC_PATH,
    [ROOT, '--no-sandbox', `--user-data-dir=${folder.profile}`, folder.write('second.py', SESSION)],
    { stdio: 'ignore' },
  )
  await expect(app.page).toHaveTitle(/second\.py/)
  await expect(app.cell(1)).toBeVisible()
  await app.drop([folder.write('dropped.py', SESSION)])
  await expect(app.page).toHaveTitle(/dropped\.py/)
  await app.command(`Open Recent: ${folder.path}/second.py`)
  await expect(app.page).toHaveTitle(/second\.py/)
})

test('a failed save says why, and keeps the work', async ({ app, folder }) => {
  await app.run('1 + 1')
  await app.answerDialogs({ path: `${folder.path}/absent/a.py` })
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.page.getByRole('alert').filter({ hasText: 'Not saved' })).toContainText('no such file or folder')
  await expect(app.status).not.toContainText('Saved')
  await expect(app.cells).toHaveCount(1)
})

test('kill -9 in the middle of typing loses at most the last second', async ({ launch }) => {
  const app = await launch()
  await app.setStubs('def kept() -> int: ...')
  await app.page.getByRole('radio', { name: 'Warn' }).click()
  await app.run('n = 41 + 1\nn')
  await app.page.keyboard.type('# typed early ')
  const until = Date.now() + 1_000
  while (Date.now() < until) await app.page.keyboard.type('.', { delay: 30 })
  app.electron.process().kill('SIGKILL')

  const again = await launch()
  await expect(again.prompt).toContainText('# typed early')
  await expect(again.stubs).toContainText('kept')
  await expect(again.cell(1)).toContainText(/recorded.*42/s)
  await expect(again.page.getByRole('radio', { name: 'Warn' })).toBeChecked()
  await expect(again.button('Run All')).toBeVisible()
})

test('a page that is loaded in the middle of a run shows each line of its output once', async ({
  app,
  app: { page },
}) => {
  const cell = await app.start("import time\nfor n in range(999):\n    print(n, end=' ')\n    time.sleep(0.01)")
  const printed = async () => (await cell.locator('.outcome pre').innerText()).trim().split(' ').map(Number)
  await expect.poll(async () => (await printed()).length).toBeGreaterThan(1)
  await page.reload()
  const before = (await printed()).length
  await expect.poll(async () => (await printed()).length).toBeGreaterThan(before)
  const numbers = await printed()
  await expect(app.button('Stop')).toBeVisible()
  expect(numbers).toEqual([...numbers.keys()])
})

test('the page comes back after a renderer crash, with the session live', async ({ launch, folder }) => {
  const app = await launch()
  await app.run('n = 5')
  await app.write('n + 1')
  await expect(app.verdict).toContainText('Runs.')

  const crashed = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  )
  process.kill(crashed, 'SIGKILL')

  // Playwright gives a crashed page up for good, so the new one needs a new connection.
  const [port] = readFileSync(`${folder.profile}/DevToolsActivePort`, 'utf8').split('\n')
  await expect.poll(() => isRunning(crashed)).toBe(false)
  const reloadedPage = async () => (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts()[0].pages()[0]
  await expect.poll(reloadedPage).toBeTruthy()
  const again = new Playground(app.electron, await reloadedPage())
  await expect(again.prompt).toContainText('n + 1')
  await again.button('Run').click()
  await expect(again.cell(2).locator('.outcome')).toHaveText('6')
})

test('corrupt and newer drafts are set aside and named', async ({ launch, folder }) => {
  folder.write('profile/drafts/bad.json', '{"format": 1, "te')
  folder.write('profile/drafts/new.json', '{"format": 99}')
  const app = await launch()
  await expect(app.page.getByLabel('Notifications')).toContainText(/bad\.json[\s\S]*new\.json/)
  const kept = readdirSync(folder.profile, { recursive: true }).filter((name) => /(bad|new)\.json/.test(name))
  expect(kept.map((name) => readFileSync(`${folder.profile}/${name}`, 'utf8')).sort()).toEqual([
    '{"format": 1, "te',
    '{"format": 99}',
  ])
})

test('edit, rewind, undo, branch, note, find and copy', async ({ app, app: { page } }) => {
  await app.run('n = 1')
  await app.run('n * 111')
  await app.act(1, 'Edit and replay')
  await app.write('n = 2')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(2)).toContainText(/changed.*222/)
  await app.act(1, 'Rewind to here')
  await expect(app.cells).toHaveCount(1)
  await app.button('Undo Rewind').click()
  await app.command('Add Note')
  await expect(page.getByText('Editing a note')).toBeVisible()
  await app.write('A **bold** note')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.last.locator('strong')).toHaveText('bold')
  expect(await app.copiedBy(() => app.command('Copy Session'))).toMatch(/1\.7\.0[\s\S]*n \* 111[\s\S]*222/)
  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.type('222')
  await expect(page.getByRole('search')).toContainText('1 of 1')
  await page.keyboard.press('Escape')
  await app.act(1, 'Branch from here')
  await expect(app.cells).toHaveCount(1)
  await expect(await app.run('n')).toHaveText('2')
})

test('one tab runs while another is used, and idle tabs hold no workers', async ({ launch }) => {
  const app = await launch()
  await app.start('import time\nwhile True: time.sleep(1)')
  const newTab = async (number) => {
    await app.page.keyboard.press('ControlOrMeta+n')
    await expect(app.page).toHaveTitle(new RegExp(`Untitled ${number} `))
    await expect(await app.run(`n = ${number}\nn`)).toHaveText(String(number))
  }
  await newTab(2)
  await app.page.waitForTimeout(1_000)
  const withTwo = workersOf(app).length
  for (let number = 3; number <= 8; number++) await newTab(number)
  await expect.poll(() => workersOf(app).length).toBeLessThanOrEqual(withTwo)
  await app.page.keyboard.press('Control+Tab')
  await expect(app.button('Stop')).toBeVisible()
})
