// Names for the variables that rewrites add to a program.
import { weakMemo } from '../../memo'
import type { Outline } from '../../python/outline'

const givenOut = weakMemo((_: Outline) => new Set<string>())

/** A name like `wanted` that no scope uses, and that no other rewrite of this source is given. */
export function temporaryName(wanted: string, outline: Outline): string {
  let name = outline.freeName(wanted)
  for (let number = 2; givenOut(outline).has(name); number++) name = outline.freeName(`${wanted}${number}`)
  givenOut(outline).add(name)
  return name
}
