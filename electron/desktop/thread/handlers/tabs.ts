// Tabs, files and preferences.
import { saveTab } from '../saving'
import type { Handlers } from './types'

export const tabHandlers = {
  start(_, { workspace, main }) {
    main.applyPreferences(workspace.user.preferences)
    return workspace.snapshot()
  },
  setPreferences(change, { workspace, main }) {
    workspace.user.setPreferences(change)
    main.applyPreferences(workspace.user.preferences)
  },
  logError: ({ text }, { main }) => main.reportFault('window', text),
  copyText: ({ text }, { main }) => main.copyText(text),
  async copyMarkdown({ tabId, cellId }, { workspace, main }) {
    const { session } = workspace.tab(tabId)
    const cells = session.view.cells.filter(({ id }) => cellId === null || id === cellId)
    const { text, masked } = await session.asMarkdown(cells)
    await main.copyText(text)
    return masked
  },

  newTab: (_, { workspace }) => void workspace.show(workspace.engine.open()),
  activateTab: ({ tabId }, { workspace }) => workspace.activate(tabId),
  async hasUnsavedWork({ tabId }, { workspace }) {
    if (!workspace.has(tabId)) return false
    // The file may have gone since it was last looked at.
    await workspace.tab(tabId).followDisk()
    const { info, prompt } = workspace.tab(tabId).snapshot()
    return info.isDirty || prompt.text.trim() !== '' || prompt.edit !== null
  },
  closeTab: ({ tabId }, { workspace }) => workspace.close(tabId),
  reopenTab: (_, { workspace }) => workspace.reopen(),
  branch: ({ tabId, cellId }, { workspace, main }) => workspace.branch(tabId, cellId, main),
  setPrompt: ({ tabId, prompt }, { workspace }) => workspace.tab(tabId).set({ prompt }),
  setLayout: ({ tabId, layout }, { workspace }) => workspace.tab(tabId).set({ layout }),

  async openFile(_, { workspace, main }) {
    for (const path of await main.chooseFiles('openSession', true)) await workspace.open(path)
  },
  openRecent({ path }, { workspace }) {
    if (!workspace.user.recent.includes(path)) throw new Error(`${path} is not a recent file.`)
    return workspace.open(path)
  },
  save: ({ tabId, choosePath }, desktop) => saveTab(desktop.workspace.tab(tabId), choosePath, desktop),
  resolveConflict: ({ tabId, keep }, { workspace }) =>
    keep === 'mine' ? workspace.tab(tabId).keepMine() : workspace.tab(tabId).reload(),
} satisfies Partial<Handlers>
