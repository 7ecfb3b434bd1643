import type { ProfileName } from '@shared/settings'
import { CODE_MODE } from './code-mode/profile'
import type { Profile } from './profile'
import { PYTHON_REPL } from './python-repl'
import { REPL } from './repl'

export const PROFILE_RULES: Record<ProfileName, Profile> = {
  repl: REPL,
  python_repl: PYTHON_REPL,
  'code-mode': CODE_MODE,
}
