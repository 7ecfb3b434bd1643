// Electron's security checklist. docs/security.md says which test covers which item.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

/** A server of our own, to which nothing may connect. */
async function withListener(work) {
  const requests = []
  const server = createServer((request, response) => response.end(String(requests.push(request.url))))
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening))
  await work(`http://127.0.0.1:${server.address().port}`).finally(() => server.close())
  return requests
}

test('the page is sandboxed and isolated, on a scheme of its own, with a fixed bridge', async ({ app }) => {
  expect(app.page.url()).toBe('app://playground/index.html')
  const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
  })
  expect(
    await app.page.evaluate(() => [typeof require, typeof process, Object.keys(window.playground).sort()]),
  ).toEqual(['undefined', 'undefined', ['openDropped', 'request', 'start']])
  const statusOf = (url) => app.electron.evaluate(async ({ net }, url) => (await net.fetch(url)).status, url)
  expect(await statusOf('app://playground/index.html')).toBe(200)
  await expect(statusOf('app://playground/..%2fmain/main.cjs')).rejects.toThrow('ERR_FILE_NOT_FOUND')
})

test('requests are validated, and name no path or program of their own', async ({ app }) => {
  const refusal = (method, params) =>
    app.page.evaluate(
      async ([method, params]) => (await window.playground.request(method, params)).message,
      [method, params],
    )
  expect(await refusal('constructor', {})).toBe('Unknown request.')
  expect(await refusal('run', { tabId: 1 })).toContain('tabId')
  expect(await refusal('openRecent', { path: `${ROOT}/package.json` })).toContain('not a recent file')
  expect(await refusal('useRuntime', { path: process.execPath })).toContain('has not been added')
})

test('another window is not answered', async ({ launch }) => {
  const app = await launch()
  const reply = await app.electron.evaluate(async ({ BrowserWindow }, preload) => {
    const other = new BrowserWindow({ show: false, webPreferences: { preload } })
    await other.loadURL('data:text/html,')
    return other.webContents.executeJavaScript("playground.request('start', {})")
  }, `${ROOT}/out/preload/preload.cjs`)
  expect(reply).toEqual({ ok: false, message: 'Only the playground window may ask this.' })
})

test('no inline script, permission, request, new window or navigation gets through', async ({ launch }) => {
  const app = await launch()
  const requests = await withListener(async (url) => {
    const outcomes = await app.page.evaluate(async (url) => {
      document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }))
      const outcomes = [
        window.ran ?? false,
        await Notification.requestPermission(),
        await fetch(url).catch(() => 'refused'),
        window.open(url),
      ]
      location.href = url
      await new Promise((done) => setTimeout(done, 500))
      return [...outcomes, location.protocol]
    }, url)
    expect(outcomes).toEqual([false, 'denied', 'refused', null, 'app:'])
  })
  expect(requests).toEqual([])
})

test('HTML, ANSI codes and links stay text, and a whole journey makes no request', async ({ launch, folder }) => {
  const log = `${folder.path}/net.json`
  const requests = await withListener(async (url) => {
    const markup = `<img src="${url}/a"> [link](${url}/b) ![image](${url}/c)`
    const session = folder.write(
      's.py',
      `# %% [stubs]\ndef f() -> str:\n    '''${markup}'''\n    return '\\x1b[31m${markup}'\n# %% [markdown]\n# ${markup}\n# %%\nprint(f())\nraise ValueError(f())\n`,
    )
    const app = await launch({ args: [session, `--log-net-log=${log}`] })
    await app.button('Run All').click()
    await expect(app.cell(1).locator('.outcome')).toContainText(`[31m${markup}`)
    await app.write('f()')
    // A hover is asked for only when the pointer moves, and the stubs may not have arrived by then.
    await expect(async () => {
      await app.status.hover()
      await app.prompt.locator('.view-line span span').first().hover()
      await expect(app.page.locator('.monaco-hover').filter({ hasText: 'link' })).toBeVisible({ timeout: 3_000 })
    }).toPass()
    await expect(app.page.locator('img, a[href^="http"], a[data-href^="http"]')).toHaveCount(0)
    await app.command('Learn Monty')
    await app.dialog.getByRole('button', { name: 'First steps' }).click()
    await expect(app.page).toHaveTitle(/First steps/)
    await app.electron.close()
  })
  expect(requests).toEqual([])
  expect(readFileSync(log, 'utf8').match(/"(url|host)":"(https?|wss?):[^"]*/g)).toBe(null)
})
