// Grants a tab real tools. Nothing is started until the user has confirmed it in the system's own dialog.
import { messageOf } from '@shared/text'
import type { ToolOrigin } from '@shared/tools'
import {
  connectServer,
  describeServer,
  FileError,
  interpreterFor,
  openPythonTools,
  openWorkspace,
  readServers,
  readText,
  type Servers,
  type ToolSource,
  withFileNameInErrors,
} from '../../engine/api'
import type { Desktop } from './handlers/types'

/** A source that is ready to be opened. */
interface Plan {
  description: string
  open(): Promise<ToolSource>
}

export interface Plans {
  plans: Plan[]
  problems: string[]
}

export function plansForServers({ servers, problems }: Servers): Plans {
  return {
    plans: servers.map((server) => ({ description: describeServer(server), open: () => connectServer(server) })),
    problems,
  }
}

export async function plansFor(origin: ToolOrigin): Promise<Plans> {
  const only = (description: string, path: string, open: Plan['open']) => ({
    plans: [{ description, open: () => withFileNameInErrors(path, open) }],
    problems: [],
  })
  if (origin.kind === 'folder')
    return only(`Read and change the folder ${origin.path}`, origin.path, () => openWorkspace(origin.path))
  if (origin.kind === 'python')
    return only(`Import ${origin.path} with ${interpreterFor(origin)}`, origin.path, () => openPythonTools(origin))
  const { name, path, json } = origin
  try {
    if (!path && !json)
      throw new FileError(`The configuration of "${name}" held a secret, so it was not stored. Paste it again.`)
    const { servers, problems } = path ? await serversInFile(path) : readServers(json ?? '')
    const own = {
      servers: servers.filter((server) => server.name === name),
      problems: problems.filter((problem) => problem.includes(`"${name}"`)),
    }
    return plansForServers(
      own.servers.length + own.problems.length > 0
        ? own
        : { ...own, problems: [`${path} no longer has the server "${name}".`] },
    )
  } catch (error) {
    if (error instanceof FileError) return { plans: [], problems: [error.message] }
    throw error
  }
}

export function serversInFile(path: string): Promise<Servers> {
  return withFileNameInErrors(path, async () => readServers(await readText(path), path))
}

export async function confirm(question: string, { plans }: Plans, main: Desktop['main']): Promise<boolean> {
  const detail = `${plans.map(({ description }) => description).join('\n')}\n\nIt runs outside the sandbox, with your rights.`
  return plans.length === 0 || (await main.ask(question, detail, ['Cancel', 'Start'])) === 'Start'
}

/** One that fails does not stop the others. */
export async function openAll({ plans, problems }: Plans): Promise<{ sources: ToolSource[]; failures: string[] }> {
  await useShellPath()
  const settled = await Promise.allSettled(plans.map(({ open }) => open()))
  return {
    sources: settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : [])),
    failures: [...problems, ...settled.flatMap((each) => (each.status === 'rejected' ? messageOf(each.reason) : []))],
  }
}

/** Failures are thrown once the others are connected. @returns whether the user agreed */
export async function connect(
  tabId: string,
  question: string,
  plans: Plans,
  { workspace, main }: Desktop,
): Promise<boolean> {
  if (!(await confirm(question, plans, main))) return false
  const { sources, failures } = await openAll(plans)
  for (const source of sources) {
    if (workspace.has(tabId)) workspace.tab(tabId).grants.add(source, main)
    else await source.close?.()
  }
  if (failures.length > 0) throw new Error(failures.join('\n'))
  return true
}

/** An app started from the Dock lacks the shell's PATH, on which `npx` and `uvx` are. */
async function useShellPath(): Promise<void> {
  if (process.platform === 'darwin' && !process.env.TERM) (await import('fix-path')).default()
}
