import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

const asked = (app) => app.electron.evaluate(() => globalThis.asked)

test('python_repl keeps nothing, and shows the reply', async ({ app }) => {
  await app.page.getByLabel('Profile').selectOption('python_repl')
  await expect(app.status).toContainText('2 s · 32 MiB')
  const outcome = await app.run('x = 1\nx')
  await app.button('Reply to the model', outcome).click()
  await expect(outcome).toContainText('"text": "1"')
  await expect(await app.run('x')).toContainText('NameError')
})

test('Code Mode over a folder: a read, a denied edit, and a long write that is read first', async ({ app, folder }) => {
  folder.write('ws/a.txt', 'one\n')
  await app.command('Profile: Code Mode')
  await app.answerDialogs({ path: `${folder.path}/ws`, button: 0 })
  await app.button('No real tools').click()
  await app.button('Choose a workspace folder…').click()
  await app.button('Their stubs').click()
  await expect(app.dialog).toContainText('async def read_file')
  await app.page.keyboard.press('Escape')
  await expect(await app.run("await call_tool('read_file', {'path': 'a.txt'})")).toContainText(/real tool.*1: one/s)
  await expect(
    await app.run("await call_tool('edit_file', {'path': 'a.txt', 'old': 'one', 'new': 'two'})"),
  ).toContainText('denied')
  expect(await asked(app)).toEqual([expect.stringContaining('-one\n+two')])

  await app.answerDialogs({ button: 4 })
  const cell = await app.start(
    "await call_tool('write_file', {'path': 'b.txt', 'content': 'line\\n' * 50 + 'the end'})",
  )
  await expect(app.page.getByLabel('Call to approve')).toContainText('+the end')
  expect(existsSync(`${folder.path}/ws/b.txt`)).toBe(false)
  await app.answerDialogs({ button: 1 })
  await app.button('Allow…').click()
  await expect(cell).toHaveClass(/done/)
  expect(readFileSync(`${folder.path}/ws/b.txt`, 'utf8')).toContain('the end')
})

test('a tool with no annotations is asked about, once for a run or once for a tab', async ({ app }) => {
  await app.command('Real Tools')
  await app.dialog
    .getByLabel('MCP server')
    .fill(`"${process.execPath}" "${ROOT}/electron/engine/host/tools/testing/awkward-server.mjs"`)
  await app.answerDialogs({ button: 1 })
  await app.button('Connect').click()
  await app.button('Their stubs').click()
  await expect(app.dialog).toContainText('async def echo_keys')
  await app.page.keyboard.press('Escape')
  for (const [button, questions] of [
    [2, 2],
    [3, 1],
  ]) {
    await app.answerDialogs({ button })
    for (const _ of [1, 2]) await app.run('await echo_keys(), await echo_keys()')
    expect(await asked(app)).toEqual(Array(questions).fill(expect.stringContaining('does not say')))
  }
})

test('an MCP server starts only when confirmed, and Esc cancels its call', async ({ app }) => {
  await app.command('Real Tools')
  await app.dialog
    .getByLabel('MCP server')
    .fill(`"${process.execPath}" "${ROOT}/node_modules/@modelcontextprotocol/server-everything/dist/index.js" stdio`)
  await app.answerDialogs({ button: 0 })
  await app.button('Connect').click()
  await expect.poll(() => asked(app)).toEqual([expect.stringContaining('server-everything')])
  await expect(app.dialog).toContainText('No tool has been granted')
  await app.answerDialogs({ button: 1 })
  await app.button('Connect').click()
  await app.button('Their stubs').click()
  await expect(app.dialog).toContainText('async def echo')
  await app.page.keyboard.press('Escape')
  await expect(await app.run("(await echo(message='<b>hi</b>'))['content'][0]['text']")).toContainText(
    'Echo: <b>hi</b>',
  )
  const slow = await app.start('await trigger_long_running_operation(duration=600, steps=1)')
  await expect(slow).toContainText('1 host call')
  await app.page.keyboard.press('Escape')
  await expect(slow).toContainText('stopped')
})

test('stubs are imported, called and exported', async ({ app, folder }) => {
  await app.button('Import stubs').click()
  await app.dialog.getByLabel('JSON').fill('{')
  await expect(app.dialog.getByRole('alert')).toContainText('not JSON')
  await app.dialog.getByLabel('JSON').fill('import httpx\ndef get(client: httpx.Client, path) -> str: ...')
  await expect(app.dialog.getByRole('list', { name: 'Not carried over' })).toContainText('httpx.Client')
  await app.screenshot('import-losses')
  await app.dialog
    .getByLabel('JSON')
    .fill('{"name": "get-time", "input_schema": {"properties": {"zone": {"type": "string"}}}}')
  await app.button('Add to the global stubs').click()
  await expect(await app.run("type(await get_time(zone='UTC'))")).toContainText("<class 'str'>")
  await app.button('Export').click()
  const host = folder.write('host.py', '')
  await app.answerDialogs({ path: host })
  await app.button('Save…').click()
  await expect.poll(() => readFileSync(host, 'utf8')).toMatch(/pydantic_monty[\s\S]*async def get_time/)
  await app.dialog.getByLabel('Export as').selectOption('prompt')
  await expect(app.dialog).toContainText(/tokens.*You write Python for Monty 1\.7\.0/)
})
