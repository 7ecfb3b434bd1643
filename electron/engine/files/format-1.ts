// The migration from format 1. It runs as a file is read, so nothing else knows that there were two formats.
import { NOTHING_RECORDED } from '@shared/results'
import type { Cell } from '@shared/transcript'
import type { SessionDocument } from './document'
import { hasNewerMeaning } from './markers'

/** It errs towards yes: a seed that is not needed does no harm. */
const MAY_USE_RANDOM = /random|eval|exec/

/** The cells, each meaning in today's format what it meant in format 1. */
export function convertFormat1({ cells, stubs, seed }: SessionDocument): Cell[] {
  const stubsMayUseRandom = stubs.some(({ source }) => MAY_USE_RANDOM.test(source))
  let notesAbove = 0
  return cells.map((cell, index) => {
    if (cell.kind !== 'snippet') {
      notesAbove++
      return cell
    }
    // Format 1 counted notes too when it gave each snippet its seed.
    const needsOwnSeed = seed !== null && notesAbove > 0 && (stubsMayUseRandom || MAY_USE_RANDOM.test(cell.source))
    return {
      ...cell,
      title: hasNewerMeaning(cell.title) ? `"${cell.title}"` : cell.title,
      // With no record at all, the snippet would be taken to make no calls.
      recorded: cell.recorded ?? NOTHING_RECORDED,
      ...(needsOwnSeed && { seed: seed + index }),
    }
  })
}
