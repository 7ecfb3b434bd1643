// Brings the text of a stub file in step with other declarations, and keeps its bodies and its private state.
import { indent } from '@shared/text'
import { type Declaration, readStubChunks, type StubChunk } from '../../python/declarations'
import { applyEdits, replace } from '../../python/edits'
import type { FunctionDeclaration } from '../../python/functions'
import { boundName, formatImport } from '../../python/imports'
import { wordsOf } from '../../python/statements'

const nameOf = ({ declarations: [first] }: StubChunk) => (first && 'name' in first ? first.name : '')
/** A chunk's text without the comments and blank lines after it, which are about what follows. */
const codeOf = ({ text, declarations }: StubChunk) => text.slice(0, declarations.at(-1)?.node.end ?? 0)

/**
 * @param names the functions to take from `real`, with the types that they need. One that `real` lacks is removed.
 */
export function withDeclarations(own: string, real: string, names: ReadonlySet<string>): string {
  const [chunks, theirs] = [readStubChunks(own), readStubChunks(real)]
  const wanted = neededBy(theirs, names)
  const pending = new Map(theirs.filter((chunk) => wanted.has(nameOf(chunk))).map((chunk) => [nameOf(chunk), chunk]))
  const present = new Set(chunks.map(nameOf))
  const added = [...pending].filter(([name]) => !present.has(name))
  const isType = ([, chunk]: [string, StubChunk]) => chunk.declarations[0]?.kind !== 'function'
  let newTypes = added
    .filter(isType)
    .map(([, chunk]) => `${codeOf(chunk)}\n\n`)
    .join('')
  const texts = chunks.map((chunk) => {
    const [name, replacement] = [nameOf(chunk), pending.get(nameOf(chunk))]
    const rest = chunk.text.slice(codeOf(chunk).length)
    if (!replacement) return names.has(name) ? rest.trimStart() : chunk.text
    const text = newTypes + withBodiesFrom(replacement, chunk) + rest
    newTypes = ''
    return text
  })
  const functions = added.filter((each) => !isType(each)).map(([, chunk]) => `${codeOf(chunk)}\n\n`)
  const updated = withImportsFrom(theirs, `${texts.join('').trimEnd()}\n\n${newTypes}${functions.join('')}`.trim())
  // A type that only the old declarations used goes with them.
  const now = readStubChunks(updated)
  const before = neededBy(chunks, names)
  const roots = now.flatMap((chunk) =>
    !before.has(nameOf(chunk)) || wanted.has(nameOf(chunk)) || chunk.declarations[0]?.kind !== 'class'
      ? [...wordsOf(codeOf(chunk))]
      : [],
  )
  const kept = neededBy(now, new Set(roots))
  return `${now
    .flatMap((chunk) => (!nameOf(chunk) || kept.has(nameOf(chunk)) ? chunk.text : []))
    .join('')
    .trim()}\n`
}

