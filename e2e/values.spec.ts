import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures'

test('a list of dicts is a table that filters, sorts and copies', async ({ app }) => {
  const outcome = await app.run(
    "rows = [{'n': n, 'third': n / 3, 'note': '=1+1' if n == 4999 else f'row {n}'} for n in range(5000)]\nrows",
  )
  const table = outcome.getByRole('table')
  await expect(outcome).toContainText('5,000 rows, floats rounded')
  await outcome.getByLabel('Filter the rows').fill('n >= 4997')
  await expect(outcome).toContainText('3 of 5,000 rows')
  await expect(outcome.getByRole('list', { name: 'Summaries' })).toContainText('4,997 to 4,999')
  await app.button('n', table).click()
  await app.button('n', table).click()
  await expect(table.getByRole('row').nth(1).getByRole('cell')).toHaveText(['4999', '4999', '1666.33', '=1+1'])
  const csv = await app.copiedBy(() => app.choose('More for the table', 'Copy as CSV'))
  expect(csv.split('\n').slice(0, 3)).toEqual([
    'n,third,note',
    `4999,1666.3333333333333,"'=1+1"`,
    '4998,1666.0,row 4998',
  ])
  const selected = await table.getByText('1666.33').evaluate((cell) => {
    const clipboardData = new DataTransfer()
    getSelection().selectAllChildren(cell)
    cell.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }))
    return clipboardData.getData('text/plain')
  })
  expect(selected).toBe('1666.3333333333333')

  await app.button('Show as a table', await app.panel('Context')).click()
  await expect(app.dialog).toContainText('5,000 rows')
  await app.page.keyboard.press('Escape')
  const twelve = await app.run("[(f'month {n}', n) for n in range(12)]")
  await expect(twelve.getByRole('columnheader')).toHaveText(['key', 'value'])
  await expect(twelve.getByText('month 11', { exact: true })).toBeInViewport()
})

test('a chart has tooltips, is saved as a picture, and is drawn from its file with no run', async ({ app, folder }) => {
  const outcome = await app.run("[{'shop': ['<b>&', 'Oslo'][n % 2], 'total': n, 'pad': 'x' * 99} for n in range(2000)]")
  await app.button('Chart').click()
  const chart = app.page.getByRole('figure')
  await expect(chart).toContainText(/<b>&.*Oslo.*sum of total|sum of total.*<b>&.*Oslo/)
  await outcome.getByLabel('How rows are combined').selectOption('mean')
  await chart.locator('[aria-label="bar"] rect').last().hover()
  await expect(chart.locator('[aria-label="tip"]')).toContainText('mean of total: 1,000')

  const saved = async (name, save) => {
    await app.answerDialogs({ path: join(folder.path, name) })
    await save()
    await expect(() => readFileSync(join(folder.path, name))).toPass({ intervals: [50] })
    return readFileSync(join(folder.path, name), 'latin1')
  }
  expect(await saved('a.svg', () => app.choose('More for the chart', 'Save as SVG…'))).toMatch(
    /^<svg .*&lt;b&gt;&amp;</s,
  )
  expect(await saved('a.png', () => app.choose('More for the chart', 'Save as PNG…'))).toMatch(/^\x89PNG.{2000}/s)
  await app.drop([folder.write('copy.py', await saved('a.py', () => app.page.keyboard.press('ControlOrMeta+s')))])
  await expect(app.cell(1)).toHaveClass(/recorded/)
  await expect(chart).toContainText('mean of total')
})

test("a snippet's SVG opens as a picture, which runs and loads nothing", async ({ app, folder }) => {
  await app.drop([folder.write('notes.txt', '')])
  const svg = `<svg width="40" height="20" onload="top.ran = 1"><script>top.ran = 1</script><image href="app://playground/a.png"/></svg>`
  await app.run(`from pathlib import Path\nPath('a.svg').write_text('${svg}')`)
  const requested = []
  const note = (request) => requested.push(request.url())
  app.page.on('request', note)
  await app.button('a.svg').click()
  await expect(app.dialog.getByRole('img', { name: 'a.svg' })).toHaveJSProperty('naturalWidth', 40)
  app.page.off('request', note)
  expect([await app.page.evaluate('window.ran'), requested.filter((url) => url.includes('a.png'))]).toEqual([
    undefined,
    [],
  ])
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
