// Each state offers one next step, and at most three actions.
import { expect, test } from './fixtures'

const stepsOf = (outcome) => outcome.locator('.next-steps').getByRole('button')

test('an empty transcript offers three things, and its example leads to a chart', async ({ app }) => {
  const offers = app.page.getByRole('log').getByRole('button')
  await expect(offers).toHaveText([/^Try an example/, /^Take a lesson/, /^Open a file/])
  await offers.first().click()
  await expect(app.verdict).toContainText('Runs.')
  await app.button('Run').click()
  await expect(app.cell(1)).toContainText("'to': 2")
  await app.page.keyboard.press('ControlOrMeta+Shift+p')
  await app.dialog.getByRole('combobox').fill('plot')
  await app.page.keyboard.press('Enter')
  await expect(app.cell(1).getByRole('figure')).toContainText('question')
})

test('a cell shows three buttons, and its menu only what applies', async ({ app }) => {
  await app.run('1')
  await app.cell(1).hover()
  await expect(app.cell(1).locator('.cell-actions').getByRole('button')).toHaveCount(3)
  await app.button('More actions').click()
  await expect(app.page.getByRole('menu')).toContainText('Delete')
  await expect(app.page.getByRole('menu')).not.toContainText('Move')
  await app.page.keyboard.press('Escape')
  await expect(app.button('More actions')).toBeFocused()
})

test('a refusal leads with its cause, and with the step that helps', async ({ app }) => {
  await expect(stepsOf(await app.run('totl'))).toHaveText(['Edit', 'Run anyway'])

  const gap = await app.run("prices = {'a': 1}\nmax(prices, key=prices.get)")
  await expect(gap).toHaveText(/^In Monty a builtin type's method.*No overload of function max/)
  await expect(stepsOf(gap)).toHaveText(['Fix all', 'Edit', 'Run anyway'])

  await app.run("total = 5; float('')")
  const unknown = await app.run('total')
  await expect(unknown).toHaveText(/^total exists, but the checker does not know it.*raised/)
  await expect(stepsOf(unknown)).toHaveText(['Run anyway', 'Edit'])
})
