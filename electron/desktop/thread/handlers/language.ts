// What follows the cursor in the editors.
import { format } from '../../../engine/api'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const languageHandlers = {
  complete: (place, desktop) => desktop.workspace.engine.complete(sessionOf(place, desktop), place),
  hover: (place, desktop) => desktop.workspace.engine.hover(sessionOf(place, desktop), place),
  signatures: (place, desktop) => desktop.workspace.engine.signatures(sessionOf(place, desktop), place),
  definition: (place, desktop) => desktop.workspace.engine.definition(sessionOf(place, desktop), place),
  format: ({ source }) => format(source),
} satisfies Partial<Handlers>
