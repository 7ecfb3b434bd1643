import type { Answer, Method, Params } from '@shared/contract'
import type { Preferences } from '@shared/workspace'
import type { Dialogs } from '../../dialogs'
import type { Workspace } from '../workspace'

export interface Desktop {
  workspace: Workspace
  dialogs: Dialogs
  applyPreferences(preferences: Preferences): void
}

/** What a handler throws is shown to the user, so its message names the cause. */
export type Handlers = { [M in Method]: (params: Params<M>, desktop: Desktop) => Answer<M> | Promise<Answer<M>> }
