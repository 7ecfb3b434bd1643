// Puts a problem with a setting at its line of the file.
import type { SettingProblem } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { OpenedFile } from './disk'
import { decodeText } from './encoding'
import { HEADER_START, indexOfKey } from './header'
import { nearestWord } from './spelling'

export function lineOfSetting({ bytes }: OpenedFile, key: string[]): number {
  const lines = decodeText(bytes).text.split('\n')
  const start = lines.findIndex((line) => HEADER_START.test(line)) + 1
  return start + indexOfKey(lines.slice(start), key) + 1
}

export function lineOfCall({ bytes }: OpenedFile, call: string): number {
  return (
    decodeText(bytes)
      .text.split('\n')
      .findIndex((line) => line.startsWith('#-') && line.includes(call)) + 1
  )
}

/** A `[stubs.NAME]` table for a stub that does not exist does nothing. It is no error: the stub may have been renamed. */
export function strayBehaviours({ document }: OpenedFile, stubs: Stubs): SettingProblem[] {
  const names = Object.keys(document.settings.behaviours)
  if (names.length === 0) return []
  const declared = stubs.flatMap(({ source }) => source.match(/(?<=\b(?:def|class)\s{1,9})\p{ID_Continue}+/gu) ?? [])
  return names.flatMap((name) => {
    const own = name.slice(name.lastIndexOf('.') + 1)
    if (declared.includes(own)) return []
    const meant = nearestWord(own, declared)
    const hint = meant ? `; did you mean "${meant}"?` : ''
    return [
      { key: ['stubs', name], message: `the header has settings for "${name}", which the stubs do not declare${hint}` },
    ]
  })
}
