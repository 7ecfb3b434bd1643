// Fix all, and comparing one snippet with CPython.
import { withCPython } from '../cpython'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const portingHandlers = {
  fixAll(draft, desktop) {
    // The proof comes next, and CPython takes seconds to start. A failure to start is the proof's to report.
    withCPython(desktop.main, async (cpython) => cpython.start?.()).catch(() => {})
    return sessionOf(draft, desktop).fixDraft(draft)
  },
  proveFixAll: (draft, desktop) =>
    withCPython(desktop.main, (cpython, signal) => sessionOf(draft, desktop).proveDraft(draft, cpython, signal)),
  compareCell: ({ cellId, ...tab }, desktop) =>
    withCPython(desktop.main, (cpython, signal) => sessionOf(tab, desktop).compareCell(cellId, cpython, signal)),
} satisfies Partial<Handlers>
