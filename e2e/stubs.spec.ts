import { readFileSync } from 'node:fs'
import { expect, test } from './fixtures'

test('a generated value is logged, kept, edited and caught lying', async ({ app }) => {
  await app.setStubs('def email(id: int) -> str: ...')
  await expect(await app.run('email(1)')).toContainText('@')
  await expect(await app.panel('Host calls')).toContainText(/1 of .*1,000.*email\(1\).*generated/s)
  await app.lens('email').getByText('Keep last value').click()
  await expect(app.stubs).toContainText(/return\s'.*@/)
  await app.setStubs('def email(id: int) -> str:\n    return 5')
  await expect(await app.run('email(1)')).toContainText('declared str, got int')
  await app.setStubs('def email(id: str) -> str: ...\nclass Oops(Exception): ...')
  await expect(app.cell(1)).toContainText('would now refuse')
  await expect(await app.panel('Problems')).toContainText('Oops')
})

test('the controls follow their functions, and stay on screen through a run and a click', async ({ app }) => {
  const gapBelow = async (name, text) => {
    const [lens, line] = [await app.lens(name).boundingBox(), await app.stubs.getByText(text).boundingBox()]
    return Math.abs(line.y - lens.y - lens.height)
  }
  await app.setStubs('def price(item: str) -> int: ...')
  const pause = await app.lens('price').getByText('Pause here').elementHandle()
  await app.run("price('tea')")
  await expect(app.lens('price')).toContainText('1 call')
  await pause.click()
  await expect.poll(() => pause.evaluate((it) => it.isConnected && it.textContent)).toBe('● Pauses here')
  await expect(app.page.getByRole('textbox', { name: 'Snippet' })).toBeFocused()

  await app.setStubs('LIMIT: int = 3\n\ndef stock() -> int: ...\n\nclass Shop:\n    def total(self) -> int: ...')
  await expect(app.lens('stock')).toContainText('Pause here')
  await expect(app.lens('price')).toHaveCount(0)
  await expect.poll(() => gapBelow('stock', 'stock')).toBeLessThan(5)
  await expect.poll(() => gapBelow('Shop.total', 'total')).toBeLessThan(5)

  await app.button('New session').click()
  await expect(app.lens('stock')).toHaveCount(0)
  await app.page.getByRole('button', { name: /^Untitled 1/ }).click()
  await expect(app.lens('stock')).toBeVisible()
})

test('a long stub file has controls wherever it is scrolled to', async ({ app }) => {
  await app.setStubs(Array.from({ length: 1000 }, (_, at) => `def tool_${at}() -> int: ...`).join('\n'))
  await expect(app.lens('tool_995')).toBeInViewport()
  await expect(app.lens('tool_0')).toHaveCount(0)
  await app.page.keyboard.press('ControlOrMeta+Home')
  await expect(app.lens('tool_0')).toBeInViewport()
})

test('a call pauses, to be answered, raised in or continued', async ({ app }) => {
  await app.setStubs('def price(item: str) -> int:\n    return 1')
  await app.lens('price').getByText('Pause here').click()
  const card = app.page.getByRole('form', { name: 'Paused call' })
  for (const [expression, button, shown] of [
    ['40 + 2', 'Answer', '42'],
    ["KeyError('tea')", 'Raise', 'KeyError'],
    ['', 'Continue', '1'],
  ]) {
    const cell = await app.start("price('tea')")
    await expect(card).toContainText("price('tea')")
    await card.getByRole('textbox').fill(expression)
    await app.button(button, card).click()
    await expect(cell).toHaveClass(/done/)
    await expect(cell.locator('.outcome')).toContainText(shown)
  }
})

test('the pause box starts empty, and keeps the focus after an answer that will not do', async ({
  app,
  app: { page },
}) => {
  await app.setStubs('def price(item: str) -> int: ...')
  await app.lens('price').getByText('Pause here').click()
  const box = page.getByRole('textbox', { name: 'Python expression' })
  const cell = await app.start("price('tea')")
  await expect(box).toBeFocused()
  await page.keyboard.type('nope\n')
  await expect(page.getByRole('alert').filter({ hasText: 'NameError' })).toBeVisible()
  await expect(box).toBeFocused()
  await page.keyboard.type('41\n')
  await expect(cell.locator('.value')).toHaveText('41')
  await app.start("price('jam')")
  await expect(box).toHaveValue('')
})

test('a stub can be set to always raise', async ({ app }) => {
  await app.setStubs('def price(item: str) -> int: ...')
  await app.lens('price').getByText('Raise, script or delay').click()
  await app.dialog.getByLabel(/raise/i).fill("TimeoutError('slow')")
  await app.page.keyboard.press('Enter')
  await expect(await app.run("price('tea')")).toContainText('TimeoutError: slow')
})

test('a host module is added, opened from a .pyi, imported and saved', async ({ app, folder }) => {
  await app.button('Add a host module').click()
  await app.dialog.getByLabel('Module name').fill('json')
  await app.page.keyboard.press('Enter')
  await expect(app.dialog.getByRole('alert')).toContainText('sandbox provides json')
  await app.dialog.getByLabel('Module name').fill('tools.mail')
  await app.page.keyboard.press('Enter')
  await expect(app.dialog).toBeHidden()
  const source = "def send(to: str) -> str:\n    return 'sent'\n"
  await app.answerDialogs({ path: folder.write('mail.pyi', source) })
  await app.command('Replace the Stubs')
  await expect(app.stubs).toContainText('send')
  await expect(await app.run("from tools.mail import send\nsend('a')")).toContainText("'sent'")
  const saved = folder.write('out.pyi', '')
  await app.answerDialogs({ path: saved })
  await app.command('Save Stubs')
  await expect.poll(() => readFileSync(saved, 'utf8')).toBe('def send(to: str) -> str: ...\n')
})
