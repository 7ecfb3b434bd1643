// The one door from the page: it checks who asks and what, then hands over to a handler.
import { CHANNELS } from '@shared/channels'
import { type Method, REQUESTS, type Reply } from '@shared/contract'
import { messageOf } from '@shared/text'
import { type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, ipcMain } from 'electron'
import { z } from 'zod'
import { languageHandlers } from './thread/handlers/language'
import { learningHandlers } from './thread/handlers/learning'
import { sessionHandlers } from './thread/handlers/session'
import { stubHandlers } from './thread/handlers/stubs'
import { tabHandlers } from './thread/handlers/tabs'
import { toolHandlers } from './thread/handlers/tools'
import type { Desktop, Handlers } from './thread/handlers/types'
import { isOwnUrl } from './policy'

const HANDLERS: Handlers = {
  ...tabHandlers,
  ...sessionHandlers,
  ...stubHandlers,
  ...languageHandlers,
  ...toolHandlers,
  ...learningHandlers,
}

export function serveRequests(
  window: BrowserWindow,
  ready: () => Promise<Desktop>,
  openDropped: (path: string) => void,
): void {
  const isOurPage = ({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    sender === window.webContents && senderFrame === sender.mainFrame && isOwnUrl(senderFrame?.url)

  ipcMain.handle(CHANNELS.request, async (event, method: unknown, params: unknown): Promise<Reply<unknown>> => {
    if (!isOurPage(event)) return { ok: false, message: 'Only the playground window may ask this.' }
    if (typeof method !== 'string' || !Object.hasOwn(REQUESTS, method))
      return { ok: false, message: 'Unknown request.' }
    const parsed = REQUESTS[method as Method].safeParse(params)
    if (!parsed.success) return { ok: false, message: z.prettifyError(parsed.error) }
    try {
      const handle = HANDLERS[method as Method] as (params: unknown, desktop: Desktop) => unknown
      return { ok: true, value: await handle(parsed.data, await ready()) }
    } catch (error) {
      return { ok: false, message: messageOf(error) }
    }
  })
  ipcMain.on(CHANNELS.dropped, (event, path: unknown) => {
    if (isOurPage(event) && typeof path === 'string' && path) openDropped(path)
  })
}
