// A session as a small Python project, for the language server: the stubs, the history, and the text being edited.
import type { Definition } from '@shared/language'
import { countNewlines } from '@shared/text'
import type { StartingPoint } from '../analysis/analyser'
import { declaredStubs } from '../host/declarations/declared-text'
import { declareInputs, ownInputs } from '../host/inputs'
import { historyOf } from '../run/record'

export interface Project {
  files: Map<string, string>
  /** The file with the text being edited, and how many lines come before that text. */
  file: string
  offset: number
  /** @param line from 0, as the server counts */
  definitionAt(file: string, line: number, character: number): Definition | null
}

const STUBS = 'host_stubs'
const HISTORY = 'earlier_snippets'

/** @param stubModule the stub file that `source` is, if it is not a snippet */
export function projectOf(start: StartingPoint, source: string, stubModule?: string | null): Project {
  const { host, profile } = start.conditions
  const isSnippet = stubModule === undefined
  const declared = isSnippet ? host.declared : declaredStubs(host.catalog)
  // What follows a bare `raise` would be unreachable.
  const history = historyOf(start.history)
    .filter(({ completed, request }) => completed || !/^raise\b/m.test(request.source))
    .map(({ request }) => request)
  const modules = new Map(
    [...declared.modules.keys()]
      .filter((name) => /^\w+(\.\w+)*$/.test(name))
      .map((name) => [`${name.replaceAll('.', '/')}/__init__.pyi`, name]),
  )
  const file = isSnippet ? 'snippet.py' : 'edited_stubs.pyi'
  const offset = isSnippet ? 1 : 0
  const inputs = [...history.map((request) => request.source), source].flatMap(ownInputs)
  const files = new Map([
    [`${STUBS}.pyi`, declared.globals + declareInputs(inputs, host.catalog)],
    [`${HISTORY}.py`, [`from ${STUBS} import *`, ...history.map((request) => request.source)].join('\n')],
    ...[...modules].map(([path, name]) => [path, declared.modules.get(name) ?? ''] as const),
    [file, isSnippet ? `from ${HISTORY} import *\n${source}` : source],
  ])

  function definitionAt(found: string, line: number, character: number): Definition | null {
    if (found === file) return line < offset ? null : { line: line - offset + 1, column: character + 1 }
    const module = found === `${STUBS}.pyi` ? null : modules.get(found)
    // Under a profile with tools the declared text is not the user's, line for line.
    const isInput = module === null && line >= countNewlines(declaredStubs(host.catalog).globals) + 1
    if (isInput) return null
    if (module !== undefined) return !profile.bridge || !isSnippet ? { module, line: line + 1 } : null
    let first = 1
    for (const { cellId, source: text } of found === `${HISTORY}.py` ? history : []) {
      const next = first + countNewlines(text) + 1
      if (line < next) return { cellId, line: line - first + 1 }
      first = next
    }
    return null
  }
  return { files, file, offset, definitionAt }
}
