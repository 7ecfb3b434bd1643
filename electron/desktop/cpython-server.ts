// The app as the command line starts it: no window, and only the sandboxed CPython. Each line of input is a JSON
// string, first the driver and then a job, and gets one line in reply.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import { messageOf } from '@shared/text'
import { app } from 'electron'
import { CPythonWindow } from './cpython-window'
import { secureBeforeReady } from './security'

export function serveCPython(): void {
  secureBeforeReady()
  app.dock?.hide()
  // The default is to quit when CPython's window goes, before the reason has been sent.
  app.on('window-all-closed', () => {})
  void app
    .whenReady()
    .then(answerLines)
    .finally(() => app.exit())
}

async function answerLines(): Promise<void> {
  const cpython = new CPythonWindow({ hasDisplay: false })
  let driver: string | undefined
  // On Windows, Electron's `process.stdin` is always empty.
  for await (const line of createInterface({ input: createReadStream('', { fd: 0 }) })) {
    const message: string = JSON.parse(line)
    const isJob = driver !== undefined
    driver ??= message
    // It ends itself when it is idle, so any job may have to start it again.
    const answer = await cpython
      .start(driver)
      .then(async () => ({ reply: isJob ? await cpython.run(message) : '' }))
      .catch((error) => ({ problem: messageOf(error) }))
    process.stdout.write(`${JSON.stringify(answer)}\n`)
  }
}
