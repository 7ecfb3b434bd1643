// The system's own dialogs. A path reaches the main process through these, never from the page.
import { type BrowserWindow, dialog } from 'electron'

export const FILTERS = {
  openSession: [{ name: 'Sessions and notebooks', extensions: ['py', 'ipynb'] }],
  session: [{ name: 'Python', extensions: ['py'] }],
  stubs: [{ name: 'Stubs', extensions: ['pyi', 'py'] }],
  json: [{ name: 'JSON', extensions: ['json'] }],
  any: [],
} satisfies Record<string, Electron.FileFilter[]>

export class Dialogs {
  constructor(private readonly window: BrowserWindow) {}

  async chooseFiles(kind: keyof typeof FILTERS, several = false): Promise<string[]> {
    const filters = [...FILTERS[kind], { name: 'All files', extensions: ['*'] }]
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      filters,
      properties: several ? ['openFile', 'multiSelections'] : ['openFile'],
    })
    return filePaths
  }

  async chooseFolder(title: string): Promise<string | null> {
    return (await dialog.showOpenDialog(this.window, { title, properties: ['openDirectory'] })).filePaths[0] ?? null
  }

  /** @param buttons the first is the safe one: the default, and what Esc gives */
  async ask(message: string, detail: string, buttons: string[], signal?: AbortSignal): Promise<string | undefined> {
    const options = { message, detail, buttons, signal, defaultId: 0, cancelId: 0, noLink: true }
    return buttons[(await dialog.showMessageBox(this.window, { ...options, type: 'question' })).response]
  }

  async chooseDestination(kind: keyof typeof FILTERS, defaultPath: string): Promise<string | null> {
    const options: Electron.SaveDialogOptions = {
      filters: FILTERS[kind],
      defaultPath,
      properties: ['showOverwriteConfirmation'],
    }
    return (await dialog.showSaveDialog(this.window, options)).filePath || null
  }
}
