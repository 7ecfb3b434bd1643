import { registerFindingProviders } from './finding-providers'
import { registerLanguageProviders } from './language-providers'
import { startLiveChecks } from './live-checks'
import { registerStubLenses } from './stub-lenses'

export function startEditors(): void {
  startLiveChecks()
  registerFindingProviders()
  registerLanguageProviders()
  registerStubLenses()
}
