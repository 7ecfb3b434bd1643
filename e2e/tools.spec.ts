// A user's own Python tools, in the window.
import { readFileSync } from 'node:fs'
import { cli, PYTHON_ENV } from '../electron/cli/testing/cli'
import { expect, ROOT, test } from './playground'

const LIBRARY = readFileSync(`${ROOT}/electron/engine/host/tools/testing/library.py`)
const [START, ALLOW_FOR_TAB] = [1, 3]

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
  expect((await cli(['test', `${folder.path}/session.py`])).code).toBe(0)

  await app.button('9 real tools').click()
  await app.button('Keep as stubs').click()
  await expect(app.status).toContainText('No real tools')
  await expect(await app.run("add_book('other') > 0")).toContainText('True')
})
