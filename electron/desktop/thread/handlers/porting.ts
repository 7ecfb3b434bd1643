// Fix all, and comparing one snippet with CPython.
import { withCPython } from '../cpython'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const portingHandlers = {
  fixAll: (draft, desktop) => sessionOf(draft, desktop).fixDraft(draft),
  compareDraft: ({ original, ...draft }, desktop) =>
    withCPython(desktop.main, (cpython, signal) =>
      sessionOf(draft, desktop).compareDraft(draft, original, cpython, signal),
    ),
  compareCell: ({ cellId, ...tab }, desktop) =>
    withCPython(desktop.main, (cpython, signal) => sessionOf(tab, desktop).compareCell(cellId, cpython, signal)),
} satisfies Partial<Handlers>
