// Rewrites a generator so that it stays lazy, and keeps its blocks. Its body becomes an inner function that returns at
// each `yield`. Called again with `run.paused_at` set to that `yield`'s number, it skips everything on the way back.
//
//   def count(n):            def count(n):
//       while n:                 def advance(run):
//           yield n      →           nonlocal n
//           n -= 1                   while run.paused_at or n:
//                                        if not run.paused_at:
//                                            return run.pause(1, n)
//                                        run.resume()
//                                        n -= 1
//                                return as_generator(advance)
import { compose, type Edit, insert, replace } from '../../python/edits'
import { ownNodesOf } from '../../python/hierarchy'
import { type Outline, readHandler } from '../../python/outline'
import { type Node, withParentheses } from '../../python/syntax'
import { around, isPlain, localName } from '../editing/expressions'
import { indentOf, isDocstring, lineEndOf, moveTo, startLine } from '../editing/lines'
import { helper } from '../helpers/library'
import { cannot } from '../rule'

export function isYieldFrom({ tokens }: Node): boolean {
  return tokens?.some(({ type }) => type === 'from') ?? false
}

export function asResumable(definition: Node, outline: Outline): Edit[] {
  return new Resumable(definition, outline).rewrite()
}

class Resumable {
  private readonly yields: Node[]
  private readonly level: string
  private readonly run: string
  private readonly edits: Edit[] = []
  /** Loops, `with` items and handlers are numbered, for what `run` keeps of each. */
  private kept = 0

  constructor(
    private readonly definition: Node,
    private readonly outline: Outline,
  ) {
    this.yields = ownNodesOf(definition, 'yield')
    this.level = indentOf(definition)
    this.run = localName('run', definition)
  }

  rewrite(): Edit[] {
    const { definition, level, run, edits } = this
    const body = definition.get('body') ?? definition
    const statements = body.children.filter((statement, at) => at > 0 || !isDocstring(statement))
    const variables = [...this.outline.scopes.scopeOf(body).variables.values()]
    const shared = variables.filter(({ bindings }) => bindings.some(({ kind }) => kind !== 'parameter'))
    const unset = shared.filter(({ bindings }) => bindings[0]?.kind !== 'parameter').map(({ name }) => name)
    // A name that is `nonlocal` cannot be annotated.
    for (const { node, kind } of shared.flatMap(({ bindings }) => bindings)) {
      const annotation = node.field === 'left' ? node.parent?.get('type') : undefined
      if (annotation)
        edits.push(
          kind === 'annotation'
            ? replace(node.parent ?? node, 'pass')
            : replace({ start: node.end, end: annotation.end }, ''),
        )
    }
    const [margin, advance] = [definition.margin + level, localName('advance', definition)]
    const opening = [
      ...(unset.length > 0 ? [`${margin}${unset.join(' = ')} = ${helper('UNSET')}`, ''] : []),
      `${margin}${definition.isAsync ? 'async ' : ''}def ${advance}(${run}):`,
      ...(shared.length > 0 ? [`${margin}${level}nonlocal ${shared.map(({ name }) => name).join(', ')}`] : []),
    ]
    if (statements[0] !== body.children[0]) edits.push(startLine(body.children[0] ?? body, margin))
    if (definition.isAsync)
      edits.push(replace({ start: definition.start, end: definition.get('name')?.start ?? 0 }, 'def '))
    this.block(statements, margin + level, opening)
    const ending = `\n\n${margin}return ${helper(definition.isAsync ? 'AsyncItems' : 'as_generator')}(${advance})`
    return [...edits, { ...insert(lineEndOf(statements.at(-1) ?? body), ending), order: 1 + 1 / (margin.length + 2) }]
  }

  /** The numbers of the `yield`s inside, from 1. */
  private placesIn(node: Node): number[] {
    return this.yields.flatMap((each, at) => (node.contains(each) ? at + 1 : []))
  }

