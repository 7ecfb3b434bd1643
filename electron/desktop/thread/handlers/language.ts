// What follows the cursor in the editors.
import { format } from '../../../engine/api'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const languageHandlers = {
  complete: (place, desktop) => sessionOf(place, desktop).complete(place),
  hover: (place, desktop) => sessionOf(place, desktop).hover(place),
  describe: (place, desktop) => sessionOf(place, desktop).describe(place),
  signatures: (place, desktop) => sessionOf(place, desktop).signatures(place),
  definition: (place, desktop) => sessionOf(place, desktop).definition(place),
  format: ({ source }) => format(source),
} satisfies Partial<Handlers>
