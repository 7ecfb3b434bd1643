// A folder of runs in the window.
import { readFileSync } from 'node:fs'
import { builtCli } from '../electron/cli/testing/cli'
import { NIGHT, recordNight } from '../electron/engine/suite/testing/night'
import { expect, test } from './fixtures'

test('a dropped folder gives a report, leads to the failing line, tries a change and follows the folder', async ({
  app,
  folder,
}) => {
  const { note, ...night } = Object.fromEntries(
    Object.entries(await recordNight('pydantic-ai', NIGHT)).map(([name, text]) => [name.slice(0, -3), text]),
  )
  for (const [name, text] of Object.entries(night)) folder.write(`runs/${name}.py`, text)
  await app.drop([`${folder.path}/runs`])
  const runs = app.page.getByRole('region', { name: 'Runs' })
  const causes = runs.getByRole('list', { name: 'Causes' }).getByRole('button')
  await expect(causes.first()).toContainText('total from list_invoices is text, and is used as a number4')
  await app.screenshot('report')
  await causes.filter({ hasText: 'yield' }).click()
  await expect(runs).toContainText('Fix all would have rescued 1 of 1')

  folder.write('runs/note.py', note)
  await expect(runs).toContainText('19 files')
  const stubs = note.split(/^# %%.*\n/m)[1].replace('total: str', 'total: float')
  await app.answerDialogs({ path: folder.write('new.pyi', stubs) })
  await app.button('Try a change…').click()
  await app.button('4 cured').click()
  await runs.getByRole('button', { name: /^sum2.py: snippet 2/ }).click()
  await expect(runs).toContainText('+ #=> 24.99')
  await app.screenshot('report-change')
  await app.answerDialogs({ path: `${folder.path}/report.html` })
  await app.button('Export as HTML…').click()
  await expect(app.page.locator('.toasts')).toContainText('Saved')
  const page = readFileSync(`${folder.path}/report.html`, 'utf8')
  expect(page).toContain('1 broken, 4 cured')
  expect(page).not.toContain(folder.path)

  await causes.first().click()
  await app.button('sum2.py, snippet 2, line 3').click()
  await expect(app.cell(2).locator('.marked-line')).toContainText("owed += row['total']")
  await app.button('Make it a red test').click()
  await app.screenshot('report-run')
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  expect((await builtCli(['test', `${folder.path}/runs/sum2.py`])).code).toBe(1)
})

test("a folder opens from the command line, takes no session's command, and is there after a relaunch", async ({
  launch,
  folder,
}) => {
  folder.write('runs/a.py', '# %%\nx = 1\nx / 0\n#!> ZeroDivisionError: division by zero\n')
  const first = await launch({ args: [`${folder.path}/runs`], waits: false })
  await expect(first.page.getByRole('region', { name: 'Runs' })).toContainText('ZeroDivisionError')
  await first.page.keyboard.press('ControlOrMeta+Enter')
  await expect(first.page.locator('.toasts')).toContainText('this tab shows a folder')
  await first.electron.close()

  const app = await launch({ waits: false })
  await app.button('a.py, snippet 1').click()
  await expect(app.cell(1).locator('.marked-line')).toContainText('x / 0')
  await app.button('Close runs/').click({ force: true })
  await expect(app.button('runs/')).toBeHidden()
})

test('a session keeps the files that it read from a real folder', async ({ app, folder }) => {
  folder.write('data/a.txt', 'kept')
  await app.drop([`${folder.path}/data`])
  await expect(app.page.getByRole('region', { name: 'Files' })).toContainText('a.txt')
  await app.run("open('/data/a.txt').read()")
  await app.button('Keep the files that were read from /data in the session').click()
  await expect(app.button('Show a real folder at /data')).toBeVisible()
  folder.write('data/a.txt', 'changed')
  await expect(await app.run("open('/data/a.txt').read()")).toContainText('kept')
})
