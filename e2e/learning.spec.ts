import { expect, ROOT, test } from './playground'

const OLD_MONTY = `${ROOT}/.runtime/monty-1.0.0`

test('a learner finishes a lesson, and that is remembered', async ({ launch }) => {
  const app = await launch()
  await app.button('Learn').click()
  await app.dialog.getByRole('button', { name: 'First steps' }).click()
  await app.button('Run All').click()
  await expect(app.entry(4)).toHaveClass(/done/)
  await expect(app.entry(4)).toContainText('AssertionError')
  await app.button('Try it').click()
  await app.write("dearest = sorted(prices, key=lambda name: prices[name])[-1]\nassert dearest == 'scone'")
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.entry(4)).toContainText('Solved.')
  await app.electron.close()

  const again = await launch()
  await again.page.keyboard.press('F1')
  await expect(again.dialog).toContainText('1 of 13 done')
})

test('a finding links to its row, and an example opens in the prompt', async ({ app }) => {
  await app.write('import heapq')
  await app.button('Can I use it?', app.verdict).click()
  await expect(app.dialog.getByLabel('Details')).toContainText(/heapq.*ModuleNotFoundError.*bisect/s, {
    timeout: 30_000,
  })
  await app.dialog.getByRole('combobox').fill('math.sqrt')
  await expect(app.dialog.getByRole('option').first()).toContainText(/math\.sqrt.*yes.*yes.*yes/)
  await app.button('Open in the prompt').click()
  await expect(app.prompt).toContainText('math.sqrt(')
})

test('a learner compares versions, then works on the old one', async ({ launch }) => {
  const app = await launch()
  await app.run('(5).bit_length()')
  await app.command('Compare')
  await app.answerDialogs({ path: OLD_MONTY })
  await app.button('Find one in a project…').click()
  await expect(app.dialog.getByRole('columnheader')).toHaveText([
    'Snippet',
    'Monty 1.7.0',
    'Monty 1.0.0',
    /@pydantic\/monty 0\.0\.18/,
  ])
  await expect(app.dialog.getByRole('row').last()).toContainText(/differs.*3.*AttributeError/)
  await app.page.keyboard.press('Escape')
  await app.button('Monty 1.7.0').click()
  await app.dialog.getByRole('radio', { name: 'Monty 1.0.0' }).click()
  await expect(app.dialog.getByRole('radio', { name: 'Monty 1.0.0' })).toBeChecked()
  await app.page.keyboard.press('Escape')
  await expect(await app.run('(5).bit_length()')).toContainText('AttributeError')
  await app.button('Add a host module').click()
  await expect(app.page.getByLabel('Notifications')).toContainText('has no host modules')
  await app.electron.close()
  await expect((await launch()).status).toContainText('Monty 1.0.0')
})
