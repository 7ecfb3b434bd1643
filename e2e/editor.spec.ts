import { expect, test } from './fixtures'

test('verdicts, previews and a one-click rewrite', async ({ launch }) => {
  const app = await launch()
  await app.write('n = 6 * 7\n[n, n]')
  await expect(app.verdict).toContainText('Runs.')
  await expect(app.prompt.locator('.preview').last()).toContainText('[42, 42]')
  await app.write("sorted(['b', 'A'], key=str.lower)")
  await expect(app.verdict).toContainText('Will fail.')
  await expect(app.prompt.locator('.preview').first()).toContainText('AttributeError')
  await app.button('Use a lambda').click()
  await expect(app.verdict).toContainText('Runs.')
  await app.write('list(map(str, [1]))')
  await expect(app.verdict).toContainText(/Runs, but will be refused.*checker does not know/)
  await app.page.keyboard.press('Alt+Enter')
  await expect(app.prompt).toContainText('for')
  await app.write('while True: pass')
  await expect(app.verdict).toContainText('Cannot tell')
  await app.command('Turn Previews')
  await app.write('1 + 1')
  await expect(app.verdict).toContainText('Runs.')
  await expect(app.prompt.locator('.preview')).toHaveCount(0)
})

test('completion, signatures, hover, definition and formatting', async ({ app, app: { page } }) => {
  await app.setStubs('def other() -> None: ...\ndef get_weather(city: str) -> float:\n    """In degrees."""')
  await app.write('')
  await page.keyboard.type('get_w')
  await expect(page.getByRole('listbox', { name: 'Suggest' })).toContainText('get_weather')
  await page.keyboard.press('Tab')
  await page.keyboard.type('(')
  await expect(page.locator('.parameter-hints-widget')).toContainText('city: str')
  await app.write("get_weather( 'a' )")
  await page.keyboard.press('Alt+Shift+F')
  await expect(app.prompt).toContainText("get_weather('a')")
  await app.prompt.getByText('get_weather').hover()
  await expect(page.locator('.monaco-hover').filter({ hasText: 'In degrees.' })).toBeVisible()
  await page.keyboard.press('Home')
  await page.keyboard.press('F12')
  await expect(page.getByRole('textbox', { name: 'Host stubs' })).toBeFocused()
  await page.keyboard.press('ControlOrMeta+End')
  await page.keyboard.type('\nLIMIT: flo')
  await expect(page.getByRole('listbox', { name: 'Suggest' })).toContainText('float')
})

test('Enter runs what was typed, and takes a suggestion only once one is chosen', async ({ app, app: { page } }) => {
  const suggestions = page.getByRole('listbox', { name: 'Suggest' })
  await app.run('import itertools as it')
  await page.keyboard.type('pri')
  await expect(suggestions).toContainText('print')
  await page.keyboard.press('Enter')
  await expect(app.cell(2).locator('.code')).toHaveText('pri')
  await page.keyboard.type('it.combinations', { delay: 30 })
  await expect(suggestions).toContainText('combinations_with')
  await page.keyboard.press('ArrowDown')

  await page.keyboard.press('Enter')
  await expect(app.prompt).toContainText('it.combinations_with_replacement')
  await expect(app.cells).toHaveCount(2)
})

test('a program that is typed key by key needs no repair of its blocks or brackets', async ({ app, app: { page } }) => {
  await app.write('')
  const program =
    "try:\nprint(int('x'))\nexcept ValueError:\nif int('0'):\nprint(1)\nelse:\nprint(sum([  # (\nlen(':('),\n]))\nprint(\n3  # :)"
  await page.keyboard.type(program, { delay: 30 })
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1).locator('.outcome')).toHaveText('2 3')
})

test('Enter does not run a line whose bracket only the editor has closed, and leaves a string as it is typed', async ({
  app,
  app: { page },
}) => {
  await app.write('')
  await page.keyboard.type('t = (1\n+ 2)\ns = """\nif a:\n else:"""; t, s', { delay: 30 })
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1).locator('.outcome')).toHaveText(String.raw`(3, '\nif a:\n else:')`)
  await page.keyboard.type('abs(t)\n', { delay: 30 })
  await expect(app.cell(2).locator('.outcome')).toHaveText('3')
})

test('an edit in a file that has not run is judged after the snippets above it, and changes no result until it is replayed', async ({
  app,
  folder,
}) => {
  await app.drop([folder.write('s.py', '# %%\nvalues = [1, 2]\nsum = 3\nvalues\n#=> 7\n\n# %%\nlen(values)\n#=> 2\n')])
  await app.act(2, 'Edit and replay')
  await expect(app.verdict).toContainText('Runs.')
  await expect(app.page.getByText('The whole session will run')).toBeVisible()
  await app.page.keyboard.type('; val')
  await expect(app.page.getByRole('listbox', { name: 'Suggest' })).toContainText('values')
  await app.page.keyboard.press('Escape')
  await app.write('sum([1, 2])')
  await expect(app.verdict).toContainText('not callable')
  await app.button('Cancel').click()
  await expect(app.cell(1)).toContainText(/recorded.*7/s)
  await app.act(1, 'Delete')
  await expect(app.cells).toHaveCount(1)
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.page.getByText('have not run since a change above them')).toBeVisible()
})

test('a snippet that appears under the pointer has all its buttons', async ({ app, app: { page } }) => {
  await page.mouse.move(420, 282)
  await app.run(`${'x = 1\n'.repeat(15)}[{'a': 1}, {'a': 2}]`)
  await page.mouse.move(422, 284)
  await expect(app.button('Edit and replay', app.cell(1))).toBeVisible()
})

test('what a model would see of a refusal, an error and a value', async ({ app }) => {
  await app.run('nope')
  await app.act(1, 'What a model would see')
  await app.dialog.getByLabel('Format').selectOption('github')
  await expect(app.dialog).toContainText('::error')
  await app.dialog.getByLabel('Format').selectOption('concise')
  await app.dialog.getByLabel('Colour').check()
  await expect(app.dialog.locator('pre .error').first()).toBeVisible()
  expect(await app.copiedBy(() => app.button('Copy', app.dialog).click())).toContain('\x1b[')
  for (const [source, shown] of [
    ['[][0]', /python-input.*IndexError/s],
    ["from collections import Counter\nCounter('aa')", /as dict.*\{'a': 2\}/],
  ]) {
    await app.page.keyboard.press('Escape')
    await app.run(source)
    await app.command('What a Model Would See')
    await expect(app.dialog).toContainText(shown)
  }
})
