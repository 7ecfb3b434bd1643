// Puts the new bodies into the stubs' text, with the tables, helpers and imports that they use. Nothing else changes.
import { type Stubs, stubSource } from '@shared/stubs'
import { indent } from '@shared/text'
import type { Catalog, Scope } from '../../host/declarations/catalog'
import { applyEdits, type Edit, insert, replace } from '../../python/edits'
import { wordsOf } from '../../python/statements'
import type { Operation } from './operations'
import type { PythonWriter } from './python-writer'

const HEADING = '# The rows and helpers of the fake API. Edit them freely.'

/** @returns the stubs, and the names of what was added to them besides the bodies */
export function withBodies(
  catalog: Catalog,
  bodies: Map<Operation, string>,
  writer: PythonWriter,
): { stubs: Stubs; added: Set<string> } {
  const isThere = (name: string, module: string | null) => catalog.scopes.get(module)?.names.has(name)
  const written = new Map<string, string>()
  const visiting = new Set<string>()
  // What a definition uses is written before it, since a table holds the rows of others.
  const visit = (text: string) => {
    for (const name of wordsOf(text)) {
      const definition = writer.definitions.get(name)
      if (!definition || visiting.has(name) || isThere(name, definition.module)) continue
      visiting.add(name)
      const own = definition.text()
      visit(own)
      written.set(name, own)
    }
  }
  for (const body of bodies.values()) visit(body)

  const foreignImports = (text: string, module: string | null) =>
    [...wordsOf(text)].flatMap((name) => {
      const home = writer.definitions.get(name)?.module
      return home && home !== module ? `from ${home} import ${name}` : []
    })
  const stubs = [...catalog.scopes.values()].map((scope) => {
    const { module } = scope
    const own = [...written].flatMap(([name, text]) => (writer.definitions.get(name)?.module === module ? text : []))
    const [functions, data] = [
      own.filter((text) => text.startsWith('def ')),
      own.filter((text) => !text.startsWith('def ')),
    ]
    // Two modules may use each other's tables, so a function imports them when it is called.
    const importing = (body: string) => [...foreignImports(body, module), body].join('\n')
    const helpers = functions.map((text) =>
      text.replace(
        /\n/,
        `\n${foreignImports(text, module)
          .map((line) => `    ${line}\n`)
          .join('')}`,
      ),
    )
    const operations = [...bodies].filter(([{ declared }]) => declared.scope === scope)
    const used = wordsOf([...own, ...operations.map(([, body]) => body)].join('\n'))
    const imports = [...(writer.imports.get(module) ?? [])].flatMap(([name, statement]) =>
      used.has(name) ? statement : [],
    )
    const source = stubSource(catalog.stubs, module)
    const edits = [
      ...operations.map(([operation, body]) => bodyEdit(operation, importing(body), source)),
      importEdit(scope, imports),
    ]
    const tableImports = [...new Set(data.flatMap((text) => foreignImports(text, module)))].join('\n')
    const first = [!source.includes(HEADING) && HEADING, tableImports, data.join('\n\n')].filter(Boolean).join('\n')
    const ending = own.length > 0 ? `\n\n\n${[first, ...helpers].filter(Boolean).join('\n\n\n')}` : ''
    return {
      module,
      source: operations.length + own.length > 0 ? `${applyEdits(source, edits).trimEnd()}${ending}\n` : source,
    }
  })
  return { stubs, added: new Set(written.keys()) }
}

function bodyEdit({ declared: { declaration, chunk } }: Operation, body: string, source: string): Edit {
  const { definition, docstring, statements, isAsync } = declaration
  const block = definition.get('body') ?? definition
  const isOwnLine = block.margin.length > definition.margin.length
  const margin = isOwnLine ? block.margin : `${definition.margin}    `
  const kept = docstring === null || isOwnLine ? '' : `\n${margin}${block.children[0]?.text}`
  const from = isOwnLine ? (statements[0]?.start ?? block.children[0]?.end ?? block.end) : block.start
  const end = chunk.start + (statements.at(-1)?.end ?? block.children.at(-1)?.end ?? block.end)
  // A comment after the `...` stays on the line where it was.
  const comment = /^[ \t]*#.*/.exec(source.slice(end, end + 500))?.[0] ?? ''
  const start = chunk.start + chunk.text.slice(0, from).trimEnd().length
  const gap = /^\n[^\s]/.test(source.slice(end + comment.length, end + comment.length + 2)) ? '\n\n' : ''
  const text = isAsync && !definition.isAsync ? `async def answer():\n${indent(body)}\nreturn answer()` : body
  return replace({ start, end: end + comment.length }, `${comment}${kept}\n${indent(text, margin)}${gap}`)
}

/** After the imports at the top, or else at the very start. */
function importEdit({ chunks }: Scope, statements: string[]): Edit {
  const code = chunks.filter(({ declarations }) => declarations.length > 0)
  const firstOther = code.findIndex(({ declarations }) => declarations[0]?.kind !== 'import')
  const last = code.slice(0, firstOther < 0 ? undefined : firstOther).at(-1)
  const lines = statements.toSorted().join('\n')
  if (last) return insert(last.start + last.text.replace(/(\n[ \t]*(#.*)?)*$/, '').length, lines && `\n${lines}`)
  return insert(code[0]?.start ?? 0, lines && `${lines}\n\n\n`)
}
