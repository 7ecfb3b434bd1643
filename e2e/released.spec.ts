// A profile folder that the first release wrote opens whole.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

test('tabs, drafts, preferences and progress come back', async ({ launch, folder }) => {
  cpSync(join(ROOT, 'electron/cli/testing/released'), folder.path, { recursive: true })
  for (const name of readdirSync(folder.profile, { recursive: true }).filter((each) => each.endsWith('.json'))) {
    const path = join(folder.profile, name)
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('FOLDER', JSON.stringify(folder.path).slice(1, -1)))
  }
  const app = await launch()
  const { page } = app
  const tab = (name) => page.getByRole('navigation', { name: 'Sessions' }).getByRole('button', { name })
  await page.keyboard.press('F1')
  await expect(app.dialog).toContainText('Classes and dataclasses 1 of 3')
  await page.keyboard.press('Escape')
  expect(await app.electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('light')

  await tab(/^code-mode\.py$/).click()
  await expect(app.status).toContainText('Saved')
  await expect(page.getByRole('combobox', { name: 'Profile' })).toHaveValue('code-mode')

  await tab(/^differs\.py/).click()
  await expect(app.cell(2)).toContainText('only in the draft')
  await expect(page.getByText('Editing snippet 1')).toBeVisible()
  await expect(app.prompt).toContainText('1 + 2')

  await tab(/^Untitled 1/).click()
  await expect(app.prompt).toContainText('unsent = "text"')
  await expect(app.stubs).toContainText('kept')
  await expect(page.getByRole('radio', { name: 'Warn' })).toBeChecked()
  await expect(page.getByRole('region', { name: 'Host calls' })).toBeVisible()
  const recorded = await app.cell(1).locator('.outcome .code').innerText()
  await app.button('Run All').click()
  await expect(app.cell(1)).toHaveClass(/done/)
  await expect(app.cell(1).locator('.value')).toHaveText(recorded)
  await expect(page.getByLabel('Notifications')).toBeEmpty()
})
