// Finds what is likely a mistake in a session file, and puts each problem at its line.
import type { SettingProblem } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { countNewlines } from '@shared/text'
import type { OpenedFile } from './disk'
import { decodeText } from './encoding'
import { HEADER_START, indexOfKey } from './header'
import { nearestWord } from './typos'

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

/** A note is comments, or one string. Code under its marker is taken for a part of it, which is rarely meant. */
export function codeInNotes({ document, bytes, isNotebook }: OpenedFile): { line: number; message: string }[] {
  const lines =
    isNotebook || !document.cells.some(({ kind }) => kind === 'note') ? [] : decodeText(bytes).text.split('\n')
  const message = 'this is under a [markdown] marker, so it is part of a note and does not run. Put "# %%" above it'
  return document.cells.flatMap(({ kind, source }, index) => {
    const first = document.cellLines[index] ?? 1
    const own = kind === 'note' ? lines.slice(first - 1, first + countNewlines(source)) : []
    const at = /^r?("""|''')/.test(own[0] ?? '') ? -1 : own.findIndex((line) => /^\s*[^#\s]/.test(line))
    return at < 0 ? [] : [{ line: first + at, message }]
  })
}
