// Jupyter notebooks open as sessions, with their text outputs as recorded results. They are never written.
import { MAGICS_NOTE, withoutMagics } from '@shared/magics'
import { appendOutput, describeError, NOTHING_RECORDED, type Recorded } from '@shared/results'
import { messageOf, normalizeSource } from '@shared/text'
import { type Cell, RESET_KINDS, snippet } from '@shared/transcript'
import { z } from 'zod'
import { EMPTY_DOCUMENT, FileError, type LocatedDocument } from './document'
import { RESET_TEXTS, readHostDescription, SKIP_CHECK_TEXT } from './host-description'

const text = z.union([z.string(), z.array(z.string())]).transform((lines) => [lines].flat().join(''))

const outputSchema = z.object({
  output_type: z.string(),
  name: z.string().optional(),
  text: text.optional(),
  data: z.object({ 'text/plain': text.optional() }).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
})

const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: text, outputs: z.array(outputSchema).optional() })),
})

export function looksLikeNotebook(path: string, content: string): boolean {
  return (
    /\.ipynb$/i.test(path) ||
    (/^\s*\{\s*"(cells|metadata|nbformat)"\s*:/.test(content) && content.includes('"nbformat"'))
  )
}

export function readNotebook(json: string): LocatedDocument {
  const parsed = notebookSchema.safeParse(parseJson(json))
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    throw new FileError(`this is not a version 4 notebook: ${issue?.path.join('.')}: ${issue?.message}`)
  }
  const written = parsed.data.cells
    .filter(({ source }) => source.trim())
    .map(({ cell_type, source, outputs }) =>
      snippet(
        normalizeSource(source).trimEnd(),
        cell_type === 'code' ? { recorded: recordOf(outputs ?? []) } : { kind: 'note' },
      ),
    )
  const cells = written.map((cell) => (cell.kind === 'note' ? cell : { ...cell, source: withoutMagics(cell.source) }))
  if (cells.some(({ source }, at) => source !== written[at]?.source))
    cells.unshift(snippet(MAGICS_NOTE, { kind: 'note' }))
  return { ...EMPTY_DOCUMENT, ...withHostReadBack(cells), cellLines: [], stubLines: new Map() }
}

/** An exported notebook describes its host, its restarts and its unchecked snippets in notes. */
function withHostReadBack(all: Cell[]): Partial<LocatedDocument> {
  const hosts = all.map(({ kind, source }) => (kind === 'note' ? readHostDescription(source) : null))
  const hostAt = hosts.findIndex(Boolean)
  const cells = all.flatMap((cell, at): Cell[] => {
    if (cell.kind !== 'note') return [{ ...cell, skipCheck: all[at - 1]?.source === SKIP_CHECK_TEXT }]
    if (at === hostAt || cell.source === SKIP_CHECK_TEXT) return []
    const reset = RESET_KINDS.find((kind) => RESET_TEXTS[kind] === cell.source)
    return [reset ? snippet('', { kind: reset }) : cell]
  })
  return { ...hosts[hostAt], cells }
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch (error) {
    throw new FileError(`the notebook is not valid JSON: ${messageOf(error)}`)
  }
}

function recordOf(outputs: z.infer<typeof outputSchema>[]): Recorded {
  const streams = outputs.filter(({ output_type }) => output_type === 'stream')
  const output = appendOutput(
    [],
    streams.map(({ name, text = '' }) => ({ stream: name === 'stderr' ? 'stderr' : 'stdout', text })),
  )
  const value = outputs.find(({ output_type }) => output_type === 'execute_result')?.data?.['text/plain'] ?? null
  const failure = outputs.find(({ output_type }) => output_type === 'error')
  const error = failure ? describeError({ type: failure.ename ?? 'Error', message: failure.evalue ?? '' }) : null
  return output.length > 0 || value !== null || error !== null ? { output, value, error } : NOTHING_RECORDED
}
