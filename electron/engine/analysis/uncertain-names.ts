// Whether a failure may be due to a generated value, a clock or `random`. It errs towards yes.
import { type Catalog, isKind, type Member } from '../host/declarations/catalog'
import { type ChanceNames, findChance, NO_CHANCE_NAMES } from '../python/chance'
import { chunksOf } from '../python/chunks'
import { stringOf } from '../python/literals'
import { scopesOf } from '../python/scopes'
import { wordsOf } from '../python/statements'
import { type Node, parse } from '../python/syntax'

export const CAUSES = {
  generated: 'a generated value',
  clock: 'a clock',
  random: '`random`',
  unfinished: 'an earlier snippet that did not complete',
}
export type Cause = keyof typeof CAUSES

/** The names whose values may differ on another run, each with the cause. */
export class UncertainNames {
  private readonly causes = new Map<string, Cause>()
  private chanceNames: ChanceNames = NO_CHANCE_NAMES
  private isSeeded = false
  /** For each name, the others that a change through it may reach: aliases, and what a function's body mentions. */
  private readonly reaches = new Map<string, Set<string>>()
  private unlinked: string[] = []

  /** @param generated the stubs that have made up a value. The others may have been answered by a recording or a tool */
  constructor(catalog: Catalog, generated: string[]) {
    const names = new Set(generated.map((name) => name.slice(name.lastIndexOf('.') + 1)))
    for (const member of names.size > 0 ? catalog.all() : [])
      if (names.has(member.declaration.name) || mayHoldGenerated(member))
        this.causes.set(member.declaration.name, 'generated')
    const withCode = [...catalog.scopes.values()].flatMap(({ chunks }) => chunks)
    // A body may pass on the value of a stub that is declared below it.
    for (let known = -1; known !== this.causes.size; ) {
      known = this.causes.size
      for (const { text, declarations } of withCode) {
        const names = declarations.flatMap((each) => ('name' in each && !this.causes.has(each.name) ? each.name : []))
        const cause = names.length > 0 || declarations[0]?.kind === 'import' ? this.causeIn(text) : null
        for (const name of names) {
          const own = cause ?? this.causeOfName(name)
          if (own) this.causes.set(name, own)
        }
      }
    }
  }

  /**
   * Takes in code that has run.
   * @param given a cause that holds for all of it
   * @returns for each of its top-level statements, the first line and why it may go differently
   */
  follow(source: string, given: Cause | null = null): { line: number; cause: Cause | null }[] {
    return chunksOf(source).map(({ text, line }) => {
      const cause = this.causeIn(text) ?? given
      this.unlinked.push(text)
      if (cause) this.spread(parse(text).root, cause)
      return { line, cause }
    })
  }

  private causeIn(statement: string): Cause | null {
    const { readings, names } = findChance(statement, this.chanceNames)
    this.chanceNames = names
    this.isSeeded ||= readings.some(({ isSeeding }) => isSeeding)
    const chance = readings.find((reading) => reading.chance === 'clock' || !this.isSeeded)?.chance
    if (chance) return chance
    const words = wordsOf(statement)
    const [anyCause] = this.causes.values()
    if (anyCause && ['eval', 'exec', 'locals', 'globals'].some((word) => words.has(word))) return anyCause
    // Most statements mention no doubtful name, and need not be parsed.
    if (![...words].some((word) => this.causes.has(word) || word === 'call_tool')) return null
    const { root } = parse(statement)
    // A local variable is only a namesake. An attribute may be a stub's method, or a member of a host module.
    const isOutside = (node: Node) => {
      const variable = scopesOf(root).variableOf(node)
      return variable
        ? variable.scope.kind !== 'function' || variable.bindings.some((each) => each.import)
        : node.parent?.type !== 'keyword_argument'
    }
    for (const { text, field, parent } of root.find('identifier').filter(isOutside)) {
      const isToolCall = text === 'call_tool' && field === 'function'
      const cause = isToolCall ? this.causeOfTool(parent?.get('arguments')?.children[0]) : this.causes.get(text)
      if (cause) return cause
    }
    return null
  }

  /** A tool whose name is computed may be any of them, and one that is named may be written otherwise in Python. */
  private causeOfTool(argument: Node | undefined): Cause | undefined {
    const name = stringOf(argument)
    if (name === undefined) return [...this.causes.values()].find((cause) => cause === 'generated')
    return this.causes.get(name.replace(/\W+/g, '_')) ?? this.causes.get(name.slice(name.lastIndexOf('.') + 1))
  }

  private causeOfName(name: string): Cause | null {
    const meaning = this.chanceNames.get(`.${name}`)
    return meaning ? (meaning.startsWith('time.') ? 'clock' : 'random') : null
  }

  private spread(statement: Node, cause: Cause): void {
    // A receiver or an argument may be changed in place, and so may what a called function reaches.
    const mayChange = ({ text, field, parent }: Node) =>
      !this.chanceNames.has(text) && (field === 'object' || field === 'value' || parent?.type === 'argument_list')
    const used = new Set<string>()
    const scopes = scopesOf(statement).all.filter(({ kind }) => kind === 'module' || kind === 'class')
    for (const { name, bindings, reads } of scopes.flatMap(({ variables }) => [...variables.values()])) {
      const [first] = bindings
      const own = first?.import ? this.causes.get(first.import.member ?? '') : first && cause
      if (own || reads.some(mayChange)) this.causes.set(name, own ?? cause)
      if (reads.some((read) => mayChange(read) || read.field === 'function')) used.add(name)
    }
    for (const text of this.unlinked.splice(0)) this.link(parse(text).root)
    for (const name of used)
      for (const other of this.reaches.get(name) ?? []) {
        used.add(other)
        if (!this.causes.has(other) && !this.chanceNames.has(other)) this.causes.set(other, cause)
      }
  }

  private link(statement: Node): void {
    const variables = [...(scopesOf(statement).all[0]?.variables.values() ?? [])]
    const isDefinition = statement.find('function_definition', 'lambda').length > 0
    // `total = len(rows)` shares nothing with `rows`, and `alias = rows` or `pair = [rows]` does.
    const isShared = ({ field, parent }: Node) =>
      field === 'value' ||
      field === 'object' ||
      (!isDefinition && field !== 'function' && parent?.type !== 'argument_list')
    const shared = variables.filter(
      ({ reads, bindings }) => reads.some(isShared) || (isDefinition && bindings.length > 0),
    )
    const add = (from: string, to: string) =>
      from !== to && this.reaches.set(from, (this.reaches.get(from) ?? new Set<string>()).add(to))
    for (const { name } of variables.filter(({ bindings }) => bindings.some((binding) => !binding.import)))
      for (const other of shared) {
        add(name, other.name)
        if (!isDefinition) add(other.name, name)
      }
  }
}

function mayHoldGenerated(member: Member): boolean {
  if (isKind(member, 'variable')) return member.declaration.value === null
  return isKind(member, 'class') && member.declaration.methods.some(({ hasBody }) => !hasBody)
}