  /** @param opening lines to go above the first statement */
  private block(statements: Node[], margin: string, opening: string[] = []): void {
    const { run, level, edits } = this
    const lastPausing = statements.findLast((each) => this.placesIn(each).length > 0)
    let isSkipping = false
    for (const statement of statements) {
      const places = this.placesIn(statement)
      const above = statement === statements[0] ? [...opening] : []
      const text = () => above.map((line) => `${line}\n`).join('')
      const isSimple = !statement.children.some(({ type }) => type === 'block')
      if (!lastPausing || statement.start > lastPausing.start) edits.push(...moveTo(margin, statement, text()))
      else if (places.length === 0 || isSimple) {
        if (!isSkipping) above.push(`${margin}if not ${run}.paused_at:`)
        if (places.length === 0) edits.push(...moveTo(margin + level, statement, text()))
        else this.pause(statement, places, margin, text(), statement === lastPausing)
      } else {
        if (statement !== lastPausing) above.push(`${margin}if ${run}.paused_at <= ${places.at(-1)}:`)
        this.compound(statement, statement === lastPausing ? margin : margin + level, text())
      }
      isSkipping = places.length === 0
    }
  }

  /** The statement is split at its `yield`: first the pause, and then the statement with what was sent in its place. */
  private pause(
    statement: Node,
    [place = 0, another]: number[],
    margin: string,
    linesAbove: string,
    isLast: boolean,
  ): void {
    const { run, level } = this
    const node = this.yields[place - 1] ?? statement
    const [value] = node.children
    if (another || !this.comesFirst(node, statement))
      cannot(`The \`yield\` on line ${this.outline.rangeOf(node).line} needs a statement of its own.`)
    const isBare = value?.type === 'expression_list'
    const pausing = [
      `return ${run}.${isYieldFrom(node) ? 'pause_for_each' : 'pause'}(${place}, `,
      ...(value ? (isBare ? ['(', value, ')'] : [value]) : ['None']),
      ')',
    ]
    const resuming = isLast ? `\n${margin}` : `\n${margin}if ${run}.paused_at == ${place}:\n${margin}${level}`
    this.edits.push(
      startLine(statement, margin + level, linesAbove),
      ...compose({ start: statement.start, end: statement.start }, ...pausing, resuming),
      replace(
        withParentheses(node).parent?.type === 'argument_list' || node === withParentheses(node)
          ? node
          : withParentheses(node),
        `${run}.resume()`,
      ),
    )
  }

  /** Whether the statement always gets to the `yield`, having done nothing but read local names and methods. */
  private comesFirst(node: Node, statement: Node): boolean {
    const isSteady = (part: Node): boolean =>
      isPlain(part) || (part.type === 'attribute' && part.field === 'function' && isSteady(part.children[0] ?? part))
    for (let inner = node; inner !== statement && inner.parent; inner = inner.parent) {
      const { type, children } = inner.parent
      const isConditional =
        ['boolean_operator', 'conditional_expression', 'assert_statement'].includes(type) && children[0] !== inner
      const before = type === 'assignment' && inner.field === 'right' ? [] : children.slice(0, children.indexOf(inner))
      if (
        isConditional ||
        type === 'conditional_expression' ||
        (inner.field === 'left' && type.endsWith('assignment')) ||
        !before.every(isSteady)
      )
        return false
    }
    return true
  }

