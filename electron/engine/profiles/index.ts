import type { ProfileName, Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import { declareInputs, inputsOf } from '../host/inputs'
import type { Toolbox } from '../host/tools/toolbox'
import { CODE_MODE } from './code-mode/profile'
import { FASTMCP } from './fastmcp/profile'
import type { HostInterface, Profile } from './profile'
import { PYDANTIC_AI } from './pydantic-ai/profile'
import { PYTHON_REPL } from './python-repl'
import { REPL } from './repl'

export const PROFILE_RULES: Record<ProfileName, Profile> = {
  repl: REPL,
  python_repl: PYTHON_REPL,
  'code-mode': CODE_MODE,
  'pydantic-ai': PYDANTIC_AI,
  fastmcp: FASTMCP,
}

/** What the profile offers, with the inputs declared to the checker. */
export function hostFor(
  settings: Settings,
  stubs: Stubs,
  toolbox: Toolbox,
  profile = PROFILE_RULES[settings.profile],
): HostInterface {
  const host = profile.offer(stubs, toolbox.under(settings.profile))
  const inputs = declareInputs(inputsOf(settings), host.catalog)
  return inputs ? { ...host, declared: { ...host.declared, globals: host.declared.globals + inputs } } : host
}

/** The snippets, in groups that each share one Monty session. */
export function bySandbox<C extends Cell>(cells: readonly C[], { profile }: Settings): C[][] {
  const groups: C[][] = [[]]
  for (const cell of cells) {
    if (cell.kind === 'restart' || !PROFILE_RULES[profile].keepsState) groups.push([])
    if (cell.kind === 'snippet') groups.at(-1)?.push(cell)
  }
  return groups.filter((group) => group.length > 0)
}
