// The `python_repl` tool: a fresh sandbox for each snippet, and no host.
import { MAX_REPLY_CHARS } from '@shared/bounds'
import { streamText } from '@shared/results'
import { PROFILE_DEFAULTS } from '@shared/settings'
import { NO_STUBS } from '@shared/stubs'
import { Toolbox } from '../host/tools/toolbox'
import type { Profile } from './profile'
import { REPL } from './repl'
import { cutToSize, failureText } from './replies'

export const PYTHON_REPL: Profile = {
  keepsState: PROFILE_DEFAULTS.python_repl.keepsState,
  offer: () => REPL.offer(NO_STUBS, Toolbox.EMPTY),
  reply({ result }) {
    const printed = streamText(result.output)
    const ending = failureText(result) ?? result.value ?? ''
    const join = (first: string, second: string) =>
      first && second ? `${first.replace(/\n$/, '')}\n${second}` : first + second
    const isCut = join(printed, ending).length > MAX_REPLY_CHARS
    // A flood of output must not push the value or the error out of the reply.
    const kept = isCut ? cutToSize(ending, MAX_REPLY_CHARS - 1 - Math.min(printed.length, MAX_REPLY_CHARS / 2)) : ending
    const text = join(isCut ? cutToSize(printed, MAX_REPLY_CHARS - 1 - kept.length) : printed, kept)
    return { ok: result.status === 'ok', text, truncated: isCut || result.truncated }
  },
}
