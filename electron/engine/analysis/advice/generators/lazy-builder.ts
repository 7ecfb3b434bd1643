// Rewrites a generator function so that it stays lazy, and keeps its blocks. Its body becomes an inner function that
// returns at each `yield`. Called again with `run.paused_at` set to that `yield`'s number, it skips everything on the
// way back there.
import { applyEdits, type Edit, replace, wrap } from '../../../python/edits'
import { decoratorName, decoratorsOf, readFunction } from '../../../python/functions'
import { isTarget } from '../../../python/names'
import type { Outline } from '../../../python/outline'
import { isOutsideScopes, targetNames, wordsOf } from '../../../python/statements'
import { type Node, unparenthesized } from '../../../python/syntax'
import { indentOf, lineEndOf, lineStartOf, moveLines, operand, startsItsLine } from '../editing'
import { helper } from '../helpers/library'
import type { Rewrite } from '../rule'
import { asIterator, isYieldFrom } from './list-builder'

/** It is thrown where a `yield` stands in a place that cannot be returned to. */
class CannotResume extends Error {}

export function asLazyBuilder(definition: Node, outline: Outline): Rewrite | null {
  try {
    return definition.isAsync ? null : new LazyBuilder(definition, outline).rewrite()
  } catch (error) {
    if (error instanceof CannotResume) return null
    throw error
  }
}

class LazyBuilder {
  private readonly own: Node[]
  private readonly yields: Node[]
  private readonly level: string
  private readonly run: string
  /** Small changes inside the statements that are otherwise kept as they are. */
  private readonly edits: Edit[] = []
  private loops = 0

  constructor(
    private readonly definition: Node,
    private readonly outline: Outline,
  ) {
    this.own = [...(definition.get('body')?.walk(isOutsideScopes) ?? [])]
    this.yields = this.own.filter(({ type }) => type === 'yield')
    this.level = indentOf(definition)
    this.run = this.name('run')
  }

  rewrite(): Rewrite | null {
    const { definition, own, level } = this
    const { statements, parameters } = readFunction(definition)
    const [first, last] = [statements[0], statements.at(-1)]
    if (!first || !last) return null
    const kept = [...this.outline.scopes.scopeOf(first).variables.values()]
      .filter(({ bindings }) => bindings.some(({ kind }) => kind !== 'parameter'))
      .map(({ name }) => name)
    const unset = kept.filter((name) => !parameters.some((parameter) => parameter.name === name))
    // A name that is `nonlocal` cannot be annotated.
    for (const node of own) {
      const [left, annotation] = node.type === 'assignment' ? [node.get('left'), node.get('type')] : []
      if (left?.type === 'identifier' && annotation)
        this.edits.push(
          node.get('right') ? replace({ start: left.end, end: annotation.end }, '') : replace(node, 'pass'),
        )
    }
    const margin = definition.margin + level
    const advance = this.name('advance')
    const isManaged = decoratorsOf(definition.parent ?? definition).some(
      (each) => decoratorName(each) === 'contextmanager',
    )
    const isDriven =
      isManaged ||
      this.yields.some(({ parent }) => parent?.type !== 'expression_statement') ||
      this.outline.methodCalls('send', 'throw', 'close').length > 0
    const lines = [
      ...(unset.length > 0 ? [`${margin}${unset.join(' = ')} = ${helper('UNSET')}`, ''] : []),
      `${margin}def ${advance}(${this.run}):`,
      ...(kept.length > 0 ? [`${margin}${level}nonlocal ${kept.join(', ')}`] : []),
      ...this.block(statements, margin + level, false),
      '',
      `${margin}return ${helper(isDriven ? 'DrivenItems' : 'LazyItems')}(${advance})`,
    ]
    const start = startsItsLine(first) ? lineStartOf(first) : first.start
    const cleansUp =
      !isManaged && own.some((node) => node.type === 'finally_clause' && this.placesIn(node.parent ?? node).length > 0)
    return {
      title: 'Keep it lazy, without yield',
      edits: [
        replace({ start, end: lineEndOf(last) }, `${startsItsLine(first) ? '' : '\n'}${lines.join('\n')}`),
        ...asIterator(definition),
      ],
      ...(cleansUp && { caveat: 'Its `finally` does not run if the caller stops before the end.' }),
    }
  }

  private name(wanted: string): string {
    return wordsOf(this.definition.text).has(wanted) ? this.outline.freeName(wanted) : wanted
  }

  /** The numbers of the `yield`s inside, from 1. */
  private placesIn({ start, end }: Node): number[] {
    return this.yields.flatMap((node, at) => (start <= node.start && node.end <= end ? at + 1 : []))
  }

  private text({ source, start, end }: Node, to = end): string {
    return applyEdits(
      source,
      this.edits.filter((edit) => start <= edit.start && edit.end <= to),
      start,
      to,
    )
  }

  /** The comments above a statement, and with `isWhole` the statement too. */
  private lines(statement: Node, margin: string, isWhole: boolean, hasComments = true): string[] {
    const { source, parent } = statement
    if (!startsItsLine(statement)) return isWhole ? [margin + this.text(statement)] : []
    const before = parent?.children[parent.children.indexOf(statement) - 1]
    const above = hasComments
      ? source
          .slice(before ? lineEndOf(before) : 0, lineStartOf(statement))
          .split('\n')
          .slice(1, -1)
      : []
    const comments = above
      .slice(above.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1)
      .map((line) => line.trim() && margin + line.trim())
    const end = /^[ \t]*#/.test(source.slice(statement.end)) ? lineEndOf(statement) : statement.end
    const edited = (from: number, to: number) =>
      applyEdits(
        source,
        this.edits.filter((edit) => from <= edit.start && edit.end <= to),
        from,
        to,
      )
    return isWhole
      ? [...comments, moveLines(statement, lineStartOf(statement), end, statement.margin, margin, edited)]
      : comments
  }

