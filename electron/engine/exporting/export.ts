// A session, or its stubs, carried out of the playground.

import { isBlankRecord, wasStopped } from '@shared/results'
import { type Export, type ExportTarget, isFramework, type ShareTarget } from '@shared/settings'
import { counted, formatCount } from '@shared/text'
import type { CellView } from '@shared/transcript'
import { isEdgeCase } from '../files/call-lines'
import { type GrantedDocument, holdsRealAnswers } from '../files/document'
import { sameResult } from '../files/recorded-results'
import { writeSession } from '../files/write-session'
import { Catalog } from '../host/declarations/catalog'
import { Toolbox } from '../host/tools/toolbox'
import { maskSession } from '../secrets/mask-session'
import type { Services } from '../session/services'
import { Session } from '../session/session'
import { runForExport } from './export-run'
import { frameworkOffer, frameworkPromptText, promptNote, withSecretsMasked } from './framework-prompt'
import { cleanStubs } from './host-text'
import { modelPrompt } from './prompt'
import { pythonHost } from './python-host'
import { typescriptHost } from './typescript-host'

export async function exportSession(
  services: Services,
  document: GrantedDocument,
  target: ExportTarget,
  keepsSecrets = false,
  toolbox = Toolbox.EMPTY,
): Promise<Export> {
  if (target === 'python' || target === 'typescript') return exportHost(services, document, target, keepsSecrets)
  if (target === 'handout') return exportHandout(services, document, keepsSecrets)
  if (target === 'pyi') {
    const note = 'Each host module follows its own marker. A real host needs each in a file of its own.'
    return exported(cleanStubs(Catalog.of(document.stubs)), [document.stubs.length > 1 && note])
  }
  if (target === 'prompt') {
    const { profile } = document.settings
    const offer = frameworkOffer(document.stubs, toolbox, profile)
    const text = offer ? frameworkPromptText(offer.prompt) : await modelPrompt(services.pool, document)
    const [chars, tokens] = [text.length, Math.ceil(text.length / 4)].map((count) => formatCount(count))
    const size = `${chars} characters: about ${tokens} tokens, at four characters each.`
    return {
      ...exported(text, [promptNote(offer, profile), size]),
      ...(offer && !keepsSecrets && (await withSecretsMasked(text))),
    }
  }
  const hasRun = document.cells.some(({ recorded }) => !isBlankRecord(recorded))
  const session = new Session(services, document)
  if (!hasRun) await session.revisions.runAll()
  await session.dispose()
  const page = await exportPage(session, session.view.cells, target, keepsSecrets)
  const { files, settings } = document
  const { note } = exported(page.text, [
    !hasRun && 'The session had no results, so it was run, with fakes for real tools.',
    target === 'ipynb' &&
      (files.length > 0 || settings.env !== undefined || holdsRealAnswers(document)) &&
      "A page for readers holds none of the session's files, variables or real answers. To run it again with those, share the session file.",
  ])
  return { ...page, note }
}

/** @param cells those of the document's that it is to show */
export async function exportPage(
  { services, document, view }: Session,
  cells: readonly CellView[],
  target: ShareTarget,
  keepsSecrets = false,
): Promise<Export> {
  const { writePage } = await import('./pages/page')
  const masked = keepsSecrets ? null : await maskSession(services, document)
  // What a snippet made from a secret is shown as it is made from the stand-in.
  const shown = cells.map((cell) => {
    const renewed = masked?.document.cells[view.cells.findIndex(({ id }) => id === cell.id)]?.recorded
    const isSame =
      !masked || !renewed || !cell.recorded || sameResult(masked.secrets.maskResult(cell.recorded), renewed)
    return isSame ? cell : { ...cell, recorded: renewed, result: null }
  })
  const text = await writePage(document, shown, services.pool.runtime.version, target, masked?.secrets ?? null)
  return { ...exported(text, []), masked: masked?.secrets.report ?? null }
}

async function exportHandout(services: Services, lesson: GrantedDocument, keepsSecrets: boolean): Promise<Export> {
  const { document: clear, withheld } = await (await import('../learn/handout')).handoutOf(services, lesson)
  const { document, report } = keepsSecrets ? { document: clear, report: null } : await maskSession(services, clear)
  const note = withheld > 0 && `It leaves out ${counted(withheld, 'snippet')} in which you solved an exercise.`
  return { ...exported(writeSession(document), [note]), masked: report, holdsRealData: holdsRealAnswers(document) }
}

async function exportHost(
  services: Services,
  clear: GrantedDocument,
  target: 'python' | 'typescript',
  keepsSecrets: boolean,
): Promise<Export> {
  const { document, report } = keepsSecrets ? { document: clear, report: null } : await maskSession(services, clear)
  // Its functions answer as the real tools did.
  const answers = holdsRealAnswers(document) ? { answers: 'recorded' as const } : {}
  // Its functions have no way to give one snippet other answers.
  const cells = document.cells.filter(({ recorded }) => !recorded?.calls?.some(isEdgeCase))
  const run = await runForExport(services, { ...document, cells, settings: { ...document.settings, ...answers } })
  const stopped = document.cells.filter(({ recorded }) => wasStopped(recorded)).length
  const notes =
    target === 'python'
      ? [
          document.cells.some(({ kind }) => kind === 'reset-stubs') && "Its self-test does not reset the stubs' state.",
          isFramework(document.settings.profile) &&
            "It calls the tools in the framework's style, but does not validate their arguments or count the calls.",
        ]
      : [
          "@pydantic/monty is an older Monty than the playground's, with no host modules or host objects, and this host has no files, variables or inputs. The functions replay this session's results, and do not run the Python bodies.",
        ]
  const leftOut = stopped > 0 && `It leaves out the ${counted(stopped, 'snippet')} that you stopped.`
  const edgeCases = document.cells.length - cells.length
  notes.push(edgeCases > 0 && `It leaves out ${counted(edgeCases, 'kept edge case')}.`)
  const text = target === 'python' ? pythonHost(run) : typescriptHost(run)
  return { ...exported(text, [leftOut, ...notes]), masked: report, holdsRealData: holdsRealAnswers(document) }
}

function exported(text: string, notes: (string | false | null | undefined)[]): Export {
  return { text, note: notes.filter(Boolean).join(' ') || null, masked: null, holdsRealData: false }
}
