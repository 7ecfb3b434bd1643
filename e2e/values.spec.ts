import { expect, test } from './fixtures'

test('a list of dicts is a table that sorts, pages and copies', async ({ app }) => {
  const outcome = await app.run(
    "rows = [{'n': n, 'note': '=1+1' if n == 4999 else f'row {n}'} for n in range(5000)]\nrows",
  )
  const table = outcome.getByRole('table')
  await expect(outcome).toContainText('1 to 10 of 5,000 rows')
  await app.button('Next page').click()
  await expect(outcome).toContainText('11 to 20 of')
  await app.button('n', table).click()
  await app.button('n', table).click()
  await expect(table.getByRole('row').nth(1)).toContainText('=1+1')
  const csv = await app.copiedBy(() => app.button('Copy as CSV').click())
  expect(csv.split('\n').slice(0, 3)).toEqual(['n,note', `4999,"'=1+1"`, '4998,row 4998'])

  await app.button('Show as a table', await app.panel('Context')).click()
  await expect(app.dialog).toContainText('of 5,000 rows')
})

test('a CSV file of the host is a table', async ({ app, folder }) => {
  await app.drop([folder.write('sales.csv', 'city,sum\n"Oslo, NO",10\nRome,9\n')])
  await app.page
    .getByRole('region', { name: 'Files' })
    .getByRole('button', { name: /^sales.csv/ })
    .click()
  await app.button('sum', app.dialog).click()
  await expect(app.dialog.getByRole('row')).toHaveText(['citysum', '1Rome9', '0Oslo, NO10'])
})

test('nested values are laid out over lines, and output and value are copied alone', async ({ app }) => {
  const outcome = await app.run("print('hello')\n{'first': {'a': 'x' * 50}, 'second': ['y' * 50]}")
  expect((await outcome.locator('.value').innerText()).trim().split('\n')).toHaveLength(4)
  expect(await app.copiedBy(() => app.button('Copy the output').click())).toBe('hello\n')
  expect(await app.copiedBy(() => app.button('Copy the value').click())).toMatch(/^\{'first': \{'a'.*\]\}$/)
})

test('an opened list is read from its start, and Find opens what is folded', async ({ app }) => {
  await app.run("for n in range(300): print('line', n * 7)")
  const outcome = await app.run('list(range(500))')
  await app.button('Open the value').click()
  await expect(outcome.getByRole('row').nth(40)).toBeAttached()
  await expect(outcome.getByRole('row').first()).toBeInViewport()

  await expect(app.cell(1)).not.toContainText('line 1050')
  await app.page.keyboard.press('ControlOrMeta+f')
  await app.page.getByLabel('Find in the transcript').fill('line 1050')
  const isMatchInView = () =>
    app.page.evaluate(() => {
      const [found] = CSS.highlights.get('found') ?? []
      const range = new Range()
      if (found) range.setStart(found.startContainer, found.startOffset)
      const [{ top }, view] = [range, document.querySelector('[role=log]')].map((each) => each.getBoundingClientRect())
      return top > view.top && top < view.bottom
    })
  await expect.poll(isMatchInView).toBe(true)
})
