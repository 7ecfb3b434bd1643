import { CHANNELS } from '@shared/channels'
import type { Bridge } from '@shared/contract'
import { contextBridge, ipcRenderer, webUtils } from 'electron'

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, method, params),
  onEvent: (listener) => void ipcRenderer.on(CHANNELS.event, (_, event) => listener(event)),
  openDropped(files, isForHost) {
    const paths = files.map((file) => webUtils.getPathForFile(file))
    ipcRenderer.send(CHANNELS.dropped, paths, isForHost)
  },
}

contextBridge.exposeInMainWorld('playground', bridge)
