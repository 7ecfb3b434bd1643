// Save and Export, with the question that comes before real data leaves the app.

import { FileError, holdsRealAnswers, isUnchanged, withFileNameInErrors } from '../../engine/api'
import type { MainFunctions } from '../bridge'
import type { Desktop } from './handlers/types'
import type { Tab } from './tab'

const REAL_DATA =
  'It holds the arguments of the calls to real tools and what the tools answered, so that the session runs again without them. Anyone who gets it can read that.'
const WITH_SECRETS = 'Keep the Secrets In'

/**
 * @param verb what the button that goes on says
 * @param secrets how many secrets are masked, if the user may choose to keep them
 */
export async function askAboutRealData(
  main: MainFunctions,
  verb: string,
  hasRealAnswers: boolean,
  secrets: string | null,
): Promise<'cancel' | 'masked' | 'with secrets'> {
  const detail = [hasRealAnswers && REAL_DATA, secrets].filter(Boolean).join('\n\n')
  const answer = await main.ask('The file will hold real data', detail, [
    'Cancel',
    verb,
    ...(secrets ? [WITH_SECRETS] : []),
  ])
  return answer === verb ? 'masked' : answer === WITH_SECRETS ? 'with secrets' : 'cancel'
}

/** @returns whether it was written */
export async function saveTab(tab: Tab, choosesPath: boolean, { workspace, main }: Desktop): Promise<boolean> {
  const { file, session } = tab
  const isInPlace = file !== null && !choosesPath && !file.isNotebook
  if (file?.isNotebook && !choosesPath && !tab.snapshot().info.isDirty) return true
  if (isInPlace && (await tab.hasChangedOnDisk())) {
    main.emit({
      type: 'problem',
      message: `Not saved: ${tab.title} changed on disk. Choose Keep mine first, or Save As.`,
    })
    return false
  }

  await session.charts.settled()
  const clear = session.document
  const untouched = file?.document && isUnchanged(clear, file.document) ? file.document : null
  const unmasked = { document: untouched ?? clear, report: null }
  const mayMask = tab.agreedToSave !== 'with secrets' && !(untouched && isInPlace)
  let { document, report } = mayMask
    ? await workspace.engine.maskSecrets(unmasked.document, { saved: file?.document, ranAs: clear })
    : unmasked
  const isNewRealData =
    session.hasUsedTools || (holdsRealAnswers(clear) && !(file?.document && holdsRealAnswers(file.document)))
  const hasMasked = document !== unmasked.document
  if ((isNewRealData && !tab.agreedToSave) || (hasMasked && tab.agreedToSave !== 'masked')) {
    const answer = await askAboutRealData(main, 'Save', holdsRealAnswers(clear), hasMasked ? report : null)
    if (answer === 'cancel') return false
    tab.agreedToSave = hasMasked ? answer : 'real data'
    if (answer === 'with secrets') ({ document, report } = unmasked)
  }

  // A notebook is never written: its changes go to a session file beside it.
  const suggested = file?.path.replace(/\.ipynb$/i, '.py') ?? `${tab.title}.py`
  const path = isInPlace ? file.path : await main.chooseDestination('session', suggested)
  if (!path) return false
  if (/\.ipynb$/i.test(path))
    throw new Error('A session cannot be saved as a notebook. Choose a name that ends in .py.')
  const why = session.whyResultsAreMixed(file?.saved ?? file?.document)
  const target = tab.fileAt(path)
  try {
    const warning = await withFileNameInErrors(path, () => target.save(document, clear))
    const mixed = why && `${why}, so \`test\` may get other results. Run All brings them into line.`
    const notice = [report, warning ?? mixed].filter(Boolean).join(' ')
    if (notice) session.setNotice(`Saved. ${notice}`)
    tab.finishSave(target, null)
  } catch (error) {
    if (!(error instanceof FileError)) throw error
    tab.finishSave(target, `Not saved. ${error.message}.`)
    return false
  }
  if (!isInPlace) workspace.user.noteRecent(path)
  return true
}
