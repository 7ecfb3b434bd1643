// The one door from the page. It checks who asks; the workspace thread then checks what.
import { CHANNELS } from '@shared/channels'
import type { Reply } from '@shared/contract'
import { type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, ipcMain } from 'electron'
import type { ThreadFunctions } from './bridge'
import { isOwnUrl } from './policy'

export function serveRequests(window: BrowserWindow, thread: () => ThreadFunctions): void {
  const isOurPage = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    sender === window.webContents && senderFrame === sender.mainFrame && isOwnUrl(senderFrame?.url)

  ipcMain.handle(CHANNELS.request, async (event, method: unknown, params: unknown): Promise<Reply<unknown>> => {
    if (!isOurPage(event)) return { ok: false, message: 'Only the playground window may ask this.' }
    return thread().request(method, params)
  })
  ipcMain.on(CHANNELS.dropped, (event, given: unknown, isForHost: unknown) => {
    const paths = [given].flat().filter((path): path is string => typeof path === 'string' && path !== '')
    if (isOurPage(event)) void thread().drop(paths, isForHost === true)
  })
}
