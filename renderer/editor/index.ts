import { registerFindingProviders } from './finding-providers'
import { registerLanguageProviders } from './language-providers'
import { startLiveChecks } from './live-checks'

export function startEditors(): void {
  startLiveChecks()
  registerFindingProviders()
  registerLanguageProviders()
}
