import { createServer } from 'node:http'
import { expect, test } from './fixtures'

const SLOW = { timeout: 60_000 }
const PROGRAM = `import heapq


class Jobs:
    def __init__(self):
        self.heap = []

    def __len__(self):
        return len(self.heap)

    @property
    def first(self):
        return self.heap[0]  # the most urgent


jobs = Jobs()
for urgency in priorities():
    heapq.heappush(jobs.heap, urgency)
print(len(jobs), jobs.first)`

const windowCount = (app) => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)

test('Fix all rewrites a program in one undo step, and CPython agrees', async ({ launch }) => {
  const app = await launch()
  await app.setStubs('def priorities() -> list[int]:\n    return [5, 2, 8]')
  await app.write(PROGRAM)
  await expect(app.verdict).toContainText('Will be refused')
  expect(await windowCount(app)).toBe(1)
  await app.button('Fix all').click()
  const report = app.page.getByRole('region', { name: "Fix all's report" })
  await expect(report).toContainText('Fix all made 3 changes. It runs and passes the type check.')
  await expect(report.getByRole('list', { name: 'Changes' })).toContainText('Monty ignores __len__')
  await expect(report).toContainText('+    heappush(jobs.heap, urgency)')
  await expect(report).toContainText('The original on CPython and the result on Monty agree.', SLOW)

  await app.page.keyboard.press('ControlOrMeta+z')
  await expect(report).toBeHidden()
  await expect(app.verdict).toContainText('Will be refused')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await app.button('Fix all', app.cell(1)).click()
  await expect(report).toContainText('agree', SLOW)
  await app.button('Replay').click()
  await expect(app.cell(1).locator('.outcome')).toContainText('3 2')
  await expect(report).toBeHidden()

  await app.write('import sqlite3\nrow = {1: 2}\ndel row[1]\nsqlite3.connect')
  await expect(app.verdict).toContainText('Will be refused')
  await app.page.keyboard.press('Alt+Shift+Enter')
  await expect(report).toContainText('It still fails. 1 problem is left.')
  await expect(report.getByRole('list', { name: 'What is left' })).toContainText('Line 1: Monty has no sqlite3')
})

test('Fix all leaves out a rewrite that changes the result, and says what is unproved', async ({ app }) => {
  const report = app.page.getByRole('region', { name: "Fix all's report" })
  await app.setStubs('')
  await app.write(`class Box:
    def __len__(self):
        return 1
    @property
    def size(self):
        return 3
if Box():
    print(len([name for name in locals() if name[:2] != '__']))`)
  await app.button('Fix all').click()
  await expect(report.getByRole('list', { name: 'Left out' })).toContainText('"Call __len__ by name", on line 7', SLOW)
  await expect(report).toContainText('agree. 6 of 8 lines ran. 1 rewrite is unproved.')
  await expect(report.getByRole('list', { name: 'Unproved' })).toContainText('Make properties methods')
  await expect(app.prompt).toContainText('if Box():')
  await app.screenshot('left-out')
  await app.page.keyboard.press('ControlOrMeta+z')
  await expect(app.prompt).toContainText('@property')
  await app.page.keyboard.press('ControlOrMeta+Shift+z')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1).locator('.outcome')).toContainText('1')

  await app.act(1, 'Branch from here')
  await app.write('print(Box().size)')
  await app.page.keyboard.press('Alt+Shift+Enter')
  await expect(report).toContainText('agree. Every line ran.', SLOW)
  await expect(app.prompt).toContainText('print(Box().size())')
})

test("the verdict's sentence, its button and Alt+Enter mean one rewrite", async ({ app }) => {
  await app.write('print(list({3, 1}))\nimport string\nstring.digits')
  await expect(app.verdict).toContainText('string')
  await expect(app.button('Define what it uses of string')).toBeVisible()
  await app.page.keyboard.press('Alt+Enter')
  await expect(app.prompt).toContainText("digits = '0123456789'")
  await expect(app.prompt).not.toContainText('sorted')
  await app.button('Sort it').click()
  await expect(app.page.getByText('The meaning may change. CPython too gives small')).toBeVisible()
})

test('with the switch on every run is compared; Stop ends CPython, which has no network and goes when idle', async ({
  launch,
}) => {
  let requests = 0
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1')
  const app = await launch({ env: { MONTY_PLAYGROUND_CPYTHON_IDLE_MS: '4000' } })
  await app.page.getByRole('switch', { name: 'Compare with CPython' }).click()
  await app.command('Type Check: Off')
  await app.run('import random\npairs = zip([1, 2], "ab")\nclass A: pass')
  await expect(await app.run('A(), random.random() < 2')).toContainText('CPython gives the same.', SLOW)
  const differing = await app.run("hasattr({}, 'items')")
  await expect(differing).toContainText('CPython gives something else. On Monty hasattr finds none')
  await expect(differing.getByRole('region', { name: 'Monty' })).toContainText('False')
  await expect(differing.getByRole('region', { name: /CPython 3\.14/ })).toContainText('True')

  await expect(await app.run('import js\njs.fetch')).toContainText('AttributeError: fetch')
  const reached = await app.electron.evaluate(({ BrowserWindow }, url) => {
    const hidden = BrowserWindow.getAllWindows().find((window) => !window.isVisible())
    return hidden.webContents.executeJavaScript(`fetch('${url}', { mode: 'no-cors' }).then(() => true, () => false)`)
  }, `http://127.0.0.1:${server.address().port}`)
  expect([reached, requests]).toEqual([false, 0])
  server.close()

  const endless = await app.run("while hasattr({}, 'items'):\n    pass")
  await expect(endless).toContainText('Running it on CPython')
  await app.page.waitForTimeout(500)
  await app.button('Stop').click()
  await expect(endless).toContainText('Not compared with CPython: it was stopped.')
  await app.act(2, 'Rewind to here')
  await expect(await app.run('len(list(pairs))')).toContainText('CPython gives the same.', SLOW)
  await expect.poll(() => windowCount(app)).toBe(1)
})

test('CPython is a column of Compare', async ({ app }) => {
  await app.write('print(list({3, 1, 2}))')
  await app.command('Compare Monty')
  await expect(app.dialog.getByRole('columnheader', { name: /CPython 3\.14/ })).toBeVisible(SLOW)
  await expect(app.dialog.getByRole('cell').last()).toContainText('[1, 2, 3]')
  await expect(app.dialog).toContainText('A Monty set keeps its items')
})
