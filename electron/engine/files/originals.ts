// What Fix all made a session's snippets from. A later snippet that uses their classes needs that to be rewritten
// rightly, and CPython needs it to prove so. An original goes by a checksum of its result, so any edit to that drops it.
import { createHash } from 'node:crypto'
import type { Cell } from '@shared/transcript'

export type Originals = ReadonlyMap<string, string>

export function checksumOf(source: string): string {
  return createHash('sha1').update(source.trim()).digest('hex').slice(0, 12)
}

/** The source itself, if it is no result of Fix all. */
export function originalOf(source: string, originals: Originals | undefined): string {
  return (originals?.size ? originals.get(checksumOf(source)) : undefined) ?? source
}

/** Those whose result is one of the snippets. */
export function originalsInUse({ cells, originals }: { cells: readonly Cell[]; originals?: Originals }): Originals {
  if (!originals?.size) return new Map()
  const used = new Set(cells.map(({ source }) => checksumOf(source)))
  return new Map([...originals].filter(([checksum]) => used.has(checksum)))
}
