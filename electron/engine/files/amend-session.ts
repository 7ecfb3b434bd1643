// Writes a changed session into the text that it was read from. What has not changed keeps its place and its text,
// and so does what a document does not hold: comments in the header, titles of stub cells, empty cells.
import { isBlankRecord } from '@shared/results'
import { stubSource } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import { diffArrays } from 'diff'
import { FileError, type SessionDocument } from './document'
import { fileCellText } from './file-cells'
import { HEADER_END, HEADER_START, writeHeader } from './header'
import { isMarker, writeMarker } from './markers'
import { type Block, type Layout, readLayout, readSession } from './read-session'
import { writeRecord } from './records'
import { cellText, markerOf, writeOriginals, writeSession, writeStubs } from './write-session'

const MAX_CHANGED_CELLS = 1_000

/** null if the result would not read back as `document`, as when a cell comes before one that has no marker. */
export function amendSession(original: string, document: SessionDocument): string | null {
  const read = readLayout(original)
  // These are written anew, at the end.
  const layout = { ...read, blocks: read.blocks.filter(({ marker }) => marker.kind !== 'original') }
  const hasHeader = layout.opening.some((line) => HEADER_START.test(line))
  // Plain Python stays plain for as long as it has no results to record.
  const isPlain = !hasHeader && document.cells.every(({ recorded }) => isBlankRecord(recorded))
  // Originals would add cells to a script that has none.
  const plain = { ...withoutResults(document), originals: layout.blocks.length > 1 ? document.originals : undefined }
  return (isPlain && amended(layout, plain, true)) || amended(layout, document, false)
}

function withoutResults(document: SessionDocument): SessionDocument {
  return { ...document, cells: document.cells.map((cell) => ({ ...cell, recorded: null })) }
}

function amended(layout: Layout, document: SessionDocument, isPlain: boolean): string | null {
  const byBlock = new Map(
    [amendedStubs, amendedFiles, amendedCells].flatMap((amend) => [...amend(layout, document, isPlain)]),
  )
  const originals = writeOriginals(document).flatMap(spaced)
  const opening = isPlain ? layout.opening : amendedOpening(layout, document)
  const blocks = layout.blocks.map((block) => byBlock.get(block) ?? [...block.body, ...block.tail])
  const addedStubs = document.stubs
    .filter(({ module, source }) => (module !== null || source) && !layout.document.stubLines.has(module))
    .flatMap((file) => spaced(writeStubs(file)))
  const oldPaths = new Set(layout.document.files.map(({ path }) => path))
  const addedFiles = document.files.flatMap((file) => (oldPaths.has(file.path) ? [] : spaced(fileCellText(file))))
  const afterHost = layout.blocks.findLastIndex(({ marker }) => ['stubs', 'file'].includes(marker.kind)) + 1
  const lines = [
    opening,
    ...blocks.slice(0, afterHost),
    addedStubs,
    addedFiles,
    ...blocks.slice(afterHost),
    originals,
  ].flat()
  const text = `${withGaps(lines).join('\n')}\n`
  try {
    const read = readSession(text)
    return contentOf(isPlain ? withoutResults(read) : read) === contentOf(document) ? text : null
  } catch (error) {
    if (error instanceof FileError) return null
    throw error
  }
}

/** As telling as the written file, and much cheaper. */
function contentOf(document: SessionDocument): string {
  const cells = document.cells.map((cell) => [
    writeMarker(markerOf(cell)),
    cell.source,
    ...(cell.recorded ? writeRecord(cell.recorded) : []),
  ])
  return writeSession({ ...document, cells: [] }) + JSON.stringify([cells, writeOriginals(document)])
}

function withoutResult(cell: Cell | null): string | null {
  return cell && JSON.stringify([cell.kind, cell.title, cell.skipCheck, Boolean(cell.mustSucceed), cell.source])
}

/** null asks for a blank line, unless there is one already or the file starts or ends there. */
type Line = string | null

const spaced = (text: string): Line[] => [null, text, null]

function withGaps(lines: Line[]): string[] {
  const kept: string[] = []
  for (const [at, line] of lines.entries()) {
    if (line !== null) kept.push(line)
    else if (kept.at(-1) && lines[at + 1]) kept.push('')
  }
  return kept
}

