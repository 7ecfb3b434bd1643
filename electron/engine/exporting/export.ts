// A session, or its stubs, carried out of the playground.

import { wasStopped } from '@shared/results'
import { type ExportTarget, isFramework } from '@shared/settings'
import { counted } from '@shared/text'
import type { GrantedDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { Services } from '../session/services'
import { Session } from '../session/session'
import { runForExport } from './export-run'
import { cleanStubs, modelPrompt } from './prompt'
import { pythonHost } from './python-host'
import { typescriptHost } from './typescript-host'

export async function exportSession(
  services: Services,
  document: GrantedDocument,
  target: ExportTarget,
): Promise<{ text: string; note: string | null }> {
  if (target === 'html' || target === 'markdown' || target === 'ipynb') {
    const { share } = await import('./pages/page')
    const hasRun = document.cells.some(({ recorded }) => recorded)
    const session = new Session(services, document)
    if (!hasRun) await session.revisions.runAll()
    await session.dispose()
    const text = share(document, session.view.cells, services.pool.runtime.version, target)
    return { text, note: hasRun ? null : 'The session had no results, so it was run, with fakes for real tools.' }
  }
  if (target === 'pyi') {
    const note =
      document.stubs.length > 1
        ? 'Each host module follows its own marker. A real host needs each in a file of its own.'
        : null
    return { text: cleanStubs(Catalog.of(document.stubs)), note }
  }
  if (target === 'prompt') {
    const text = await modelPrompt(services.pool, document)
    return {
      text,
      note: `${text.length.toLocaleString('en')} characters: about ${Math.ceil(text.length / 4).toLocaleString('en')} tokens, at four characters each.`,
    }
  }
  const exportRun = await runForExport(services, document)
  const stopped = document.cells.filter(({ recorded }) => wasStopped(recorded)).length
  const leftOut = stopped > 0 ? `It leaves out the ${counted(stopped, 'snippet')} that you stopped.` : null
  const keepsState =
    document.cells.some(({ kind }) => kind === 'reset-stubs') && "Its self-test does not reset the stubs' state."
  const isNoFramework =
    isFramework(document.settings.profile) &&
    "It calls the tools in the framework's style, but does not validate their arguments or count the calls."
  if (target === 'python')
    return { text: pythonHost(exportRun), note: [leftOut, keepsState, isNoFramework].filter(Boolean).join(' ') || null }
  return {
    text: typescriptHost(exportRun),
    note: `@pydantic/monty is an older Monty than the playground's, with no host modules or host objects, and this host has no files, variables or inputs. The functions replay this session's results, and do not run the Python bodies. ${leftOut ?? ''}`.trim(),
  }
}
