import { join } from 'node:path'
import { BrowserWindow, nativeTheme } from 'electron'
import { BUILD_FOLDER } from './folders'
import { PAGE_URL } from './policy'

/** A page that crashes as it loads is not reloaded for ever. */
const MIN_MS_BETWEEN_RELOADS = 2_000

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1360,
    height: 860,
    minWidth: 900,
    minHeight: 600,
    title: 'Monty Playground',
    icon: join(BUILD_FOLDER, '..', 'resources', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16171c' : '#ffffff',
    webPreferences: {
      preload: join(BUILD_FOLDER, 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  let reloadedAt = -Infinity
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit' || performance.now() - reloadedAt < MIN_MS_BETWEEN_RELOADS) return
    reloadedAt = performance.now()
    // Reloading from inside this event crashes the main process.
    setTimeout(() => window.isDestroyed() || window.webContents.reload())
  })
  void window.loadURL(PAGE_URL)
  return window
}
