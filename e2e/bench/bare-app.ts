// Apps to measure the window against. `editor` is one window with one Monaco editor, and `cached` is the same with a
// code cache, which Chromium keeps for no page on `file:`. `floor` is the least that also gives a result: Ctrl+Enter
// sends the text to one type-checking Monty worker, and the value is added to the page.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { _electron } from '@playwright/test'
import { build } from 'vite'
import { ROOT } from '../playground'

const CREATE_EDITOR = `self.editor = monaco.editor.create(document.querySelector('div'), { value: 'print(1)', language: 'python' })`

const PAGE = `import * as monaco from 'monaco-editor/editor/editor.api'
import 'monaco-editor/features/register.all'
import 'monaco-editor/languages/definitions/python/register'
import Worker from 'monaco-editor/editor/editor.worker?worker'
self.MonacoEnvironment = { getWorker: () => new Worker() }
${CREATE_EDITOR}`

const EDITOR = {
  'package.json': '{"main": "main.cjs"}',
  'main.cjs':
    "const { app, BrowserWindow } = require('electron')\napp.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadFile('dist/index.html'))",
  'index.html': '<div style="height: 800px"></div><script type="module" src="./page.js"></script>',
  'page.js': PAGE,
}

const OPEN_CACHED = `protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } }])
function openCached(webPreferences) {
  protocol.registerFileProtocol('app', ({ url }, answer) => answer(join(app.getAppPath(), 'dist', new URL(url).pathname)))
  new BrowserWindow({ width: 1360, height: 860, webPreferences }).loadURL('app://bare/index.html')
}`

const CACHED = {
  ...EDITOR,
  'main.cjs': `const { join } = require('node:path')
const { app, BrowserWindow, protocol } = require('electron')
${OPEN_CACHED}
app.whenReady().then(() => openCached())`,
}

const FLOOR = {
  'package.json': '{"main": "main/main.cjs"}',
  'index.html': EDITOR['index.html'],
  // Like ours, it has only those of Monaco's features that the playground uses.
  'page.js': `import { monaco } from '../../renderer/editor/monaco'
${CREATE_EDITOR}
editor.focus()
editor.addCommand(monaco.KeyMod.CtrlCmd | monaco.KeyCode.Enter, async () => {
  const textContent = await run(editor.getValue())
  editor.setValue('')
  document.body.append(Object.assign(document.createElement('p'), { className: 'outcome', textContent }))
})`,
  'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron')
contextBridge.exposeInMainWorld('run', (code) => ipcRenderer.invoke('run', code))`,
  'main.js': `import { join } from 'node:path'
import { app, BrowserWindow, ipcMain, protocol } from 'electron'
import { repr } from '../../electron/engine/monty/repr'
import { Worker } from '../../electron/engine/monty/worker'
app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2')
${OPEN_CACHED}
app.whenReady().then(() => {
  const folder = app.getAppPath()
  openCached({ preload: join(folder, 'preload.cjs') })
  const worker = new Worker(join(folder, '../monty/bin/monty'))
  worker.send({ kind: 'configure', protocol: 9, typeCheck: { stubs: '', format: 'json' } })
  worker.send({ kind: 'feed', code: 'print(1)' })
  ipcMain.handle('run', async (_, code) => repr((await worker.send({ kind: 'feed', code })).read()))
})`,
}

/** @returns its folder */
export async function buildBareApp(kind) {
  const root = join(ROOT, `.runtime/bare-${kind}`)
  rmSync(root, { recursive: true, force: true })
  mkdirSync(root)
  for (const [name, text] of Object.entries({ editor: EDITOR, cached: CACHED, floor: FLOOR }[kind]))
    writeFileSync(join(root, name), text)
  const config = { root, base: './', configFile: false, logLevel: 'error' }
  await build(config)
  if (kind === 'floor') {
    const rolldownOptions = { external: ['electron'], output: { format: 'cjs', entryFileNames: 'main.cjs' } }
    await build({
      ...config,
      resolve: { alias: { '@shared': join(ROOT, 'shared') } },
      ssr: { noExternal: true },
      build: { ssr: 'main.js', outDir: 'main', rolldownOptions },
    })
  }
  return root
}

export function launchBareApp(folder, profile) {
  return _electron.launch({
    executablePath: process.env.ELECTRON_EXEC_PATH,
    args: [folder, `--user-data-dir=${profile}`],
  })
}
