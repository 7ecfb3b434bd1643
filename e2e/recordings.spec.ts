// An agent's run in the window: recorded, or imported from a trace.
import { readFileSync } from 'node:fs'
import { AGENT, recordIn } from '../electron/cli/testing/agents'
import { builtCli, python } from '../electron/cli/testing/cli'
import { expect, test } from './fixtures'

const PROGRAMS = ['number = 7', 'order = await get_order(id=number)\norder.total', "order['id']"]

test('a recording opens at its first failure, is fixed with the fix, and then passes test', async ({
  launch,
  folder,
}) => {
  await recordIn(folder.path, [AGENT, 'pydantic_ai'], PROGRAMS)
  const app = await launch({ args: [`${folder.path}/run.py`] })
  const failure = app.page.getByRole('region', { name: 'First failure' })
  await expect(failure).toContainText(/Snippet 2 is the first that failed.*AttributeError.*its fields are keys/)
  await expect(app.cell(2)).toHaveClass(/marked/)
  if (process.env.SCREENSHOTS) await app.page.screenshot({ path: `${process.env.SCREENSHOTS}/recording.png` })
  await app.button('Edit it', failure).click()
  await expect(app.verdict).toContainText(/Will fail.*its fields are keys/)
  await expect(app.prompt.getByText('Write Python for Monty')).toBeHidden()
  await app.button('Use it as a key', failure).click()
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(2).locator('.value')).toHaveText("'12.50'")
  await expect(app.cell(3).locator('.value')).toHaveText('7')
  await expect(failure).toBeHidden()
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect.poll(() => readFileSync(`${folder.path}/run.py`, 'utf8')).toContain("order['total']")
  expect((await builtCli(['test', `${folder.path}/run.py`])).code).toBe(0)
})

test('a dropped trace opens as a session, and other JSON is never run', async ({ app, folder }) => {
  await python([AGENT, 'pydantic_ai', folder.path], { input: JSON.stringify(PROGRAMS) })
  await app.drop([`${folder.path}/pydantic-ai-otlp.json`])
  await expect(app.page.getByRole('region', { name: 'First failure' })).toContainText('Snippet 2')
  await expect(app.page.getByRole('log')).toContainText('What did order 7 cost?')
  await app.answerDialogs({ path: folder.write('data.json', '{"a": 1}') })
  await app.command('Open…')
  await expect(app.page.getByRole('complementary', { name: 'Notifications' })).toContainText(
    'no trace or message history',
  )
})

test('the Runtimes dialog fetches a version', async ({ launch, folder }) => {
  const app = await launch({ env: { XDG_CACHE_HOME: `${folder.path}/cache` } })
  await app.command('Choose the Runtime')
  await app.dialog.getByLabel('A Monty version to fetch').fill('1.6.0')
  await app.page.keyboard.press('Enter')
  await expect(app.dialog.getByRole('status')).toContainText(/Fetching|Collecting|Downloading/)
  await app.dialog.getByRole('radio', { name: /Monty 1\.6\.0/ }).click({ timeout: 60_000 })
  await app.page.keyboard.press('Escape')
  await expect(app.status).toContainText('1.6.0')
})

test('a recording that still grows can be fixed and saved', async ({ launch, folder }) => {
  const grown = (count) =>
    `# /// monty-playground\n# answers = "recorded"\n# ///\n${'# %%\n1 / 0\n#!> ZeroDivisionError: division by zero\n'.repeat(count)}`
  const path = folder.write('run.py', grown(1))
  const app = await launch({ args: [path] })
  folder.write('run.py', grown(2))
  await expect(app.cell(2)).toBeVisible()
  await app.button('Edit it').click()
  await app.write('1 / 1')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.page.getByRole('region', { name: 'First failure' })).toContainText('Snippet 2')
  folder.write('run.py', grown(3))
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.page.getByRole('complementary', { name: 'Notifications' })).toContainText('Not saved')
  await app.button('Keep mine').click()
  await expect(app.button('Keep mine')).toBeHidden()
  folder.write('run.py', grown(4))
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect.poll(() => readFileSync(path, 'utf8')).toContain('1 / 1')
})
