// The module scope that a session's snippets share: what they have bound each global to, and where they use it.

import { countNewlines } from '@shared/text'
import { chunksOf } from './chunks'
import type { Import } from './imports'
import { type Binding, scopesOf, type Variable } from './scopes'
import { SCOPES, wordsOf } from './statements'
import { parse } from './syntax'

/** What a name is bound to: an import, something else, or nothing, which leaves it to be a builtin or the host's. */
export type Meaning = Omit<Import, 'node'> | 'bound' | null

/** A global as one snippet has it. */
export interface SnippetVariable {
  /** The snippet's place in the session, from 0. */
  snippet: number
  variable: Variable
}

export interface TopLevelBinding {
  name: string
  /** Where its top-level statement ends. */
  line: number
  /** Not under an `if`, a loop or a `try`. */
  isCertain: boolean
}

const UNCERTAIN = ['block', 'for_statement', 'conditional_expression', 'boolean_operator']

/** What a snippet's own statements bind. Each is parsed alone, so one that is broken does not hide the others. */
export function bindingsOf(source: string): TopLevelBinding[] {
  return chunksOf(source).flatMap(({ text, line }) =>
    [...scopesOf(parse(text).root).module.variables.values()].flatMap(({ name, bindings }) =>
      bindings
        .filter(
          ({ kind, node }) => kind !== 'deletion' && !(node.field === 'name' ? node.parent : node)?.ancestor(...SCOPES),
        )
        .map(({ node }) => ({
          name,
          line: line + countNewlines(text.trimEnd()),
          isCertain: !node.ancestor(...UNCERTAIN),
        })),
    ),
  )
}

/** Whether running the source could ever bind a global of this name. Code that is built at run time could bind any. */
export function mayBind(written: string, name: string): boolean {
  // Python takes a name in full-width letters, say, for the plain one.
  const source = written.normalize('NFKC')
  const isOfInterest = (text: string) => text.includes(name) || /eval|exec|import/.test(text)
  if (!isOfInterest(source)) return false
  return chunksOf(source).some(({ text }) => {
    if (!isOfInterest(text)) return false
    const { root, hasError } = parse(text)
    const { variables } = scopesOf(root).module
    const mayBindAny = hasError || variables.has('eval') || variables.has('exec') || root.find('wildcard_import')[0]
    return mayBindAny || variables.get(name)?.bindings[0]
  })
}

export function meaningOfBindings(bindings: Binding[]): Meaning {
  const [first, ...others] = bindings.map((each) => each.import ?? ('bound' as const))
  if (!first || first === 'bound') return first ?? null
  return others.every((each) => each !== 'bound' && each.module === first.module && each.member === first.member)
    ? first
    : 'bound'
}

/** It never changes, so branches of a session share it. A snippet is parsed only when a name in its text is asked for. */
export class SessionNames {
  static readonly NONE = new SessionNames('', [], null)
  /** Without these, every snippet that mentions a builtin would search the whole session for it. */
  private readonly answers = new Map<string, Meaning>()
  private readonly words: Set<string>
  /** Of every snippet in the session and its branches, so that a new name is not searched for at all. */
  private readonly allWords: Set<string>

  private constructor(
    private readonly source: string,
    private readonly inputs: string[],
    private readonly before: SessionNames | null,
  ) {
    this.words = wordsOf(source)
    this.allWords = before?.before ? before.allWords : new Set()
    for (const word of [...this.words, ...inputs]) this.allWords.add(word)
  }

  /** @param inputs the names that the host binds before the snippet starts */
  after(source: string, inputs: string[] = []): SessionNames {
    return new SessionNames(source, inputs, this)
  }

  get hasSnippets(): boolean {
    return this.source !== '' || (this.before?.hasSnippets ?? false)
  }

  /** What the name was last bound to. `*` stands for whatever star imports have bound. */
  meaningOf(name: string): Meaning {
    if (!this.allWords.has(name === '*' ? 'import' : name)) return null
    let meaning: Meaning = null
    const asked: SessionNames[] = []
    for (let names: SessionNames | null = this; names && !meaning; names = names.before) {
      meaning = names.answers.get(name) ?? (names.answers.has(name) ? null : names.ownMeaningOf(name))
      if (names.answers.has(name)) break
      asked.push(names)
    }
    // The newest may hold only one snippet's inputs, and the next snippet then starts from the one before it.
    for (const names of asked.slice(0, 2)) names.answers.set(name, meaning)
    return meaning
  }

  /** The global in each snippet that binds or uses it, oldest first. */
  variablesNamed(name: string): SnippetVariable[] {
    const sources: string[] = []
    for (let names: SessionNames = this; names.before; names = names.before) sources.push(names.source)
    return sources.reverse().flatMap((source, snippet) => {
      const variable = source.includes(name) && scopesOf(parse(source).root).module.variables.get(name)
      return variable ? { snippet, variable } : []
    })
  }

  private ownMeaningOf(name: string): Meaning {
    const given = this.inputs.includes(name) ? 'bound' : null
    if (!this.words.has(name === '*' ? 'import' : name)) return given
    const { root } = parse(this.source)
    if (name === '*') return root.find('wildcard_import').length > 0 ? 'bound' : null
    const { variables } = scopesOf(root).module
    // The code that `exec` is given may have been put together anywhere in the snippet.
    const mayBeBoundUnseen = variables.has('exec') && root.find('string').some(({ text }) => wordsOf(text).has(name))
    return meaningOfBindings(variables.get(name)?.bindings ?? []) ?? (mayBeBoundUnseen ? 'bound' : given)
  }
}
