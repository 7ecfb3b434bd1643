// The desktop app's life: one instance, one window, and everything written before it quits.
import { resolve } from 'node:path'
import { CHANNELS } from '@shared/channels'
import { messageOf } from '@shared/text'
import { type AppEvent, DEFAULT_PREFERENCES, type Preferences } from '@shared/workspace'
import { app, type BrowserWindow, nativeTheme } from 'electron'
import { Dialogs } from './dialogs'
import { Engine } from './thread/runtimes'
import { logError } from './error-log'
import type { Desktop } from './thread/handlers/types'
import { serveRequests } from './ipc'
import { installMenu } from './menu'
import { secureBeforeReady, secureSession } from './security'
import { Storage } from './thread/storage'
import { createWindow } from './window'
import { Workspace } from './thread/workspace'

const SCRIPT_SERVED_MS = 40

export function startDesktop(): void {
  // Unpackaged, the first argument that is no option is the app itself.
  const paths = process.argv
    .slice(1)
    .filter((arg) => !arg.startsWith('-'))
    .slice(process.defaultApp ? 1 : 0)
    .map((path) => resolve(path))
  if (!app.requestSingleInstanceLock({ paths })) {
    app.quit()
    return
  }
  secureBeforeReady()
  const desktop = new DesktopApp(paths)
  process.on('unhandledRejection', (error) => desktop.reportFault(error))
  process.on('uncaughtException', (error) => desktop.reportFault(error))
  app.on('second-instance', (_event, _argv, _folder, data) => desktop.bringForward((data as { paths: string[] }).paths))
  app.on('open-file', (_, path) => desktop.bringForward([path]))
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void desktop.shutDown().finally(() => app.exit())
  })
  void app.whenReady().then(() => desktop.showWindow())
}

class DesktopApp {
  private readonly storage = new Storage(app.getPath('userData'))
  private readonly stored = this.storage.readState()
  private window: BrowserWindow | null = null
  private loading: Promise<Workspace> | null = null

  constructor(private readonly paths: string[]) {}

  showWindow(): void {
    const preferences = { ...DEFAULT_PREFERENCES, ...this.stored?.preferences }
    this.applyPreferences(preferences)
    secureSession()
    this.showMenu(this.stored?.recent ?? [])
    const window = createWindow()
    this.window = window
    const dialogs = new Dialogs(window)
    const applyPreferences = (changed: Preferences) => this.applyPreferences(changed)
    const ready = async (): Promise<Desktop> => ({ workspace: await this.workspace(), dialogs, applyPreferences })
    serveRequests(window, ready, (path) => this.open([path]))
    window.webContents.on('dom-ready', () =>
      this.workspace().then(
        (workspace) => applyPreferences(workspace.preferences),
        () => {},
      ),
    )
    // The engine starts once the page has been served, while its script compiles. The page shows why if it cannot.
    window.webContents.once('did-navigate', () => setTimeout(() => this.workspace().catch(() => {}), SCRIPT_SERVED_MS))
  }

  bringForward(paths: string[]): void {
    if (this.window?.isMinimized()) this.window.restore()
    this.window?.focus()
    this.open(paths)
  }

  reportFault(error: unknown): void {
    const log = logError('main process', error)
    this.emit({ type: 'problem', message: `Something went wrong: ${messageOf(error)}. The details are in ${log}` })
  }

  async shutDown(): Promise<void> {
    const workspace = await this.loading
    await workspace?.flush()
    workspace?.engine.close()
  }

  /** After a failure, such as a missing worker, the next call tries again. */
  private workspace(): Promise<Workspace> {
    this.loading ??= this.load().catch((error: unknown) => {
      this.loading = null
      throw error
    })
    return this.loading
  }

  private async load(): Promise<Workspace> {
    const emit = (event: AppEvent) => this.emit(event)
    const workspace = new Workspace(
      await Engine.start(this.stored, this.storage, emit),
      this.storage,
      this.stored,
      emit,
    )
    await workspace.restore(this.paths)
    return workspace
  }

  private open(paths: string[]): void {
    for (const path of paths) {
      this.workspace()
        .then((workspace) => workspace.open(path))
        .catch((error: unknown) => this.emit({ type: 'problem', message: messageOf(error) }))
    }
  }

  private emit(event: AppEvent): void {
    if (event.type === 'recent') this.showMenu(event.recent)
    if (this.window && !this.window.isDestroyed() && !this.window.webContents.isCrashed())
      this.window.webContents.send(CHANNELS.event, event)
  }

  private showMenu(recent: string[]): void {
    installMenu(recent, {
      command: (id) => this.emit({ type: 'command', id }),
      openRecent: (path) => this.open([path]),
    })
  }

  private applyPreferences({ theme, zoomPercent }: Preferences): void {
    nativeTheme.themeSource = theme
    this.window?.webContents.setZoomFactor(zoomPercent / 100)
  }
}
