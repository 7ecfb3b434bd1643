// A user's own Python tools, in the window.
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { builtCli, PYTHON_ENV } from '../electron/cli/testing/cli'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

const LIBRARY = readFileSync(`${ROOT}/electron/engine/host/tools/testing/library.py`)
const [START, SAVE, ALLOW_FOR_TAB] = [1, 1, 3]

test('connect a tools.py, use it, restart, reconnect, save, and pass test with no Python', async ({
  launch,
  folder,
}) => {
  const first = await launch({ env: PYTHON_ENV })
  await first.write('')
  await first.answerDialogs({ path: folder.write('tools.py', LIBRARY), button: START })
  await first.button('No real tools').click()
  await first.button('Choose a Python file…').click()
  await expect(first.button('Call add_book')).toBeVisible()
  if (process.env.SCREENSHOTS) await first.page.screenshot({ path: `${process.env.SCREENSHOTS}/tools.png` })
  await first.button('Call add_book').click()
  await expect(first.verdict).toContainText('rests on a made-up answer from add_book')
  await first.answerDialogs({ button: ALLOW_FOR_TAB })
  await first.page.keyboard.press('ControlOrMeta+Enter')
  await expect(first.cell(1).locator('.value')).toHaveText('1')
  await first.electron.close()

  const app = await launch({ env: PYTHON_ENV })
  await expect(app.status).toContainText('No real tools')
  await app.answerDialogs({ path: `${folder.path}/session.py`, button: START })
  await app.button('Reconnect').click()
  await expect(app.status).toContainText('9 real tools')
  expect(await app.electron.evaluate(() => globalThis.asked)).toEqual([
    expect.stringContaining('tools.py with python3'),
  ])
  await app.button('Run All').click()
  await expect(app.cell(1)).toHaveClass(/done/)
  await expect(await app.run("await wait(0), add_book('Emma') > 0")).toContainText('(None, True)')
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  // The dialog opened where the last one did, before the restart.
  expect(dirname(await app.electron.evaluate(() => globalThis.openedAt))).toBe(folder.path)
  expect((await builtCli(['test', `${folder.path}/session.py`])).code).toBe(0)

  await app.button('9 real tools').click()
  await app.button('Keep as stubs').click()
  await expect(app.status).toContainText('No real tools')
  await expect(await app.run("add_book('other') > 0")).toContainText('True')
})

test('a secret is masked in the file and stays in the tab, and Reconnect makes calls real again', async ({
  launch,
  folder,
}) => {
  const tools =
    "import os\ndef login() -> dict:\n    return {'access_token': 'a1b2c3d4e5', 'pid': os.getpid()}\nlogin.read_only = True\n"
  const path = `${folder.path}/session.py`
  const first = await launch()
  await first.answerDialogs({ path: folder.write('tools.py', tools), button: START })
  await first.button('No real tools').click()
  await first.button('Choose a Python file…').click()
  await first.button('Call login').click()
  const before = await (await first.run('login()')).locator('.value').innerText()
  await first.answerDialogs({ path, button: SAVE })
  await first.page.keyboard.press('ControlOrMeta+s')
  await expect(first.page.getByText('Saved. Masked 1 secret, in snippet 1.')).toBeVisible()
  await first.electron.close()
  expect(readFileSync(path, 'utf8')).not.toContain('a1b2c3d4e5')
  const drafts = readdirSync(`${folder.profile}/drafts`).map((name) => `${folder.profile}/drafts/${name}`)
  expect([path, ...drafts].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600])

  const app = await launch()
  await expect(app.status).toContainText('Saved')
  await app.button('Run All').click()
  await expect(app.cell(1)).toContainText(/1 host call, from the recording.*a1b2c3d4e5/)
  await app.answerDialogs({ button: START })
  await app.button('Reconnect').click()
  await expect(app.status).toContainText('1 real tool')
  await app.command('Restart and Run All')
  await expect(app.cell(1).locator('.value').first()).not.toHaveText(before)
  await expect(app.cell(1)).not.toContainText('from the recording')
})

const AGENT = `from typing import Annotated
from pydantic import Field
from pydantic_ai import Agent, Tool
from pydantic_ai_harness import CodeMode
async def refund(cents: Annotated[int, Field(le=50)]) -> str: return f'refunded {cents}'
async def wire() -> str: return 'wired'
agent = Agent(tools=[refund, Tool(wire, requires_approval=True)], capabilities=[CodeMode(max_tool_calls=3)])
`

test("an agent's own framework answers, and the Host panel scripts its tools", async ({ app, folder }) => {
  chmodSync(
    folder.write('.venv/bin/python', `#!/bin/sh\nPYTHONPATH='${PYTHON_ENV.PYTHONPATH}' exec python3 "$@"`),
    0o755,
  )
  await app.page.getByRole('combobox', { name: 'Profile' }).selectOption('pydantic-ai')
  await app.answerDialogs({ path: folder.write('agent.py', AGENT), button: START })
  await app.button('No real tools').click()
  await app.button('Choose a Python file…').click()
  await expect(app.dialog).toContainText('Code cannot call wire: it requires approval', { timeout: 30_000 })
  await app.page.keyboard.press('Escape')
  await expect(app.page.getByText('max_tool_calls = 3')).toBeVisible()
  await expect(await app.run('await refund(cents=99)')).toContainText('less than or equal to 50')

  await app.button('Script refund').click()
  await app.dialog.getByLabel('Raise').fill("TimeoutError('bank down')")
  await app.button('Apply').click()
  await expect(app.page.getByRole('region', { name: 'Real tools' })).toContainText('always raises')
  await expect(await app.run('await refund(cents=5)')).toContainText('bank down')
  await app.page.getByRole('tab', { name: 'Problems' }).click()
  await expect(app.page.getByRole('region', { name: 'Problems' })).toContainText('No problems')
  await expect(app.cell(2)).not.toContainText('stubs, line')
  await app.screenshot('real-tools')
  expect(await app.electron.evaluate(() => globalThis.asked.length)).toBe(2)
})
