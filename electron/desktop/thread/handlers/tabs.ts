// Tabs, files and preferences.
import type { Handlers } from './types'

const REAL_DATA =
  'It records the arguments of the calls to real tools and what the tools answered, so that the session runs again without them. Anyone who gets the file can read that.'

export const tabHandlers = {
  start(_, { workspace, main }) {
    main.applyPreferences(workspace.preferences)
    return workspace.snapshot()
  },
  setPreferences(change, { workspace, main }) {
    workspace.setPreferences(change)
    main.applyPreferences(workspace.preferences)
  },
  logError: ({ text }, { main }) => main.reportFault('window', text),
  copyText: ({ text }, { main }) => main.copyText(text),
  async copyMarkdown({ tabId, cellId }, { workspace, main }) {
    const { session } = workspace.tab(tabId)
    const cells = session.view.cells.filter(({ id }) => cellId === null || id === cellId)
    return main.copyText(await workspace.engine.asMarkdown(session, cells))
  },

  newTab: (_, { workspace }) => void workspace.show(workspace.engine.open()),
  activateTab: ({ tabId }, { workspace }) => workspace.activate(tabId),
  async hasUnsavedWork({ tabId }, { workspace }) {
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
    if (!workspace.recent.includes(path)) throw new Error(`${path} is not a recent file.`)
    return workspace.open(path)
  },
  async save({ tabId, choosePath }, { workspace, main }) {
    const tab = workspace.tab(tabId)
    const { file } = tab
    if (tab.wouldFirstSaveRealData) {
      if ((await main.ask('The file will hold real data', REAL_DATA, ['Cancel', 'Save'])) !== 'Save') return false
      tab.mayHoldRealData = true
    }
    if (file && !choosePath && !file.isNotebook) return tab.save(null)
    if (file && !choosePath && !tab.snapshot().info.isDirty) return true
    // A notebook is never written: its changes go to a session file beside it.
    const path = await main.chooseDestination('session', file?.path.replace(/\.ipynb$/i, '.py') ?? `${tab.title}.py`)
    if (path && /\.ipynb$/i.test(path))
      throw new Error('A session cannot be saved as a notebook. Choose a name that ends in .py.')
    if (!path || !(await tab.save(path))) return false
    workspace.noteRecent(path)
    return true
  },
  resolveConflict: ({ tabId, keep }, { workspace }) =>
    keep === 'mine' ? workspace.tab(tabId).keepMine() : workspace.tab(tabId).reload(),
} satisfies Partial<Handlers>
