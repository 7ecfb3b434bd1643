// Ways in which work used to be lost.
import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { expect, test } from './fixtures'

test('a deleted file is unsaved work, Enter saves it, and a discarded tab reopens after a restart', async ({
  launch,
  folder,
}) => {
  const path = folder.write('only.py', "# %%\n'the only copy'\n")
  let app = await launch({ args: [path] })
  await expect(app.status).toContainText('Saved')
  rmSync(path)
  await app.page.keyboard.press('ControlOrMeta+w')
  await expect(app.dialog).toContainText(/Save changes to only\.py\?.*no longer on the disk/)
  await expect(app.page.locator('.status-bar')).not.toContainText('Saved')
  await expect(app.button('Save and close')).toBeFocused()
  await app.page.keyboard.press('Enter')
  await expect(app.page).toHaveTitle(/Untitled/)
  expect(readFileSync(path, 'utf8')).toContain('the only copy')

  await app.run("'discarded'")
  await app.write('typed')
  await app.page.keyboard.press('ControlOrMeta+w')
  await app.button('Discard').click()
  await expect(app.cells).toHaveCount(0)
  await app.electron.close()
  app = await launch()
  await app.page.keyboard.press('ControlOrMeta+Shift+t')
  await expect(app.cells).toHaveText([/discarded/])
  await expect(app.prompt).toContainText('typed')
  await app.command('Reopen Closed Tab')
  await expect(app.page).toHaveTitle(/only\.py/)

  chmodSync(path, 0o444)
  await app.run('1')
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.page.getByRole('alert').filter({ hasText: 'Not saved' })).toContainText('read-only')
})

test('a cancelled edit is in the history, and a fence pasted into a string stays', async ({ app, app: { page } }) => {
  await app.run('n = 1')
  await page.keyboard.press('ControlOrMeta+e')
  await app.write('n = 2 # rewritten')
  await page.keyboard.press('Escape')
  await expect(app.prompt).not.toContainText('rewritten')
  await page.keyboard.press('ArrowUp')
  await expect(app.prompt).toContainText('rewritten')

  await app.write('text = """\n')
  await app.paste('```python\nx\n```\nafter"""\ntext')
  await expect(app.prompt).toContainText('after')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(2).locator('.outcome')).toHaveText(String.raw`'\n${'```'}python\nx\n${'```'}\nafter'`)
})

test('text that was being typed outlives a quit while Up shows an earlier snippet', async ({ launch }) => {
  let app = await launch()
  await app.run('1')
  await app.write('half_typed')
  await app.page.keyboard.press('Escape')
  await app.page.keyboard.press('ArrowUp')
  await expect(app.prompt).not.toContainText('half_typed')
  await app.electron.close()
  app = await launch()
  await expect(app.cells).toHaveCount(1)
  await app.page.keyboard.press('ArrowUp')
  await expect(app.prompt).toContainText('half_typed')
})

test('faults of our own are logged, and one in drawing leaves the rest of the window working', async ({
  launch,
  folder,
}) => {
  const app = await launch()
  await app.run('1')
  await app.electron.evaluate(() => void Promise.reject(new Error('in the main process')))
  await expect(app.page.getByLabel('Notifications')).toContainText('errors.log')
  const { activeId } = (await app.page.evaluate(() => window.playground.request('start', {}))).value
  await app.electron.evaluate(({ BrowserWindow }, tabId) => {
    const cell = { id: 'broken', kind: 'snippet', source: null, title: '', phase: 'recorded' }
    BrowserWindow.getAllWindows()[0].webContents.send('event', {
      type: 'session',
      tabId,
      events: [{ type: 'cell', cell }],
    })
  }, activeId)
  await expect(app.page.getByText('could not be drawn')).toBeVisible()
  await expect(app.button('Run')).toBeVisible()
  await expect
    .poll(() => readFileSync(`${folder.profile}/errors.log`, 'utf8'))
    .toMatch(/in the main process[\s\S]*window: TypeError/)
})

test('Run All says that it skipped a stopped snippet, and offers to run it', async ({ launch, folder }) => {
  const app = await launch({ args: [folder.write('s.py', '# %%\nassert 1 == 2\n#!> stopped\n\n# %%\n7\n')] })
  await app.button('Run All').click()
  await expect(app.page.getByRole('alert').filter({ hasText: '1 stopped snippet was skipped' })).toBeVisible()
  await app.button('Run it').click()
  await expect(app.cell(1)).toContainText('AssertionError')
  await expect(app.cell(2)).toHaveClass(/\bdone\b/)
})

test('Esc in a dialog keeps what was typed', async ({ app }) => {
  for (const [command, field, text] of [
    ['Add Exercise', 'Task', 'Write double.'],
    ['Stub Behaviour', 'Replies, in turn', "'busy'"],
    ['Import Stubs', 'JSON', '{"id": 1}'],
    ['Real Tools', 'MCP server', 'node server.mjs'],
  ]) {
    const box = app.dialog.getByRole('textbox', { name: field, exact: true })
    await app.command(command)
    await box.fill(text)
    await app.page.keyboard.press('Escape')
    await app.command(command)
    await expect(box).toHaveValue(text)
    await app.page.keyboard.press('Escape')
  }
})
