// `stubs fake`: a session or a stub file, with a working body for each stub that has none.
import { describeFakes } from '@shared/authoring'
import { decodeText, displayName, FileError, fakesFor, withFileNameInErrors, writeBytes } from '../engine/api'
import { EXIT } from './exit'
import { readStubsOrSession } from './paths'
import { say, warn, write } from './text'

export async function fake(path: string, options: { write?: boolean; json?: boolean }): Promise<number> {
  const name = displayName(path)
  const { document, bytesWith } = await readStubsOrSession(path, { isToWrite: options.write })
  const fakes = await fakesFor(document)
  const { stubs, written, left, tables, functionCount } = fakes
  if (functionCount === 0)
    throw new FileError(`${name}: it has no stubs. \`stubs import\` makes them from tools or an API`)
  const bytes = bytesWith(stubs)
  if (options.write && written.length > 0) await withFileNameInErrors(path, () => writeBytes(path, bytes))
  if (options.json) say(JSON.stringify({ file: name, text: decodeText(bytes).text, written, left, tables }))
  else if (!options.write) write(process.stdout, decodeText(bytes).text)
  warn(describeFakes(fakes))
  for (const each of left) warn(`  ${each.name}: ${each.reason}`)
  // The rows give other answers than the generated ones that a result was recorded with.
  if (
    written.length > 0 &&
    document.settings.answers !== 'recorded' &&
    document.cells.some(({ recorded }) => recorded?.calls?.length)
  )
    warn('The recorded results are from before. `test --update` renews them.')
  return EXIT.ok
}
