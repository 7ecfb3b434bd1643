// Fix all, and comparing one snippet with CPython.
import { withCPython } from '../cpython'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const portingHandlers = {
  fixAll: (draft, desktop) => desktop.workspace.engine.fixDraft(sessionOf(draft, desktop), draft),
  compareDraft: ({ original, ...draft }, desktop) =>
    withCPython(desktop.main, (cpython, signal) =>
      desktop.workspace.engine.compareDraft(sessionOf(draft, desktop), draft, original, cpython, signal),
    ),
  compareCell: ({ cellId, ...tab }, desktop) =>
    withCPython(desktop.main, (cpython, signal) =>
      desktop.workspace.engine.compareCell(sessionOf(tab, desktop), cellId, cpython, signal),
    ),
} satisfies Partial<Handlers>
