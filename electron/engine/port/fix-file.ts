// `fix`: Fix all on every snippet of a file. Those that share a sandbox are rewritten as one program.
import { type Change, changesOf, type Port } from '@shared/porting'
import type { Cell } from '@shared/transcript'
import { bySandbox } from '../profiles'
import { parse } from '../python/syntax'
import { forecast } from '../session/forecast'
import type { Session } from '../session/session'
import { type FixOptions, finishFixing } from './fix-all'
import { Rewriter } from './rewriter'

export interface FixedFile {
  changes: Change[]
  /** By the snippet's place among all the cells. */
  ports: Map<number, Port>
}

export async function fixFile(session: Session, { leaveOut = new Set() }: FixOptions = {}): Promise<FixedFile> {
  const { cells, state } = session.transcript
  const originalOf = (cell: (typeof cells)[number]) => ({ label: String(cells.indexOf(cell)), source: cell.source })
  const begun = new Map<Cell, { program: Rewriter; index: number }>()
  for (const group of bySandbox(cells, state.settings)) {
    const readable = group.filter(({ source }) => !parse(source).hasError)
    const start = { ...session.startBefore(group[0]?.id ?? null), history: null }
    const program = Rewriter.of(session.analyser, start, readable.map(originalOf), leaveOut)
    await program.applyRules()
    for (const [index, cell] of readable.entries()) begun.set(cell, { program, index })
  }

  const ports = new Map<number, Port>()
  const stepping = forecast(session, undefined, async (at, start, options) => {
    const cell = cells[at]
    if (!cell) return ''
    const { program = Rewriter.of(session.analyser, start, [originalOf(cell)], leaveOut), index = 0 } =
      begun.get(cell) ?? {}
    const port = await finishFixing(session.analyser, start, program.snippet(index, start), cell.source, options)
    ports.set(at, port)
    return port.source
  })
  for await (const _ of stepping);
  return { changes: changesOf([...ports.values()].flatMap(({ rewrites }) => rewrites)), ports }
}
