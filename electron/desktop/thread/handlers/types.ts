import type { Answer, Method, Params } from '@shared/contract'
import type { MainFunctions } from '../../bridge'
import type { Workspace } from '../workspace'

export interface Desktop {
  workspace: Workspace
  /** What only the main process can do. */
  main: MainFunctions
}

/** What a handler throws is shown to the user, so its message names the cause. */
export type Handlers = { [M in Method]: (params: Params<M>, desktop: Desktop) => Answer<M> | Promise<Answer<M>> }
