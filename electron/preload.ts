import { CHANNELS } from '@shared/channels'
import type { Bridge } from '@shared/contract'
import { contextBridge, ipcRenderer, webUtils } from 'electron'

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, method, params),
  onEvent: (listener) => void ipcRenderer.on(CHANNELS.event, (_, event) => listener(event)),
  openDropped: (file) => ipcRenderer.send(CHANNELS.dropped, webUtils.getPathForFile(file)),
}

contextBridge.exposeInMainWorld('playground', bridge)
