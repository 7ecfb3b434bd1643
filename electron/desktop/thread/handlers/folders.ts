// A folder's tab: its report, and trying a change on its runs.
import { basename } from 'node:path'
import {
  describeRuntime,
  isJsonFile,
  pythonOrigin,
  readStubFile,
  Toolbox,
  withFileNameInErrors,
  writeBytes,
} from '../../../engine/api'
import { confirm, openAll, plansFor, plansForServers, serversInFile } from '../connecting'
import type { Change } from '../folder-tab'
import type { Desktop, Handlers } from './types'

export const folderHandlers = {
  async openFolder(_, { workspace, main }) {
    const path = await main.chooseFolder('Choose a folder of sessions, recordings or traces')
    if (path) await workspace.open(path)
  },
  async openRun({ tabId, file, snippet }, { workspace }) {
    const { files } = await workspace.folder(tabId).contents
    if (!files.includes(file)) throw new Error(`${file} is no longer in the folder.`)
    await workspace.open(file)
    const cells = workspace.tab(workspace.activeId).session.view.cells.filter(({ kind }) => kind === 'snippet')
    return { cellId: cells[snippet - 1]?.id ?? null }
  },
  failingLine: async ({ tabId, file, snippet }, { workspace }) =>
    (await workspace.folder(tabId).runs).failingLine(file, snippet),
  async tryChange({ tabId, change }, desktop) {
    const tab = desktop.workspace.folder(tabId)
    const chosen =
      change === 'again'
        ? tab.lastChange
        : change === 'file'
          ? await changeInFile(desktop)
          : await otherMonty(change.monty, desktop)
    if (chosen) await tab.try(chosen)
  },
  stopFolderJob: ({ tabId }, { workspace }) => workspace.folder(tabId).stop(),
  forgetChange: ({ tabId }, { workspace }) => workspace.folder(tabId).forgetChange(),
  async exportReport({ tabId }, { workspace, main }) {
    const tab = workspace.folder(tabId)
    const [{ report, tried }, contents] = [tab.view, await tab.contents]
    const path = await main.chooseDestination('any', 'marks' in contents ? 'marks.csv' : 'report.html')
    const text = path && ('marks' in contents ? `${contents.csv}\n` : report && (await contents.page(report, tried)))
    if (!text) return false
    await withFileNameInErrors(path, () => writeBytes(path, text, 'private if new'))
    return true
  },
} satisfies Partial<Handlers>

async function otherMonty(monty: string, { workspace }: Desktop): Promise<Change> {
  workspace.runtimes.refuseUnknown(monty)
  return { name: `Monty ${(await describeRuntime(monty)).version}`, use: (work) => work({ monty }) }
}

/** Stubs in a .pyi, MCP servers in a JSON file, or tools in a Python file. */
async function changeInFile({ main }: Desktop): Promise<Change | null> {
  const [path] = await main.chooseFiles('change')
  if (!path) return null
  const name = basename(path)
  if (/\.pyi$/i.test(path))
    return {
      name,
      use: async (work) => work({ host: { stubs: await withFileNameInErrors(path, () => readStubFile(path)) } }),
    }
  const plans = isJsonFile(path) ? plansForServers(await serversInFile(path)) : await plansFor(pythonOrigin(path))
  if (!(await confirm('Start this, to ask which tools it has? None of them is called.', plans, main))) return null
  const use: Change['use'] = async (work) => {
    const { sources, failures } = await openAll(plans)
    try {
      // Without one of them, its tools would seem to be gone.
      if (failures.length > 0) throw new Error(failures.join('\n'))
      return await work({ host: { toolbox: new Toolbox(sources, false, async () => 'a change is only being tried') } })
    } finally {
      await Promise.all(sources.map((source) => source.close?.()))
    }
  }
  return { name, use }
}
