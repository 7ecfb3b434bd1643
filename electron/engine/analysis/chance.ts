// Whether a failure may be due to chance: a generated value, a clock or `random`. It errs towards yes.
import { type Catalog, isKind, type Member } from '../host/declarations/catalog'
import { chunksOf } from '../python/chunks'
import { boundName, IMPORT_STATEMENTS, readImports } from '../python/imports'
import { namesBoundBy, wordsOf } from '../python/statements'
import { type Node, parse } from '../python/syntax'

const CLOCKS = [
  'time',
  'time_ns',
  'monotonic',
  'monotonic_ns',
  'perf_counter',
  'perf_counter_ns',
  'process_time',
  'now',
  'today',
  'localtime',
  'gmtime',
]
const GENERATED = 'a generated value'
const RANDOM = '`random`'

/** The names whose values may differ on another run, each with the reason. */
export class Chance {
  private readonly reasons = new Map<string, string>()
  private isSeeded = false

  constructor(catalog: Catalog) {
    const members = [...catalog.all()]
    for (const member of members) if (isGenerated(member)) this.reasons.set(member.declaration.name, GENERATED)
    // A body may pass on another stub's generated value, or read a clock itself.
    for (let known = -1; known !== this.reasons.size; ) {
      known = this.reasons.size
      for (const { declaration, chunk } of members) {
        const reason = this.reasons.has(declaration.name) ? null : this.reasonIn(chunk.text)
        if (reason) this.reasons.set(declaration.name, reason)
      }
    }
  }

  /**
   * Takes in code that has run.
   * @param doubt a reason that holds for all of it
   * @returns for each of its top-level statements, the first line and why it may go differently
   */
  follow(source: string, doubt: string | null = null): { line: number; reason: string | null }[] {
    return chunksOf(source).map(({ text, line }) => {
      this.isSeeded ||= /\bseed\(\s*[\w'"]/.test(text)
      const reason = doubt ?? this.reasonIn(text)
      if (reason || text.includes('import')) for (const node of parse(text).root.walk()) this.spread(node, reason)
      return { line, reason }
    })
  }

  private reasonIn(text: string): string | null {
    if (new RegExp(`\\b(${CLOCKS.join('|')})\\s*\\(`).test(text)) return 'a clock'
    // A tool whose name is computed may be any of them, and one that is named may be spelt otherwise in Python.
    if (/(?<!def )\bcall_tool\(\s*[^'"\s]/.test(text) && [...this.reasons.values()].includes(GENERATED))
      return GENERATED
    const tools = [...text.matchAll(/\bcall_tool\(\s*['"](.+?)['"]/g)].map(([, name = '']) => name.replace(/\W+/g, '_'))
    const reasons = [...wordsOf(text), ...tools].flatMap((word) =>
      word === 'random' ? RANDOM : (this.reasons.get(word) ?? []),
    )
    return reasons.find((reason) => reason !== RANDOM || !this.isSeeded) ?? null
  }

  private spread(node: Node, reason: string | null): void {
    if (IMPORT_STATEMENTS.includes(node.type)) {
      for (const each of readImports(node)) {
        const own =
          each.module === 'random'
            ? RANDOM
            : each.module === 'time' && each.member
              ? 'a clock'
              : this.reasons.get(each.member ?? '')
        if (own) this.reasons.set(boundName(each), own)
      }
    } else if (reason) {
      // A receiver or an argument may be changed in place, and so may what a called function reaches.
      const mayChange =
        node.type === 'identifier' &&
        (['object', 'value'].includes(node.field ?? '') || node.parent?.type === 'argument_list')
      for (const name of mayChange ? [node.text] : namesBoundBy(node)) this.reasons.set(name, reason)
    }
  }
}

function isGenerated(member: Member): boolean {
  if (isKind(member, 'function')) return !member.declaration.hasBody
  if (isKind(member, 'variable')) return member.declaration.value === null
  return isKind(member, 'class') && member.declaration.methods.some(({ hasBody }) => !hasBody)
}