  private compound(statement: Node, margin: string, linesAbove: string): void {
    const { run, level, edits } = this
    const clauses = [
      statement,
      ...statement.children.filter(({ type }) => type.endsWith('_clause') && type !== 'with_clause'),
    ]
    const bodyOf = (clause: Node) => clause.children.find(({ type }) => type === 'block') ?? clause
    const pausing = clauses.filter((clause) => this.placesIn(bodyOf(clause)).length > 0)
    const isInAHeader =
      pausing.flatMap((clause) => this.placesIn(bodyOf(clause))).length < this.placesIn(statement).length
    if (isInAHeader || statement.type === 'match_statement' || pausing.some(({ type }) => type === 'finally_clause'))
      cannot(
        `The \`yield\` under line ${this.outline.rangeOf(statement).line} is in a condition, a \`match\` or a \`finally\`, which cannot be returned to.`,
      )
    const handlers = new Map(
      pausing.filter(({ type }) => type === 'except_clause').map((clause) => [clause, ++this.kept]),
    )

    for (const clause of clauses) {
      const body = bodyOf(clause)
      const [places, isLast] = [this.placesIn(body), clause === pausing.at(-1)]
      let inner = margin + level
      const opening: string[] = []
      const guard = (test: string) => {
        opening.push(`${inner}if ${test}:`)
        inner += level
      }
      edits.push(startLine(clause, margin, clause === statement ? linesAbove : ''))
      const condition = clause.get('condition')
      if (condition && clause.start <= (pausing.at(-1)?.start ?? 0) && !(isLast && condition.type === 'true')) {
        const mine = places.length > 0 ? `0 < ${run}.paused_at <= ${places.at(-1)} or ` : ''
        const needsBrackets = !isLast && condition.operator === 'or'
        edits.push(
          ...around(
            condition,
            isLast ? `${run}.paused_at or ` : `${mine}not ${run}.paused_at and ${needsBrackets ? '(' : ''}`,
            needsBrackets ? ')' : '',
            true,
          ),
        )
      }
      if (clause.type === 'for_statement') {
        const lastPlace = isLast ? '' : `, ${places.at(-1) ?? 0}`
        edits.push(
          ...around(
            clause.get('right') ?? clause,
            `${run}.loop(${++this.kept}, ${run}.paused_at or `,
            `${lastPlace})`,
            true,
          ),
        )
        opening.push(...this.bindingOnce(clause.get('left'), clause, inner))
      }
      for (const item of clause.type === 'with_statement' ? (clause.children[0]?.children ?? []) : []) {
        const value = item.get('value') ?? item
        const [manager = value, alias] = value.type === 'as_pattern' ? value.children : []
        edits.push(...around(manager, `${run}.holding(${++this.kept}, ${run}.paused_at or `, ')', true))
        if (alias && item !== clause.children[0]?.children.at(-1))
          cannot(`Give each manager on line ${this.outline.rangeOf(item).line} a \`with\` of its own.`)
        opening.push(...this.bindingOnce(alias, clause, inner))
      }
      if (clause.type === 'try_statement') {
        for (const [handler, number] of handlers) {
          const own = this.placesIn(handler)
          opening.push(
            `${inner}if ${own[0]} <= ${run}.paused_at <= ${own.at(-1)}:`,
            `${inner}${level}raise ${run}.kept[${number}]`,
          )
        }
        if (pausing.at(-1)?.type === 'else_clause') guard(`${run}.paused_at <= ${places.at(-1) ?? 0}`)
      }
      if (handlers.has(clause))
        opening.push(
          `${inner}${run}.note_error(${handlers.get(clause)})`,
          ...this.bindingOnce(readHandler(clause).alias, clause, inner),
        )
      if (clause.type === 'finally_clause') guard(`not ${run}.paused_at`)
      this.block(body.children, inner, opening)
    }
  }

  /** Coming back runs the header again, which must not undo what has since been done to its variable. */
  private bindingOnce(target: Node | undefined, header: Node, margin: string): string[] {
    const isSteady =
      header.type === 'for_statement' &&
      this.outline.variableOf(target)?.bindings.every(({ node }) => node === target || !header.contains(node))
    if (!target || isSteady) return []
    const name = localName(`item${this.kept}`, this.definition)
    this.edits.push(replace(target, name))
    return [`${margin}if not ${this.run}.paused_at:`, `${margin}${this.level}${target.text} = ${name}`]
  }
}
