// The system's own dialogs. A path reaches the engine through these, never from the page.
import { isAbsolute, join } from 'node:path'
import { type BrowserWindow, dialog, shell } from 'electron'
import { LastFolder } from './last-folder'

const FILTERS = {
  openSession: [{ name: 'Sessions, notebooks and traces', extensions: ['py', 'ipynb', 'json', 'jsonl', 'ndjson'] }],
  session: [{ name: 'Python', extensions: ['py'] }],
  stubs: [{ name: 'Stubs', extensions: ['pyi', 'py'] }],
  definitions: [{ name: 'JSON, YAML and Python', extensions: ['json', 'jsonl', 'yaml', 'yml', 'py'] }],
  change: [{ name: 'Tools, stubs and MCP servers', extensions: ['py', 'pyi', 'json'] }],
  any: [],
} satisfies Record<string, Electron.FileFilter[]>

export type Dialogs = ReturnType<typeof dialogsOver>

export function dialogsOver(window: BrowserWindow, userDataFolder: string) {
  const lastFolder = new LastFolder(userDataFolder)
  const questions = new Map<string, AbortController>()
  return {
    async chooseFiles(kind: keyof typeof FILTERS, several = false): Promise<string[]> {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: lastFolder.path,
        filters: [...FILTERS[kind], { name: 'All files', extensions: ['*'] }],
        properties: several ? ['openFile', 'multiSelections'] : ['openFile'],
      })
      await lastFolder.noteChoice(filePaths[0])
      return filePaths
    },

    async chooseFolder(title: string): Promise<string | null> {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        defaultPath: lastFolder.path,
        properties: ['openDirectory'],
      })
      await lastFolder.noteChoice(filePaths[0])
      return filePaths[0] ?? null
    },

    /** @param suggested a whole path, or only a name */
    async chooseDestination(kind: keyof typeof FILTERS, suggested: string): Promise<string | null> {
      const options: Electron.SaveDialogOptions = {
        filters: FILTERS[kind],
        defaultPath: isAbsolute(suggested) ? suggested : join(lastFolder.path ?? '', suggested),
        properties: ['showOverwriteConfirmation'],
      }
      const { filePath } = await dialog.showSaveDialog(window, options)
      await lastFolder.noteChoice(filePath)
      return filePath || null
    },

    /**
     * @param buttons the first is the safe one: the default, and what Esc gives
     * @param id by which to withdraw the question
     */
    async ask(message: string, detail: string, buttons: string[], id = ''): Promise<string | undefined> {
      const asking = new AbortController()
      questions.set(id, asking)
      const options = { message, detail, buttons, signal: asking.signal, defaultId: 0, cancelId: 0, noLink: true }
      const { response } = await dialog.showMessageBox(window, { ...options, type: 'question' })
      questions.delete(id)
      return buttons[response]
    },

    /** The system's dialog shows the address, since a link's text may say anything. */
    async openLink(url: string): Promise<void> {
      const options = { message: 'Open this link in your browser?', detail: url, buttons: ['Cancel', 'Open'] }
      const { response } = await dialog.showMessageBox(window, {
        ...options,
        type: 'question',
        defaultId: 0,
        cancelId: 0,
        noLink: true,
      })
      if (response === 1) await shell.openExternal(url)
    },

    withdraw(id: string): void {
      questions.get(id)?.abort()
    },
  }
}
