// `stubs fake`: a session or a stub file, with a working body for each stub that has none.
import { describeFakes } from '@shared/authoring'
import { withStubFile } from '@shared/stubs'
import {
  bytesOf,
  decodeText,
  displayName,
  EMPTY_DOCUMENT,
  encodeText,
  FileError,
  fakesFor,
  loadParser,
  openSessionFile,
  syntaxErrorInStubs,
  withFileNameInErrors,
  writeBytes,
} from '../engine/api'
import { EXIT, UsageError } from './exit'
import { say, warn, write } from './text'

export async function fake(path: string, options: { write?: boolean; json?: boolean }): Promise<number> {
  await loadParser()
  const name = displayName(path)
  const opened = await withFileNameInErrors(path, () => openSessionFile(path))
  if (options.write && (path === '-' || opened.isNotebook))
    throw new UsageError(`${name}: --write cannot rewrite ${path === '-' ? 'standard input' : 'a notebook'}`)
  const isSession = opened.document.stubLines.size > 0 || opened.document.stubs.some(({ source }) => source)
  const text = decodeText(opened.bytes).text
  const document = isSession ? opened.document : { ...EMPTY_DOCUMENT, stubs: withStubFile([], null, text) }
  const broken = syntaxErrorInStubs(document.stubs)
  if (broken) {
    const first = (isSession && opened.document.stubLines.get(broken.module)) || 1
    throw new FileError(`${name}:${first + broken.line - 1}: the stubs have a syntax error`)
  }
  const fakes = await fakesFor(document)
  const { stubs, written, left, tables, functionCount } = fakes
  if (functionCount === 0)
    throw new FileError(`${name}: it has no stubs. \`stubs import\` makes them from tools or an API`)
  const bytes =
    written.length === 0
      ? opened.bytes
      : isSession
        ? bytesOf({ ...document, stubs }, opened)
        : encodeText(stubs[0]?.source ?? '', opened.style)
  if (options.write && written.length > 0) await withFileNameInErrors(path, () => writeBytes(path, bytes))
  if (options.json) say(JSON.stringify({ file: name, text: decodeText(bytes).text, written, left, tables }))
  else if (!options.write) write(process.stdout, decodeText(bytes).text)
  warn(describeFakes(fakes))
  for (const each of left) warn(`  ${each.name}: ${each.reason}`)
  // The rows give other answers than the generated ones that a result was recorded with.
  if (
    written.length > 0 &&
    isSession &&
    document.settings.answers !== 'recorded' &&
    document.cells.some(({ recorded }) => recorded?.calls?.length)
  )
    warn('The recorded results are from before. `test --update` renews them.')
  return EXIT.ok
}
