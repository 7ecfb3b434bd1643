// What follows the cursor in the editors.
import type { Params } from '@shared/contract'
import { format } from '../../../engine/language/format'
import type { Question } from '../../../engine/language/language'
import { sessionOf } from './session'
import type { Desktop, Handlers } from './types'

function questionOf({ tabId, editing, ...rest }: Params<'complete'>, desktop: Desktop): Question {
  const session = sessionOf({ tabId }, desktop)
  return { ...rest, state: session.state, situation: session.situationBefore(editing) }
}

export const languageHandlers = {
  complete: (params, desktop) => desktop.workspace.engine.language.complete(questionOf(params, desktop)),
  hover: (params, desktop) => desktop.workspace.engine.language.hover(questionOf(params, desktop)),
  signatures: (params, desktop) => desktop.workspace.engine.language.signatures(questionOf(params, desktop)),
  definition: (params, desktop) => desktop.workspace.engine.language.definition(questionOf(params, desktop)),
  format: ({ source }) => format(source),
} satisfies Partial<Handlers>
