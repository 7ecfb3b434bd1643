// Checks the active tab's prompt and stubs as they are edited. An answer about older text is dropped.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES, MAX_SOURCE_BYTES } from '@shared/bounds'
import type { Preview } from '@shared/findings'
import { askQuietly } from '../state/bridge'
import { type Live, NO_LIVE, updateTab, useStore } from '../state/store'
import { type Documents, documentsOf, onEdited } from './documents'
import { showPreviews } from './previews'
import { PYTHON } from './python'
import { setMarkers } from './ranges'

const STUB_CHECK_DELAY_MS = 60
/** A trial run costs more than a check, so it waits for a gap in the typing. */
const TRIAL_DELAY_MS = 40
let promptTicket = 0
let stubTicket = 0

export function startLiveChecks(): void {
  onEdited(({ documents, module }) => void (module === undefined ? checkPrompt(documents) : checkStubs(documents)))
  useStore.subscribe(({ activeId, tabs, preferences }, before) => {
    const [tab, old, documents] = [tabs[activeId], before.tabs[activeId], documentsOf(activeId)]
    if (!tab || !documents) return
    const isOtherText =
      activeId !== before.activeId ||
      tab.modules !== old?.modules ||
      preferences.showsPreviews !== before.preferences.showsPreviews
    if (isOtherText) void checkStubs(documents)
    if (isOtherText || tab.view.contextRevision !== old?.view.contextRevision) void checkPrompt(documents)
  })
}

async function checkPrompt(documents: Documents): Promise<void> {
  const ticket = ++promptTicket
  const { tabId, prompt: model } = documents
  const source = model.getValue()
  const show = (live: Live, previews: Preview[] | null = []) => {
    if (ticket !== promptTicket || model.isDisposed()) return
    if (previews) showPreviews(model, previews)
    setMarkers(model, live.findings)
    updateTab(tabId, { live })
  }
  if (!source.trim() || model.getLanguageId() !== PYTHON) return show(NO_LIVE)
  if (documents.question) return show({ ...NO_LIVE, phase: 'question' })
  if (exceedsBytes(source, MAX_LIVE_CHECK_BYTES)) {
    return show({ ...NO_LIVE, phase: exceedsBytes(source, MAX_SOURCE_BYTES) ? 'tooLarge' : 'paused' })
  }
  const draft = { tabId, source, editing: documents.tab?.editing ?? null }
  const pause = new Promise((resolve) => setTimeout(resolve, TRIAL_DELAY_MS))
  const findings = await askQuietly('check', draft)
  // Keeping the last verdict and previews for a moment spares a flicker at each key.
  const before = documents.tab?.live.assessed ?? null
  if (findings)
    show({ phase: 'checked', source, findings, assessed: before?.verdict === 'fails' ? null : before }, null)
  await pause
  const tried = ticket === promptTicket ? await askQuietly('assess', draft) : null
  if (tried) show({ phase: 'checked', source, findings: tried.findings, assessed: tried }, tried.previews)
}

async function checkStubs({ tabId, stubs }: Documents): Promise<void> {
  const ticket = ++stubTicket
  await new Promise((resolve) => setTimeout(resolve, STUB_CHECK_DELAY_MS))
  const checked = ticket === stubTicket ? await askQuietly('checkStubs', { tabId }) : null
  if (!checked || ticket !== stubTicket) return
  for (const [module, model] of stubs) {
    if (!model.isDisposed())
      setMarkers(
        model,
        checked.findings.filter((found) => found.module === module),
      )
  }
  updateTab(tabId, { stubFindings: checked.findings, summaries: checked.summaries })
}
