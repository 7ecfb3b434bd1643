// Every text in a session, with where it is and who wrote it.
import { isUtf8 } from 'node:buffer'
import { posix } from 'node:path'
import type { Recorded } from '@shared/results'
import { holdsRealAnswers, type SessionDocument } from '../files/document'
import { checksumOf, originalOf } from '../files/originals'
import { isMadeUp } from '../files/real-answers'

export interface TextPlace {
  /** `written` is code, stubs and notes; `setting` a variable, an input or a file; `madeUp` what a stub answered. */
  kind: 'written' | 'setting' | 'call' | 'madeUp' | 'result'
  /** As in "snippet 2". */
  label: string
  isPython: boolean
  /** Of a variable, an input or a file. */
  name?: string
}

type Change = (text: string, place: TextPlace) => string

/** The document with each text changed. */
export function mapTexts<D extends SessionDocument>(document: D, change: Change): D {
  const { settings } = document
  const table = (values: Record<string, string>, noun: string, isPython: boolean) =>
    Object.fromEntries(
      Object.entries(values).map(([name, text]) => [
        name,
        change(text, { kind: 'setting', label: `the ${noun} ${name}`, isPython, name }),
      ]),
    )
  let number = 0
  const originals = new Map<string, string>()
  return {
    ...document,
    settings: {
      ...settings,
      ...(settings.env && { env: table(settings.env, 'variable', false) }),
      ...(settings.inputs && { inputs: table(settings.inputs, 'input', true) }),
    },
    stubs: document.stubs.map((file) => {
      const source = change(file.source, { kind: 'written', label: 'the stubs', isPython: true })
      return source === file.source ? file : { ...file, source }
    }),
    files: document.files.map((file) => {
      // Latin-1 keeps every byte of a file that is not UTF-8.
      const isUtf16 = file.bytes[0] === 0xff && file.bytes[1] === 0xfe && file.bytes.length % 2 === 0
      const encoding = isUtf16 ? 'utf16le' : isUtf8(file.bytes) ? 'utf8' : 'latin1'
      const text = Buffer.from(file.bytes).toString(encoding)
      // A file of one line, such as /run/secrets/api_key, may be all secret.
      const name = /^\S+\s*$/.test(text) ? posix.parse(file.path).name : undefined
      const changed = change(text, { kind: 'setting', label: file.path, isPython: file.path.endsWith('.py'), name })
      return changed === text ? file : { ...file, bytes: Buffer.from(changed, encoding) }
    }),
    cells: document.cells.map((cell) => {
      const isPython = cell.kind === 'snippet'
      const label = isPython ? `snippet ${++number}` : 'a note'
      const source = change(cell.source, { kind: 'written', label, isPython })
      const original = originalOf(cell.source, document.originals)
      if (original !== cell.source)
        originals.set(checksumOf(source), change(original, { kind: 'written', label, isPython }))
      const recorded = cell.recorded && mapRecorded(cell.recorded, label, holdsRealAnswers(document), change)
      const chart =
        cell.chart && mapChartTexts(cell.chart, (text) => change(text, { kind: 'result', label, isPython: false }))
      return { ...cell, source, recorded, ...(chart && { chart }) }
    }),
    ...(document.originals && { originals }),
  }
}

export function mapRecorded(recorded: Recorded, label: string, hasRealAnswers: boolean, change: Change): Recorded {
  const { output, value, error, calls, spareCalls, drawing } = recorded
  const result = (text: string, isPython = false) => change(text, { kind: 'result', label, isPython })
  const call = (line: string) =>
    change(line, { kind: hasRealAnswers && !isMadeUp(line) ? 'call' : 'madeUp', label, isPython: true })
  return {
    ...recorded,
    output: output.map((segment) => ({ ...segment, text: result(segment.text) })),
    value: value && result(value, true),
    error: error && result(error),
    ...(calls && { calls: calls.map(call) }),
    ...(spareCalls && { spareCalls: spareCalls.map(call) }),
    ...(drawing && { drawing: mapChartTexts(drawing, result) }),
  }
}

/** The names of columns and of categories come from the data. */
function mapChartTexts<T extends object>(chart: T, change: (text: string) => string): T {
  const isName = (key: string) => !['kind', 'period', 'aggregate', 'xType'].includes(key)
  return JSON.parse(JSON.stringify(chart), (key, value) =>
    typeof value === 'string' && isName(key) ? change(value) : value,
  )
}
