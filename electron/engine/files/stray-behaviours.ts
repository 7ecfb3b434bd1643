// A `[stubs.NAME]` table for a stub that does not exist does nothing. It is no error: the stub may have been renamed.
import type { Stubs } from '@shared/stubs'
import type { OpenedFile } from './disk'
import { decodeText } from './encoding'
import { nearestWord } from './spelling'

export function strayBehaviours({ document, bytes }: OpenedFile, stubs: Stubs): { line: number; message: string }[] {
  const names = Object.keys(document.settings.behaviours)
  if (names.length === 0) return []
  const declared = stubs.flatMap(({ source }) => source.match(/(?<=\b(?:def|class)\s{1,9})\p{ID_Continue}+/gu) ?? [])
  return names.flatMap((name) => {
    const own = name.slice(name.lastIndexOf('.') + 1)
    if (declared.includes(own)) return []
    const line =
      decodeText(bytes)
        .text.split('\n')
        .findIndex((text) => text.startsWith('#') && text.includes(name)) + 1
    const meant = nearestWord(own, declared)
    const hint = meant ? `; did you mean "${meant}"?` : ''
    return [{ line, message: `the header has settings for "${name}", which the stubs do not declare${hint}` }]
  })
}
