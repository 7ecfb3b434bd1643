import { expect, test } from './fixtures'
import { isRunning, workersOf } from './processes'

test('a stub, a squiggle under a wrong call, the fix, the value and the variable', async ({ app }) => {
  await app.setStubs('def get_temperature(city: str) -> float: return 21.5')
  await app.write('t = get_temperature(3) * 2\nt')
  await expect(app.prompt.locator('.squiggly-error')).toBeVisible()
  await expect(app.prompt.locator('.preview').first()).toBeVisible()
  await app.prompt.getByText('3', { exact: true }).hover()
  await expect(app.page.locator('.monaco-hover').filter({ hasText: 'invalid-argument-type' })).toContainText(
    'Expected `str`',
  )
  await expect(await app.panel('Problems')).toContainText('prompt:1:21')
  await expect(await app.run("t = get_temperature('London') * 2\nt")).toContainText('43.0')
  await expect((await app.panel('Context')).getByRole('row', { name: /^t\b/ })).toContainText('43.0')
  await expect(await app.panel("Checker's view")).toContainText("t = get_temperature('London')")
})

test('what follows Run at once meets an empty prompt', async ({ app, app: { page } }) => {
  // In one task of the page, so that no result can arrive in between.
  const runThen = (next) =>
    page.evaluate((next) => {
      const press = (key) =>
        document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, ...key }))
      const run = { key: 'Enter', [navigator.userAgent.includes('Mac') ? 'metaKey' : 'ctrlKey']: true }
      press(run)
      if (next === 'run') return press(run)
      press({ key: next })
      document.activeElement.editContext.dispatchEvent(new TextUpdateEvent('textupdate', { text: next }))
    }, next)
  await app.write('1 + 1')
  await runThen('run')
  await expect(app.cell(1)).toHaveClass(/\bdone\b/)
  await app.write('2 + 2')
  await runThen('7')
  await expect(app.cell(2)).toContainText('2 + 2')
  await expect(app.prompt.locator('.view-lines')).toHaveText('7')
  await expect(app.cells).toHaveCount(2)
})

test('Up straight after Run recalls that snippet, also in a tab where it once found nothing', async ({
  app,
  app: { page },
}) => {
  await app.write('')
  await page.keyboard.press('ArrowUp')
  await app.write('3 + 3')
  await page.evaluate(() => {
    const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, ...key }))
    press({ key: 'Enter', [navigator.userAgent.includes('Mac') ? 'metaKey' : 'ctrlKey']: true })
    press({ key: 'ArrowUp', keyCode: 38 })
  })
  await expect(app.cell(1)).toContainText('6')
  await expect(app.prompt.locator('.view-lines')).toHaveText('3 + 3')
  await expect(app.prompt.getByText('Write Python for Monty')).toBeHidden()
  await page.keyboard.press('ControlOrMeta+n')
  await expect(app.prompt.getByText('Write Python for Monty')).toBeVisible()
  await expect(app.stubs.getByText('def get_weather')).toBeVisible()
  await expect(page.getByRole('status', { name: 'Last result' })).toBeEmpty()
})

test('the first launch opens on an example that runs', async ({ launch }) => {
  const app = await launch()
  // In one task of the page, so that the palette cannot have loaded: a key that is meant for it must not edit the example.
  const isKeptOut = await app.page.evaluate(() => {
    const press = (key) =>
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...key }))
    press({ key: 'p', shiftKey: true, [navigator.userAgent.includes('Mac') ? 'metaKey' : 'ctrlKey']: true })
    return !press({ key: 'x' })
  })
  expect(isKeptOut).toBe(true)
  await expect(app.dialog.getByRole('combobox')).toHaveValue('x')
  await app.page.keyboard.press('Escape')
  await app.button('Run').click()
  await expect(app.last).toContainText("{'London': 21.5, 'Oslo': 3.0}")
})

