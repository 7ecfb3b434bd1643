import { registerFindingProviders } from './finding-providers'
import { finishHandoverOnInput } from './handover'
import { registerLanguageProviders } from './language-providers'
import { startLiveChecks } from './live-checks'

export function startEditors(): void {
  finishHandoverOnInput()
  startLiveChecks()
  registerFindingProviders()
  registerLanguageProviders()
}
