// On Linux a child of Electron inherits Chromium's open files and sockets. A sandbox should hold none of them, and a
// socket that stays open hides the end of a failed GPU process, so that the window is never painted.
import type { IOType } from 'node:child_process'
import { openSync, readdirSync } from 'node:fs'

/** Chromium may open more between our look and the start of the child. */
const SPARE_DESCRIPTORS = 16

let nothing: number | undefined

/** A child's `stdio`: these three, and /dev/null in place of every descriptor after them. */
export function onlyStdio(...own: [IOType, IOType, IOType]): (IOType | number)[] {
  if (process.platform !== 'linux' || !process.versions.electron) return own
  nothing ??= openSync('/dev/null', 'r')
  const highest = Math.max(...readdirSync('/proc/self/fd').map(Number))
  return [...own, ...Array<number>(highest + SPARE_DESCRIPTORS).fill(nothing)]
}