/** The text without bodies and private state, as a project's .pyi has it. */
export function declarationsOnly(source: string): string {
  const chunks = readStubChunks(source)
  const publicWords = wordsOf(
    chunks
      .filter((chunk) => !isPrivateState(chunk) && chunk.declarations[0]?.kind !== 'import')
      .map(withoutBodies)
      .join('\n'),
  )
  const isOnlyForBodies = ({ declarations: [first] }: StubChunk) =>
    first?.kind === 'import' &&
    first.imports.every((each) => !publicWords.has(boundName(each)) && usedInBodies.has(boundName(each)))
  const usedInBodies = wordsOf(
    chunks.flatMap((chunk) => (chunk.declarations[0]?.kind === 'import' ? [] : chunk.text)).join('\n'),
  )
  const texts = chunks.map((chunk, at) => {
    if (isPrivateState(chunk) || isOnlyForBodies(chunk)) return ''
    const next = chunks[at + 1]
    // A comment above what is left out goes too.
    return next && isPrivateState(next) ? withoutBodies(chunk).replace(/(\n#.*)+\n$/, '\n') : withoutBodies(chunk)
  })
  return `${texts.join('').trim()}\n`
}

/** A .pyi's text, with the bodies and the private state that the stubs had for it. */
export function withBodiesKept(declarations: string, stubs: string): string {
  const old = readStubChunks(stubs)
  const chunks = readStubChunks(declarations)
  const texts = chunks.map((chunk) => {
    const before = nameOf(chunk) ? old.findLast((each) => nameOf(each) === nameOf(chunk)) : undefined
    return before && !chunk.hasError
      ? withBodiesFrom(chunk, before) + chunk.text.slice(codeOf(chunk).length)
      : chunk.text
  })
  const names = new Set(chunks.map(nameOf))
  const state = old.flatMap((chunk, at) => {
    if (!isPrivateState(chunk) || (nameOf(chunk) && names.has(nameOf(chunk)))) return []
    const previous = old[at - 1]
    const comment = previous && !isPrivateState(previous) ? /(^#.*\n)+(?![\s\S])/m.exec(previous.text)?.[0] : ''
    return (comment && !declarations.includes(comment) ? comment : '') + chunk.text
  })
  return `${withImportsFrom(old, [texts.join('').trimEnd(), state.join('').trimEnd()].filter(Boolean).join('\n\n\n'))}\n`
}

/** The functions and methods that have a body in the first text, and none in the second. */
export function lostBodies(before: string, after: string): string[] {
  const withBodies = (source: string) =>
    readStubChunks(source).flatMap((chunk) => {
      const [first] = chunk.declarations
      const owner = first?.kind === 'class' ? `${first.name}.` : ''
      return functionsIn(first).flatMap(({ name, hasBody }) => (hasBody ? owner + name : []))
    })
  const kept = new Set(withBodies(after))
  return withBodies(before).filter((name) => !kept.has(name))
}

/** The names that these need, themselves included. */
function neededBy(chunks: StubChunk[], names: ReadonlySet<string>): Set<string> {
  const byName = new Map(chunks.map((chunk) => [nameOf(chunk), chunk]))
  const needed = new Set(names)
  for (const name of needed) {
    const chunk = byName.get(name)
    for (const word of chunk ? wordsOf(withoutBodies(chunk).replace(/"""[\s\S]*?"""|#.*/g, '')) : [])
      if (byName.has(word) && byName.get(word)?.declarations[0]?.kind !== 'function') needed.add(word)
  }
  return needed
}

/** With the imports of `others` that the text needs and lacks. */
function withImportsFrom(others: StubChunk[], text: string): string {
  const importsIn = (chunks: StubChunk[]) =>
    chunks.flatMap(({ declarations }) => declarations.flatMap((each) => (each.kind === 'import' ? each.imports : [])))
  const chunks = readStubChunks(text)
  const [bound, words] = [new Set([...importsIn(chunks).map(boundName), ...chunks.map(nameOf)]), wordsOf(text)]
  const missing = new Set(
    importsIn(others).flatMap((each) =>
      words.has(boundName(each)) && !bound.has(boundName(each)) ? formatImport(each) : [],
    ),
  )
  const first = chunks.find((chunk) => chunk.declarations.length > 0 && importsIn([chunk])[0]?.module !== '__future__')
  const gap = first?.declarations[0]?.kind === 'import' ? '\n' : '\n\n'
  return missing.size > 0
    ? text.slice(0, first?.start) + [...missing].join('\n') + gap + text.slice(first?.start)
    : text
}

function isPrivateState({ declarations: [first] }: StubChunk): boolean {
  if (first?.kind === 'statement') return first.node.type !== 'if_statement'
  if (first?.kind === 'function') return first.name.startsWith('_') && first.hasBody
  return first?.kind === 'variable' && /^_(?!_)/.test(first.name) && first.value !== null && !first.mayBeAlias
}

function functionsIn(declaration: Declaration | undefined): FunctionDeclaration[] {
  return declaration?.kind === 'function' ? [declaration] : declaration?.kind === 'class' ? declaration.methods : []
}

/** Where a function's statements stand, with the space and the comments before them. */
function bodySpan({ definition, statements, docstring, hasBody }: FunctionDeclaration): { start: number; end: number } {
  const block = definition.get('body') ?? definition
  const colon =
    definition.source.indexOf(':', (definition.get('return_type') ?? definition.get('parameters') ?? definition).end) +
    1
  const { end } = statements.at(-1) ?? block.children[0] ?? block
  const comment = (hasBody && /^[ \t]*#.*/.exec(definition.source.slice(end, definition.end))?.[0]) || ''
  return { start: docstring === null ? colon : (block.children[0]?.end ?? colon), end: end + comment.length }
}

function withoutBodies({ text, declarations }: StubChunk): string {
  const written = functionsIn(declarations[0]).filter(({ hasBody }) => hasBody)
  return applyEdits(
    text,
    written.map((each) =>
      replace(bodySpan(each), each.docstring === null ? ' ...' : `\n${each.definition.margin}    ...`),
    ),
  )
}

function withBodiesFrom(chunk: StubChunk, old: StubChunk): string {
  const edits = functionsIn(chunk.declarations[0]).flatMap((declared) => {
    const written = functionsIn(old.declarations[0]).findLast(({ name, hasBody }) => name === declared.name && hasBody)
    if (!written || declared.hasBody || declared.decorators.includes('overload')) return []
    const { start, end } = bodySpan(written)
    const body = old.text.slice(start, end)
    return replace(
      bodySpan(declared),
      body.includes('\n') ? body : `\n${indent(body.trim(), `${declared.definition.margin}    `)}`,
    )
  })
  return applyEdits(codeOf(chunk), edits)
}
