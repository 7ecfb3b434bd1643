import { availableParallelism } from 'node:os'

const MAX_LANES = 8

/** How many files to work on side by side. */
export function laneCount(files: number): number {
  return Math.min(Math.max(availableParallelism(), 2), MAX_LANES, files)
}
