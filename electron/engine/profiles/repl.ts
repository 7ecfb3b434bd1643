// A host that keeps one sandbox, and supplies the stubs as functions and modules.
import { PROFILE_DEFAULTS } from '@shared/settings'
import { Catalog } from '../host/declarations/catalog'
import { declaredStubs } from '../host/declarations/declared-text'
import type { Profile } from './profile'

export const REPL: Profile = {
  keepsState: PROFILE_DEFAULTS.repl.keepsState,
  offer(stubs, toolbox) {
    const catalog = Catalog.of(toolbox.addedTo(stubs))
    return { catalog, toolbox, declared: declaredStubs(catalog) }
  },
}