  private block(statements: Node[], margin: string, hasFirstComments = true): string[] {
    const { run, level } = this
    const lastPausing = statements.findLast((each) => this.placesIn(each).length > 0)
    const lines: string[] = []
    let isSkipping = false
    const skipped = (more: string[]) => {
      lines.push(...(isSkipping ? [] : [`${margin}if not ${run}.paused_at:`]), ...more)
      isSkipping = true
    }
    for (const [at, statement] of statements.entries()) {
      const places = this.placesIn(statement)
      const linesOf = (to: string, isWhole: boolean) => this.lines(statement, to, isWhole, at > 0 || hasFirstComments)
      if (!lastPausing || statement.start > lastPausing.start) lines.push(...linesOf(margin, true))
      else if (places.length === 0) skipped(linesOf(margin + level, true))
      else if (statement.type === 'expression_statement') {
        const [pausing, resuming] = this.pause(statement, places)
        skipped([...linesOf(margin + level, false), margin + level + pausing])
        lines.push(
          ...(statement === lastPausing
            ? [margin + resuming]
            : [`${margin}if ${run}.paused_at == ${places[0]}:`, margin + level + resuming]),
        )
        isSkipping = false
      } else {
        const isLast = statement === lastPausing
        lines.push(...linesOf(margin, false), ...(isLast ? [] : [`${margin}if ${run}.paused_at <= ${places.at(-1)}:`]))
        lines.push(...this.compound(statement, isLast ? margin : margin + level))
        isSkipping = false
      }
    }
    return lines
  }

  /** For `yield x`, `yield from x` and `name = yield x`. */
  private pause(statement: Node, [place, another]: number[]): [pausing: string, resuming: string] {
    const { run } = this
    const inner = unparenthesized(statement.children[0] ?? statement)
    const target = inner.type === 'assignment' ? inner.get('left') : undefined
    const node = unparenthesized((target && inner.get('right')) || inner)
    if (another || node.type !== 'yield' || (target && isYieldFrom(node))) throw new CannotResume()
    const value = node.children[0] ? operand(node.children[0]) : 'None'
    const comment = /^[ \t]*#.*/.exec(statement.source.slice(statement.end))?.[0] ?? ''
    return [
      `return ${run}.${isYieldFrom(node) ? 'pause_for_each' : 'pause'}(${place}, ${value})${comment}`,
      `${target ? `${target.text} = ` : ''}${run}.resume()`,
    ]
  }

  private compound(statement: Node, margin: string): string[] {
    const { run, level } = this
    const clauses = [statement, ...statement.children.filter(({ type }) => type.endsWith('_clause'))]
    const bodyOf = (clause: Node) => clause.children.find(({ type }) => type === 'block') ?? clause
    const placesOf = (clause: Node) => this.placesIn(bodyOf(clause))
    const pausing = clauses.filter((clause) => placesOf(clause).length > 0)
    const isIf = statement.type === 'if_statement'
    const isResumable =
      isIf || (/^(while|for|try)_statement$/.test(statement.type) && pausing.every((clause) => clause === statement))
    if (!isResumable || pausing.flatMap(placesOf).length < this.placesIn(statement).length) throw new CannotResume()

    return clauses.flatMap((clause) => {
      const body = bodyOf(clause)
      const condition = clause.get('condition')
      const last = pausing.at(-1) ?? statement
      let opening: string[] = []
      if (condition && clause.start <= last.start) {
        const isLoose =
          /^(conditional_expression|lambda|named_expression)$/.test(condition.type) ||
          (clause !== last && condition.operator === 'or')
        const [before, after] = isLoose ? ['(', ')'] : ['', '']
        const places = placesOf(clause)
        const test =
          clause === last
            ? `${run}.paused_at or `
            : `${places.length > 0 ? `0 < ${run}.paused_at <= ${places.at(-1)} or ` : ''}not ${run}.paused_at and `
        if (condition.type !== 'true' || clause !== last) this.edits.push(...wrap(condition, test + before, after))
      }
      const [target, items] = clause.type === 'for_statement' ? [clause.get('left'), clause.get('right')] : []
      if (target && items) {
        this.edits.push(
          ...wrap(
            items,
            `${helper('Resumable')}(${run}, ${++this.loops}, lambda: ${operand(items) === items.text ? '' : '('}`,
            operand(items) === items.text ? ')' : '))',
          ),
        )
        // Coming back binds the loop's variable again, which must not undo what the body did to it.
        if (body.find('identifier').some((node) => targetNames(target).includes(node.text) && isTarget(node))) {
          const item = this.name('item')
          this.edits.push(replace(target, item))
          opening = [`${margin}${level}if not ${run}.paused_at:`, `${margin}${level}${level}${target.text} = ${item}`]
        }
      }
      const isCleanUp = clause.type === 'finally_clause'
      const header = this.text(clause, body.start)
        .trimEnd()
        .replace(/(\n\s*(#.*)?)+$/, '')
      return [
        margin + header,
        ...opening,
        ...(isCleanUp ? [`${margin}${level}if not ${run}.paused_at:`] : []),
        ...this.block(body.children, margin + level + (isCleanUp ? level : '')),
      ]
    })
  }
}
