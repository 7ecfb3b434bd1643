// The hidden page that holds CPython's worker. The main process calls `ask`, and the page can call nothing.
const worker = new Worker('worker.mjs', { type: 'module' })

globalThis.ask = (message) =>
  new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data)
    worker.onerror = () => resolve({ problem: 'its worker could not be loaded' })
    worker.postMessage(message)
  })
