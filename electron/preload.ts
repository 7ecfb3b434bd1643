import { CHANNELS } from '@shared/channels'
import type { Bridge } from '@shared/contract'
import { contextBridge, ipcRenderer, webUtils } from 'electron'

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, method, params),
  start(listener) {
    const reply: ReturnType<Bridge['start']> = ipcRenderer.sendSync(CHANNELS.start)
    // A blocking reply overtakes the events that were sent before it. The mark comes behind those.
    ipcRenderer.once(CHANNELS.start, () => {
      if (reply.ok) ipcRenderer.on(CHANNELS.event, (_, event) => listener(event))
    })
    return reply
  },
  openDropped(files, isForHost) {
    const paths = files.map((file) => webUtils.getPathForFile(file))
    ipcRenderer.send(CHANNELS.dropped, paths, isForHost)
  },
}

contextBridge.exposeInMainWorld('playground', bridge)
