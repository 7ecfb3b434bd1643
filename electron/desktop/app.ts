// The desktop app's life: one instance, one window, and everything written before it quits.
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Worker } from 'node:worker_threads'
import { CHANNELS } from '@shared/channels'
import { messageOf } from '@shared/text'
import { type AppEvent, type Preferences, THEMES } from '@shared/workspace'
import { app, type BrowserWindow, clipboard, nativeTheme, session } from 'electron'
import { connect, type MainFunctions, type ThreadData, type ThreadFunctions } from './bridge'
import { CPythonWindow } from './cpython-window'
import { dialogsOver } from './dialogs'
import { logError } from './error-log'
import { BUILD_FOLDER } from './folders'
import { serveRequests } from './ipc'
import { installMenu } from './menu'
import { CONTENT_SECURITY_POLICY } from './policy'
import { secureBeforeReady, secureSession } from './security'
import { createWindow } from './window'

/** A thread that dies as it starts is not started for ever. */
const MIN_MS_BEFORE_A_RESTART = 10_000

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
  doWithoutNetworkProcess()
  // It loads the engine while Chromium starts, when there is a core to spare.
  const worker = loadThread()
  const desktop = app.whenReady().then(() => new DesktopApp(worker, paths))
  const reportFault = (error: unknown) => void desktop.then((ready) => ready.reportFault('main process', error))
  const bringForward = (more: string[]) => void desktop.then((ready) => ready.bringForward(more))
  process.on('unhandledRejection', reportFault)
  process.on('uncaughtException', reportFault)
  app.on('second-instance', (_event, _argv, _folder, data) => bringForward((data as { paths: string[] }).paths))
  app.on('open-file', (_, path) => bringForward([path]))
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void desktop.then((ready) => ready.shutDown()).finally(() => app.exit())
  })
}

class DesktopApp {
  private readonly userDataFolder = app.getPath('userData')
  private readonly window: BrowserWindow
  private readonly cpython = new CPythonWindow()
  private recent: string[] = []
  private thread: ThreadFunctions

  constructor(worker: Worker, paths: string[]) {
    nativeTheme.themeSource = storedTheme(this.userDataFolder)
    secureSession(session.defaultSession, CONTENT_SECURITY_POLICY, { '': join(BUILD_FOLDER, 'renderer') })
    this.showMenu()
    this.window = createWindow()
    // Its hidden window would keep the app from quitting.
    this.window.on('closed', () => this.cpython.end())
    // Not sooner: if Monty's workers start while Chromium opens its sockets, Electron on Linux may never paint the page.
    this.thread = this.startThread(worker, paths)
    serveRequests(this.window, () => this.thread)
  }

  bringForward(paths: string[]): void {
    if (this.window.isMinimized()) this.window.restore()
    this.window.focus()
    for (const path of paths) void this.thread.open(path)
  }

  reportFault(where: 'main process' | 'engine' | 'window', error: unknown): void {
    const log = logError(where, error)
    if (where !== 'window')
      this.emit({ type: 'problem', message: `Something went wrong: ${messageOf(error)}. The details are in ${log}` })
  }

  shutDown(): Promise<void> {
    return this.thread.shutDown()
  }

  private startThread(worker: Worker, paths: string[]): ThreadFunctions {
    const thread = connect<ThreadFunctions, MainFunctions>(worker, {
      ...dialogsOver(this.window, this.userDataFolder),
      emit: (event) => this.emit(event),
      applyPreferences: (preferences) => this.applyPreferences(preferences),
      copyText: (text) => clipboard.writeText(text),
      startCPython: (driver) => this.cpython.start(driver),
      runOnCPython: (job) => this.cpython.run(job),
      endCPython: () => this.cpython.end(),
      reportFault: (where, error) => this.reportFault(where, error),
    })
    // It catches its own exceptions, so this is the end of its memory. The drafts bring the tabs back.
    worker.on('error', (error) => {
      logError('engine', error)
      thread.$close(error)
      if (performance.now() < MIN_MS_BEFORE_A_RESTART + startedAt) return
      this.thread = this.startThread(loadThread(), [])
      this.window.webContents.reload()
    })
    const startedAt = performance.now()
    void thread.start(paths)
    return thread
  }

  private emit(event: AppEvent): void {
    if (event.type === 'recent' && event.recent.join() !== this.recent.join()) {
      this.recent = event.recent
      this.showMenu()
    }
    if (!this.window.isDestroyed() && !this.window.webContents.isCrashed())
      this.window.webContents.send(CHANNELS.event, event)
  }

  private showMenu(): void {
    installMenu(this.recent, {
      command: (id) => this.emit({ type: 'command', id }),
      openRecent: (path) => void this.thread.open(path),
    })
  }

  private applyPreferences({ theme, zoomPercent }: Preferences): void {
    nativeTheme.themeSource = theme
    this.window.webContents.setZoomFactor(zoomPercent / 100)
  }
}

/** The page may not use the network, so Chromium needs no process for that. */
function doWithoutNetworkProcess(): void {
  const features = [app.commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2']
  app.commandLine.appendSwitch('enable-features', features.filter(Boolean).join())
}

function loadThread(): Worker {
  const workerData: ThreadData = { userDataFolder: app.getPath('userData') }
  return new Worker(join(BUILD_FOLDER, 'main', 'thread.cjs'), { workerData })
}

/** Needed before the thread is ready, or the window would open in the wrong colour. */
function storedTheme(userDataFolder: string): Preferences['theme'] {
  try {
    const { preferences } = JSON.parse(readFileSync(join(userDataFolder, 'workspace.json'), 'utf8'))
    return THEMES.find((theme) => theme === preferences.theme) ?? 'system'
  } catch {
    return 'system'
  }
}
