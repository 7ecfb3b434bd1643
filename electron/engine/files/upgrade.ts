// Moves a format 1 session's cells to format 2, so that each still means what it meant.
import { NOTHING_RECORDED } from '@shared/results'
import type { Cell } from '@shared/transcript'
import { hasNewerMeaning } from './markers'

/** @param seedToKeep the seed that format 1 gives the cell at an index, if it needs that one and would get another */
export function upgradeCells<C extends Cell>(
  cells: readonly C[],
  seedToKeep: (index: number) => number | undefined,
): C[] {
  return cells.map((cell, index) => {
    if (cell.kind !== 'snippet') return cell
    const title = hasNewerMeaning(cell.title) ? `"${cell.title}"` : cell.title
    // With no result at all, format 2 would take it to make no calls.
    return { ...cell, title, seed: seedToKeep(index), recorded: cell.recorded ?? NOTHING_RECORDED }
  })
}
