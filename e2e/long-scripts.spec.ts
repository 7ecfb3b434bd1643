import { expect, test } from './fixtures'

const script = (failing) =>
  Array.from({ length: 120 }, (_, at) => (at + 1 === failing ? 'broken = 1 // len([])' : `v${at + 1} = ${at}`)).join(
    '\n',
  )

test('a long script has line numbers, folds, and its error links to its line, where the edit starts', async ({
  app,
}) => {
  await app.write(script(64))
  await expect(app.prompt.locator('.line-numbers').first()).toBeVisible()
  await app.page.keyboard.press('ControlOrMeta+f')
  await expect(app.prompt.locator('.find-widget.visible')).toBeVisible()
  await app.page.keyboard.press('Escape')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.button('Show all 120 lines')).toBeVisible()
  await app.button('snippet 1, line 64').click()
  await expect(app.page.locator('.marked-line')).toContainText('broken')
  await expect(app.page.locator('.marked-line')).toBeInViewport()

  await app.page.keyboard.press('ControlOrMeta+e')
  await expect(app.prompt.getByText('broken')).toBeInViewport()
  await app.page.keyboard.insertText(' // 0')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.button('Undo Edit')).toBeVisible()
  await expect(app.cell(1).locator('.traceback')).toBeInViewport()
  await app.page.keyboard.press('ControlOrMeta+e')
  await app.page.keyboard.insertText('1')
  await expect(app.prompt).toContainText('len([]) // 01')
})

test('the prompt can be resized or fill the pane, the side panels hide, and a restart keeps that', async ({
  launch,
}) => {
  const app = await launch()
  const box = (app) => app.prompt.boundingBox()
  await app.write('1')
  const before = await box(app)
  await app.page.getByRole('separator', { name: 'Height of the prompt' }).hover()
  await app.page.mouse.down()
  await app.page.mouse.move(before.x + 200, before.y - 200, { steps: 4 })
  await app.page.mouse.up()
  await expect.poll(async () => (await box(app)).height).toBeGreaterThan(before.height + 150)
  await app.command('Let the Prompt Fill')
  await expect(app.page.getByRole('log')).toBeHidden()
  await app.page.keyboard.press('ControlOrMeta+b')
  await expect(app.stubs).toBeHidden()
  await expect.poll(async () => (await box(app)).width).toBeGreaterThan(before.width * 1.4)
  await app.electron.close()

  const again = await launch()
  await expect(again.stubs).toBeHidden()
  await again.page.keyboard.press('ControlOrMeta+Enter')
  await expect(again.cell(1)).toBeVisible()
  expect((await box(again)).height).toBeGreaterThan(before.height + 150)
  await again.page.keyboard.press('ControlOrMeta+2')
  await expect(again.page.getByRole('textbox', { name: 'Host stubs' })).toBeFocused()
  await expect.poll(async () => Math.round((await box(again)).width)).toBe(Math.round(before.width))
})

test('snippets are inserted and moved, with the keyboard too, and a move can be undone', async ({ app }) => {
  await app.run('x = 1')
  await app.run('x')
  await app.act(1, 'Insert a snippet below')
  await expect(app.button('Insert')).toBeVisible()
  await app.write('x = 2')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(3).locator('.value')).toHaveText('2')
  await app.page.mouse.move(0, 0)
  await app.cell(1).focus()
  for (let presses = 0; presses < 3; presses++) await app.page.keyboard.press('Tab')
  await app.page.keyboard.press('Enter')
  await expect(app.page.getByRole('menu')).toBeVisible()
  await app.page.keyboard.type('Move')
  await expect(app.page.getByRole('menuitem', { name: 'Move down' })).toBeFocused()
  await app.page.keyboard.press('Enter')
  await expect(app.cell(3).locator('.value')).toHaveText('1')
  await app.button('Undo Move').click()
  await expect(app.cell(3).locator('.value')).toHaveText('2')
})

test("IPython's habits work at the prompt", async ({ app }) => {
  const { keyboard } = app.page
  await app.write('def double(n: int) -> int:\n    """Twice as much."""\n    return 2 * n')
  await keyboard.press('Enter')
  await keyboard.press('Enter')
  await expect(app.cell(1)).toHaveClass(/done/)
  await app.run('double(4)')
  await app.run('size = 3')
  for (const [question, answer] of [
    ['double?', /Twice as much.*n: int/s],
    ['help(size)', /= 3/],
    ['len?', /^lenReturn the number of items/],
    ['str.split?', /^str.splitReturn a list of the substrings/],
    ['str.nonsense?', /AttributeError/],
    ['help()', /question mark/],
  ]) {
    await app.write(question)
    await keyboard.press('Enter')
    await expect(app.page.getByRole('region', { name: /^About/ })).toContainText(answer)
  }
  await expect(app.cells).toHaveCount(3)

  await app.write('dou')
  await keyboard.press('ArrowUp')
  await expect(app.prompt).toContainText('double(4)')
  await keyboard.press('Control+r')
  await app.dialog.getByRole('combobox').fill('twice')
  await keyboard.press('Enter')
  await expect(app.prompt).toContainText('def double')

  await app.write('%matplotlib inline\n%time size + 1')
  await expect(app.prompt).toContainText('# %matplotlib inline')
  await expect(app.verdict).toContainText('Runs')
  await app.write('print(“hi”)')
  await app.button('Use plain quotes and spaces').click()
  await expect(app.prompt).toContainText('print("hi")')

  const endless = await app.start('while True: pass')
  await expect(app.button('Stop')).toBeVisible()
  await keyboard.press('Control+c')
  await expect(endless).toContainText('stopped')
})

test('Enter keeps the first example, and the palette knows what people call things', async ({ launch }) => {
  const app = await launch()
  await expect(app.prompt.locator('.view-line').first()).toBeVisible()
  const firstLine = await app.prompt.locator('.view-line').first().textContent()
  await app.page.keyboard.press('Enter')
  await expect(app.page.locator('.column').first()).toContainText(firstLine.slice(0, 12))
  await app.page.keyboard.press('ControlOrMeta+Shift+p')
  for (const [word, label] of [
    ['lesson', 'Learn Monty'],
    ['settings', 'Preferences'],
    ['help', 'Keyboard Shortcuts'],
  ]) {
    await app.dialog.getByRole('combobox').fill(word)
    await expect(app.dialog.getByRole('option', { name: label })).toBeVisible()
  }
})

test('an error is shown once, with its help', async ({ app }) => {
  await app.command('Type Check: Off')
  const outcome = await app.run("shout = 'a'.upper")
  await expect(outcome).toContainText('AttributeError')
  expect((await outcome.innerText()).match(/has no attribute/g)).toHaveLength(1)
})

test("asking about a list's method gives no false error", async ({ app }) => {
  await app.run('out = [1]')
  await app.write('out.append?')
  await app.page.keyboard.press('Enter')
  const card = app.page.getByRole('region', { name: 'About out.append' })
  await expect(card).toContainText('append(')
  await expect(card).not.toContainText('AttributeError')
})
