// An image or another file that a tool returns is a dict in the sandbox. If the snippet gives that very dict back,
// pydantic-ai sends it to the model as a file, and not as text.
import { createHash } from 'node:crypto'
import { textAt } from '../../host/schemas/exact-json'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, mapValue, pairsOf, type Value } from '../../monty/values'

const FILE_KINDS = /^(binary|uploaded-file|(image|audio|video|document)-url)$/

function digestOf(value: Value): string | null {
  if (!FILE_KINDS.test(textAt(value, 'kind')) || !textAt(value, 'identifier')) return null
  const sorted = pairsOf(value).toSorted(([a], [b]) => String(a).localeCompare(String(b), 'en'))
  return createHash('sha1')
    .update(repr(dict(sorted), Infinity))
    .digest('hex')
}

/** The digests of the files in a tool's result, at any depth. */
export function filesIn(result: Value): string[] {
  const found: string[] = []
  mapValue(result, (part) => {
    const digest = part.kind === 'dict' && digestOf(part)
    if (digest) found.push(digest)
    return part
  })
  return found
}

/** A snippet's value, or its items, parted into files and the rest. Files that lie deeper stay data. */
export function splitFiles(value: Value, known: ReadonlySet<string>): { files: Value[]; rest: Value[] } {
  const isSequence = isCompound(value) && (value.kind === 'list' || value.kind === 'tuple')
  const items = known.size === 0 ? [] : isSequence ? itemsOf(value) : [value]
  const files = items.filter((item) => known.has(digestOf(item) ?? ''))
  return { files, rest: items.filter((item) => !files.includes(item)) }
}
