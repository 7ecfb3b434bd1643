// How the main process and its workspace thread call each other. The thread holds the tabs and the engine, so that
// parsing a large snippet or saving a long session never holds up the window's input or its menus.
import type { MessagePort, Worker } from 'node:worker_threads'
import type { Reply } from '@shared/contract'
import type { AppEvent, Preferences } from '@shared/workspace'
import { createBirpc } from 'birpc'
import type { Dialogs } from './dialogs'

export interface ThreadData {
  userDataFolder: string
}

export interface ThreadFunctions {
  /** Until this is called the thread starts no process. @param paths files to open as well as the last tabs */
  start(paths: string[]): void
  /** From the page, and so not yet validated. */
  request(method: unknown, params: unknown): Promise<Reply<unknown>>
  open(path: string): Promise<void>
  drop(paths: string[], isForHost: boolean): Promise<void>
  /** Resolves once everything is on the disk. */
  shutDown(): Promise<void>
}

export interface MainFunctions extends Dialogs {
  emit(event: AppEvent): void
  applyPreferences(preferences: Preferences): void
  copyText(text: string): void
  startCPython(driver: string): Promise<void>
  runOnCPython(job: string): Promise<string>
  endCPython(): void
  reportFault(where: 'engine' | 'window', error: unknown): void
}

export function connect<Theirs extends object, Ours extends object>(port: MessagePort | Worker, ours: Ours) {
  return createBirpc<Theirs, Ours>(ours, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    eventNames: ['emit' as keyof Theirs],
    // A dialog or a snippet may take any time.
    timeout: -1,
  })
}
