// The reference's examples, and what CPython made of them. scripts/record-cpython.py writes the file.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Section } from '@shared/reference'
import { RESOURCES } from '../locations'

export interface Example {
  id: string
  title: string
  section: Section
  topic: string
  words?: string[]
  /** The example only names a method, which takes a call to find on Monty. */
  isMethod?: boolean
  /** Examples of one group are simple enough to share a sandbox and a check. */
  group: string | null
  example: string
  /** A repr, `!` and an exception's name, or null if the example only names the thing. */
  cpython: string | null
}

let recorded: { version: string; rows: Example[]; hash: string } | undefined

export function cpython(): NonNullable<typeof recorded> {
  if (recorded) return recorded
  const text = readFileSync(join(RESOURCES, 'reference/cpython.json'), 'utf8')
  recorded = { ...JSON.parse(text), hash: createHash('sha1').update(text).digest('hex').slice(0, 10) }
  return cpython()
}
