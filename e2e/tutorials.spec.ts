// Follows each tutorial, with the code and the commands that its page holds. With SCREENSHOTS=docs/pictures it also makes
// their pictures.
import { cpSync, readFileSync } from 'node:fs'
import { AGENT_ENV } from '../electron/cli/testing/agents'
import { builtCli } from '../electron/cli/testing/cli'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

const SLOW = { timeout: 60_000 }

/** Each of `code` and `command` takes the page's next block of its kind. */
function tutorial(name, folder) {
  cpSync(`${ROOT}/examples`, `${folder.path}/examples`, { recursive: true })
  const page = readFileSync(`${ROOT}/docs/tutorials/${name}.md`, 'utf8')
  const blocks = (language) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, 'gs'))].map(([, text]) => text)
  const [programs, commands] = [blocks('python'), blocks('sh')]
  const nextArguments = () => commands.shift().replace('npx monty-playground ', '').split(' ')
  return {
    code: () => programs.shift(),
    command: () => builtCli(nextArguments(), { cwd: folder.path, env: AGENT_ENV }),
    opened: () => `${folder.path}/${nextArguments()}`,
    expectAllFollowed: () => expect([...programs, ...commands]).toEqual([]),
  }
}

async function open(app, path) {
  await app.answerDialogs({ path })
  await app.page.keyboard.press('ControlOrMeta+o')
  await expect(app.page).toHaveTitle(new RegExp(`^${path.split('/').at(-1)}`))
}

async function save(app) {
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
}

test('explore a snippet', async ({ app, folder }) => {
  const { code, command, opened, expectAllFollowed } = tutorial('exploring', folder)
  const path = opened()
  const stubs = readFileSync(path, 'utf8').split(/# %%.*\n/)[1]
  await open(app, path)
  await expect((await app.run(code())).getByRole('columnheader', { name: 'discount' })).toBeVisible()
  await app.button('Chart', await app.run(code())).click()
  await expect(app.cell(2).getByRole('figure')).toBeVisible()
  await app.cell(2).getByRole('figure').scrollIntoViewIfNeeded()
  await app.screenshot('chart')

  await app.act(2, 'Debug')
  const region = app.page.getByRole('region', { name: 'Debugger' })
  await region.getByLabel('Condition').fill('amount < 0')
  await app.page.keyboard.press('Enter')
  await expect(region).toContainText(/1237, 'month': '2026-08'/)
  await app.screenshot('debugger')
  await app.page.keyboard.press('Escape')
  await expect(region).toBeHidden()

  await app.setStubs(stubs.replace('15 if n == 237 else 0.15', '0.15'))
  await app.page.keyboard.press('ControlOrMeta+Shift+Enter')
  await expect(app.cell(2)).toContainText('changed')
  await save(app)
  expect(await command()).toMatchObject({ code: 0 })
  expectAllFollowed()
})

test('write stubs', async ({ app, folder }) => {
  const { code, command, opened, expectAllFollowed } = tutorial('stubs', folder)
  await open(app, opened())
  await app.button('Write the fakes').click()
  await expect(app.button('Write the fakes')).toBeHidden()
  await expect((await app.run(code())).getByRole('columnheader', { name: 'member' })).toBeVisible()
  await app.screenshot('fakes')
  await expect(await app.run(code())).toContainText(/calls?1$/)
  await app.write(code())
  await expect(app.verdict).toContainText('refused')
  await app.run(code())
  await app.act(3, 'Find edge cases')
  await expect(app.dialog.getByRole('listitem').filter({ hasText: 'IndexError' })).toHaveCount(2)
  await app.screenshot('edge-cases')
  await app.button('Keep as a test').first().click()
  await expect(app.cell(4)).toContainText('IndexError')
  await save(app)
  expect(await command()).toMatchObject({ code: 0, stdout: expect.stringContaining('def return_loan') })
  expectAllFollowed()
})

test('learn the subset', async ({ app, folder }) => {
  const { code, command, expectAllFollowed } = tutorial('subset', folder)
  await app.page.keyboard.press('ControlOrMeta+n')
  await app.write(readFileSync(`${ROOT}/examples/jobs.py`, 'utf8'))
  expect(await command()).toMatchObject({ code: 1, stdout: expect.stringMatching(/heapq.*yield/s) })
  await app.button('Fix all').click()
  await expect(app.page.getByRole('region', { name: "Fix all's report" })).toContainText('agree', SLOW)
  await app.screenshot('fix-all')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1)).toContainText("['fix the build', 'write the report']")
  expect(await command()).toMatchObject({ code: 0, stdout: expect.stringContaining('-import heapq') })

  await app.page.keyboard.press('F1')
  await app.dialog.getByRole('button', { name: 'First steps' }).click()
  // The notes are drawn a moment later, and move the button.
  await expect(app.page.getByRole('heading', { name: 'First steps' })).toBeVisible()
  await app.button('Try it', app.cell(4)).click()
  await expect(app.prompt).toContainText('def dearest')
  await app.write(code())
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(4)).toContainText('Solved.')
  await app.screenshot('lesson')
  expectAllFollowed()
})

test('find out why an agent fails', async ({ app, folder }) => {
  const { command, opened, expectAllFollowed } = tutorial('agents', folder)
  await app.drop([opened()])
  const runs = app.page.getByRole('region', { name: 'Runs' })
  await expect(runs).toContainText('total from list_invoices is text, and is used as a number3')
  await app.screenshot('report')
  await runs.getByRole('button', { name: /^run-1\.py/ }).click()
  await expect(app.cell(2).locator('.marked-line')).toContainText("owed += row['total']")
  await app.button('runs/').click()
  await app.answerDialogs({ path: `${folder.path}/examples/billing/totals-as-numbers.pyi` })
  await app.button('Try a change…').click()
  await expect(runs).toContainText(/0 broken\s*3 cured/)
  await runs.getByRole('button', { name: /^run-1\.py:/ }).click()
  await app.screenshot('change')

  expect((await command()).stdout).toContain('0 broken, 3 cured')
  expect(await command()).toMatchObject({ code: 1 })
  await command()
  expect(readFileSync(`${folder.path}/my-run.py`, 'utf8')).toContain('#!> TypeError')
  expectAllFollowed()
})
