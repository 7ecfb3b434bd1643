// A user's own Python tools, in the window.
import { readdirSync, readFileSync, statSync } from 'node:fs'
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