function amendedOpening({ opening, document: old, isConverted }: Layout, document: SessionDocument): Line[] {
  const header = writeHeader(document)
  if (writeHeader(old) === header && !isConverted) return opening
  const start = opening.findIndex((line) => HEADER_START.test(line))
  if (start < 0) return [...opening, ...spaced(header)]
  const end = opening.findIndex((line, at) => at > start && HEADER_END.test(line))
  const own = opening.slice(start + 1, end)
  const isOnlySeeded = !isConverted && old.seed === null && writeHeader({ ...old, seed: document.seed }) === header
  if (isOnlySeeded) return opening.toSpliced(start + 1, 0, `# seed = ${document.seed}`)
  const settings = header.split('\n').slice(1, -1)
  return [
    ...opening.slice(0, start + 1),
    ...own.filter((line) => /^#\s*#/.test(line)),
    ...settings.map((line) => own.find((commented) => commented.startsWith(`${line} `)) ?? line),
    ...opening.slice(end),
  ]
}

/** A stub file that has changed is written whole, in the first of its cells. */
function amendedStubs({ blocks, document: old }: Layout, { stubs }: SessionDocument): [Block, Line[]][] {
  const own = blocks.filter(({ marker }) => marker.kind === 'stubs')
  return own.flatMap((block): [Block, Line[]][] => {
    const { module, title } = block.marker
    const file = stubs.find((each) => each.module === module)
    if (file?.source === stubSource(old.stubs, module)) return []
    const isFirst = own.find(({ marker }) => marker.module === module) === block
    return [[block, file && isFirst ? spaced(writeStubs(file, title)) : []]]
  })
}

function amendedFiles({ blocks, document: old }: Layout, { files }: SessionDocument): [Block, Line[]][] {
  const textsOf = (all: typeof files) => new Map(all.map((file) => [file.path, fileCellText(file)]))
  const [before, after] = [textsOf(old.files), textsOf(files)]
  return blocks.flatMap((block): [Block, Line[]][] => {
    const { path = '' } = block.marker
    const text = after.get(path)
    return text === before.get(path) ? [] : [[block, text ? spaced(text) : []]]
  })
}

function amendedCells({ blocks }: Layout, { cells }: SessionDocument, isPlain: boolean): Map<Block, Line[]> {
  const old = blocks.filter(({ cell }) => cell)
  const changes = diffArrays(
    old.map(({ cell }) => withoutResult(cell)),
    cells.map(withoutResult),
    { maxEditLength: MAX_CHANGED_CELLS },
  )
  const amended = new Map<Block, Line[]>()
  let waiting: Line[] = []
  let [oldAt, newAt] = [0, 0]
  for (const { added, removed, count } of changes ?? []) {
    for (let done = 0; done < count; done++) {
      const cell = removed ? undefined : cells[newAt++]
      const block = added ? undefined : old[oldAt++]
      if (block) {
        amended.set(block, [...waiting, ...(cell ? withResult(block, cell, isPlain) : [])])
        waiting = []
      } else if (cell) {
        const previous = old[oldAt - 1]
        const needsNoMarker = isPlain && blocks.length === 1 && cells.length === 1 && !blocks[0]?.body.some(isMarker)
        const text = needsNoMarker ? cell.source : cellText(cell)
        ;((previous && amended.get(previous)) ?? waiting).push(...spaced(text))
      }
    }
  }
  const last = blocks.at(-1)
  if (last && waiting.length > 0) amended.set(last, [...last.body, ...last.tail, ...waiting])
  return amended
}

function withResult(block: Block, cell: Cell, isPlain: boolean): Line[] {
  const { tail, cell: old, marker } = block
  if (isPlain) return [...block.body, ...tail]
  const wanted = writeMarker({
    ...markerOf(cell),
    lines: marker.lines,
    until: marker.until,
    isEscaped: marker.isEscaped,
  })
  const code = isMarker(block.body[0] ?? '') ? block.body.slice(1) : block.body
  const body = wanted === writeMarker(marker) ? block.body : [wanted, ...code]
  const [before, after] = [old?.recorded, cell.recorded].map((each) => (each ? writeRecord(each) : []))
  // What a formatter has changed is put right, since a file with both forms would take its form for comments.
  if (before?.join('\n') === after?.join('\n') && !tail.some((line) => line.startsWith('# '))) return [...body, ...tail]
  return [...body, ...(after ?? []), ...tail.slice(tail.findLastIndex((line) => line.trim()) + 1)]
}
