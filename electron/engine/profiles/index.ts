import type { Profiles } from './profile'
import { type Services, startServices } from '../session/services'
import { Toolbox } from '../host/tools/toolbox'
import { codeModeProfile } from './code-mode/profile'
import { PYTHON_REPL } from './python-repl'
import { replProfile } from './repl'

export function profilesWith(toolbox: Toolbox): Profiles {
  return { repl: replProfile(toolbox), python_repl: PYTHON_REPL, 'code-mode': codeModeProfile(toolbox) }
}

/** Throws `RuntimeUnusable` if the worker is missing or cannot be driven. Close the pool when done. */
export function startEngine(workerPath?: string): Promise<Services> {
  return startServices(profilesWith(Toolbox.EMPTY), workerPath)
}
