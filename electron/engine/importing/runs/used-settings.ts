// A host hands over its whole environment, and all its inputs, however little a snippet wants. A recording keeps only
// what the snippets used.
import type { SessionDocument } from '../../files/document'
import { writeRecord } from '../../files/records'
import { wordsOf } from '../../python/statements'

/** A shorter value turns up in a result by chance. */
const MIN_TELLING_CHARS = 4

export function withOnlyUsedVariables(document: SessionDocument): SessionDocument {
  const { settings, cells, files } = document
  if (!settings.env) return document
  const modules = files.flatMap(({ path, bytes }) => (path.endsWith('.py') ? Buffer.from(bytes).toString() : []))
  const code = [...cells.map(({ source }) => source), ...modules, ...Object.values(settings.inputs ?? {})].join('\n')
  const results = cells.flatMap(({ recorded }) => (recorded ? writeRecord(recorded) : [])).join('\n')
  const shownWords = wordsOf(results)
  const used = Object.entries(settings.env).flatMap(([name, value]) => {
    const isNamed = [`'${name}'`, `"${name}"`, `$${name}`, `{${name}}`].some((form) => code.includes(form))
    const isShown = results.includes(value.length >= MIN_TELLING_CHARS ? value : `=> '${value}'`)
    if (isNamed || isShown) return [[name, value]]
    // A snippet that lists the names needs them to be there.
    return shownWords.has(name) ? [[name, results.includes(value) ? value : '']] : []
  })
  return { ...document, settings: { ...settings, env: Object.fromEntries(used) } }
}

/** Whether code of the run may read an input of this name. */
export function mayReadInput(sources: readonly string[]): (name: string) => boolean {
  const words = wordsOf(sources.join('\n'))
  return (name) => words.has(name) || ['locals', 'eval', 'exec'].some((word) => words.has(word))
}
