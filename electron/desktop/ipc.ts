// The one door from the page. It checks who asks; the workspace thread then checks what.
import { CHANNELS } from '@shared/channels'
import type { Reply } from '@shared/contract'
import { messageOf } from '@shared/text'
import { type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, ipcMain } from 'electron'
import type { ThreadFunctions } from './bridge'
import { isOwnUrl } from './policy'

export function serveRequests(window: BrowserWindow, thread: () => ThreadFunctions): void {
  const isOurPage = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    sender === window.webContents && senderFrame === sender.mainFrame && isOwnUrl(senderFrame?.url)

  const answer = async (
    event: IpcMainEvent | IpcMainInvokeEvent,
    method: unknown,
    params: unknown,
  ): Promise<Reply<unknown>> =>
    isOurPage(event)
      ? thread().request(method, params)
      : { ok: false, message: 'Only the playground window may ask this.' }

  ipcMain.handle(CHANNELS.request, answer)
  ipcMain.on(CHANNELS.start, async (event) => {
    // The page is blocked, so it must get a reply even if the thread has died.
    event.returnValue = await answer(event, 'start', {}).catch((error: unknown) => ({
      ok: false,
      message: messageOf(error),
    }))
    if (!event.sender.isDestroyed()) event.sender.send(CHANNELS.start)
  })
  ipcMain.on(CHANNELS.dropped, (event, given: unknown, isForHost: unknown) => {
    const paths = [given].flat().filter((path): path is string => typeof path === 'string' && path !== '')
    if (isOurPage(event)) void thread().drop(paths, isForHost === true)
  })
}