test('Enter runs one line, arrows recall, and pasted sessions work', async ({ app, app: { page } }) => {
  await app.write('6 * 7')
  await page.keyboard.press('Enter')
  await expect(app.cell(1)).toContainText('42')
  await page.keyboard.press('ArrowUp')
  await expect(app.prompt).toContainText('6 * 7')
  await app.write('for n in range(2):')
  await page.keyboard.press('Enter')
  await page.keyboard.type('print(n) ')
  await page.keyboard.press('Shift+Enter')
  await expect(app.cell(2).locator('.outcome')).toHaveText('0\n1')
  for (const pasted of ['>>> a = 2\n>>> a + 1\n3', '```python\n1 + 2\n```', '    b = 1\n    b + 2'])
    await expect(await app.run(pasted)).toHaveText('3')
})

test('a value opens as a tree, and a traceback leads to its snippet', async ({ app }) => {
  const outcome = await app.run("def fail():\n    return 1 / 0\n{'outer': [10, 20]}")
  await app.button('Open the value', outcome).click()
  await expect(outcome.getByRole('table')).toContainText("'outer'")
  await (await app.run('fail()')).getByRole('button', { name: /snippet 1/i }).click()
  await expect(app.cell(1)).toHaveClass(/marked/)
})

test('Block refuses, Run anyway runs, and Warn and Off refuse nothing', async ({ app }) => {
  await app.button('Run anyway', await app.run("n: int = 'x'\nn")).click()
  await expect(app.cell(1)).toContainText('unchecked')
  await expect(await app.panel('Context')).toContainText('checker')
  await app.page.getByRole('radio', { name: 'Warn' }).click()
  await expect(await app.run("m: int = 'y'\nm")).toContainText(/'y'.*invalid-assignment/)
  await app.page.getByRole('radio', { name: 'Off' }).click()
  await expect(await app.run("k: int = 'z'\nk")).toHaveText("'z'")
})

test('a flood streams, checking goes on meanwhile, and Esc rolls it back', async ({ app }) => {
  await app.run('items = [1]')
  const flood = await app.start("items.append(2)\nwhile True: print('x' * 1000)")
  await expect(flood.locator('.outcome')).toContainText('xxxx')
  await app.write('nope')
  await expect(app.verdict).toContainText('Will be refused')
  await app.page.keyboard.press('Escape')
  await expect(flood).toContainText('as it was before')
  await expect(await app.run('items')).toHaveText('[1]')
})

test('a limit and a killed worker end one snippet; Restart ends the session', async ({ app }) => {
  await app.run('kept = 1')
  const spinning = await app.start("print('started')\nwhile True: pass")
  await expect(spinning.locator('.outcome')).toContainText('started')
  for (const pid of workersOf(app)) process.kill(pid, 'SIGKILL')
  await expect(spinning).toContainText('WorkerCrashed')
  await app.command('Limits')
  await app.dialog.getByRole('spinbutton').first().fill('0.2')
  await app.page.keyboard.press('Enter')
  await expect(await app.run('while True: pass')).toContainText('TimeoutError')
  await expect(await app.run('kept')).toHaveText('1')
  await app.button('Restart').click()
  await expect(await app.run('kept')).toContainText('unresolved-reference')
})

test('large snippets pause the live check, or are refused', async ({ app }) => {
  await app.write('x = 1\n'.repeat(40_000))
  await expect(app.verdict).toContainText('paused above 200 KB')
  await app.write('x = 1\n'.repeat(200_000))
  await expect(app.verdict).toContainText('cannot run')
})

test('a missing worker is named, with its remedy', async ({ launch }) => {
  const { page } = await launch({ waits: false, env: { MONTY_PLAYGROUND_WORKER: '/no/such/monty' } })
  await expect(page.getByRole('alert')).toContainText(/no Monty worker at \/no\/such\/monty.*npm run setup/)
})

test('no worker outlives the app, even one in an endless loop', async ({ launch }) => {
  const app = await launch()
  await expect((await app.start("print('started')\nwhile True: pass")).locator('.outcome')).toContainText('started')
  const workers = workersOf(app)
  expect(workers).not.toEqual([])
  app.electron.process().kill('SIGKILL')
  await expect.poll(() => workers.filter(isRunning), { timeout: 5_000 }).toEqual([])
})
