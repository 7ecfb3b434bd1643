// On Monty a class body holds only methods and plain `name = value` lines.
//
//   class Range:                class Range:
//       lo, hi = hi, lo     →       _values_ = [(lo, hi) for lo, hi in [(hi, lo)]][0]
//                                   lo = _values_[0]
//                                   hi = _values_[1]
//
// An inner class moves above its outer one where its name is free there. Elsewhere a function in the body makes it.
import { compose, type Edit, insert, replace, wrap } from '../../python/edits'
import { builtinTypeOf } from '../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import { targetNames } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { around, isPlain, operand } from '../editing/expressions'
import {
  firstLineOf,
  isDocstring,
  laterLinesOf,
  lineEndOf,
  lineStartOf,
  nestUnder,
  startsItsLine,
} from '../editing/lines'
import { isUsers } from '../helpers/section'
import { attempt, cannot, type Rewrite, type Rule } from '../rule'

export const classBody: Rule = {
  id: 'class-body',
  kind: 'fails',
  isSyntax: true,
  probe: 'class C:\n    class D: pass',
  message: 'On Monty a class body holds only methods and plain `name = value` lines.',
  help: 'Move this out of the class, or assign one name on each line.',
  looksAt: { nodes: ['class_definition'] },
  check: (definitions, { outline }) =>
    definitions.flatMap((definition) => {
      const own = hierarchyOf(outline).classOf(definition)
      return (own?.body.children ?? []).flatMap((statement) =>
        own && !isAllowed(statement)
          ? { node: firstLineOf(statement), ...attempt(() => simplified(statement, own, outline)) }
          : [],
      )
    }),
}

function isAllowed(statement: Node): boolean {
  const [inner] = statement.children
  if (statement.type !== 'expression_statement')
    return ['function_definition', 'pass_statement'].includes((statement.get('definition') ?? statement).type)
  if (inner?.type !== 'assignment') return isDocstring(statement) || inner?.type === 'ellipsis'
  return inner.get('left')?.type === 'identifier' && inner.get('right')?.type !== 'assignment'
}

function simplified(statement: Node, outer: OwnClass, outline: Outline): Rewrite {
  const inner = hierarchyOf(outline).classOf(statement.get('definition') ?? statement)
  if (inner)
    return {
      title: 'Move the inner class out',
      edits: canMoveOut(inner, outer, outline) ? movedOut(inner, outer) : madeByAFunction(inner, outer, outline),
    }
  const [line] = statement.children
  if (statement.type !== 'expression_statement' || !line)
    cannot('Only an assignment, a call or a class can be rewritten there.')
  return {
    title: 'Assign one name on each line',
    edits: oneNameALine(line, startsItsLine(statement) ? `\n${statement.margin}` : '; ', outline),
  }
}

function oneNameALine(line: Node, separator: string, outline: Outline): Edit[] {
  if (!line.type.endsWith('assignment')) return wrap(line.parent ?? line, '_result_ = ', '')
  const targets: Node[] = []
  let value = line
  for (; value.type.endsWith('assignment'); value = value.get('right') ?? cannot('It has no value.'))
    targets.push(value.get('left') ?? value)
  if (targets.some((target) => target.find('attribute', 'subscript').length > 0))
    cannot('It assigns to a part of something else.')
  const [first = line, ...others] = targets
  const heading = { start: line.start, end: value.start }
  if (line.type === 'augmented_assignment') {
    if (!['int', 'float', 'str', 'tuple'].includes(builtinTypeOf(outline.valuesOf(first)[0], outline) ?? ''))
      cannot('It may change the value in place.')
    return [
      replace(heading, `${first.text} = ${first.text} ${line.operator.slice(0, -1)} `),
      ...around(value, '(', ')'),
    ]
  }
  if (targets.every(({ type }) => type === 'identifier'))
    return [
      replace(heading, `${first.text} = `),
      insert(value.end, others.map(({ text }) => `${separator}${text} = ${first.text}`).join('')),
    ]
  if (others.length > 0) cannot('It both unpacks and chains.')
  const names = targetNames(first)
  const isParallel =
    value.type === 'expression_list' &&
    value.children.length === names.length &&
    first.children.every(({ type }) => type === 'identifier')
  if (isParallel && value.children.every((each) => isPlain(each) && !names.includes(each.text)))
    return compose(line, ...value.children.flatMap((each, at) => [`${at > 0 ? separator : ''}${names[at]} = `, each]))
  const taking = names.map((name, at) => `${separator}${name} = _values_[${at}]`).join('')
  return compose(line, `_values_ = [(${names.join(', ')},) for `, first, ' in [', ...operand(value), `]][0]${taking}`)
}

/** What the inner class's heading reads of the outer one's names. */
function outerNamesIn(inner: OwnClass, outer: OwnClass, outline: Outline): string[] {
  const reads = inner.statement
    .find('identifier')
    .filter((name) => outline.variableOf(name)?.scope === outer.scope && outline.reads(name).includes(name))
  return [...new Set(reads.map(({ text }) => text))]
}

function canMoveOut(inner: OwnClass, outer: OwnClass, outline: Outline): boolean {
  const runsCode = (node: Node) =>
    [...node.walk(({ type }) => type !== 'function_definition' && type !== 'lambda')].some(
      (each) =>
        each.type === 'call' &&
        (outline.dotted(each.get('function')) === 'print' ||
          outline.valuesOf(each.get('function') ?? each).some((value) => isUsers(value, outline))),
    )
  const isFree =
    !outline.variableOf(inner.name) &&
    !outline.earlier.meaningOf(inner.name) &&
    outline.named('class_definition', inner.name, 'name').length === 1
  const isAtTheTop = outline.scopes.scopeOf(outer.statement).kind === 'module'
  return isFree && isAtTheTop && outerNamesIn(inner, outer, outline).length === 0 && !runsCode(inner.statement)
}

function movedOut({ statement, name }: OwnClass, outer: OwnClass): Edit[] {
  const { source, margin } = statement
  const [at, end] = [lineStartOf(outer.statement), lineEndOf(statement)]
  const starts = [
    statement.start,
    ...laterLinesOf(statement)
      .filter((start) => source.startsWith(margin, start))
      .map((start) => start + margin.length),
  ]
  const lines = starts.flatMap((start, index) => [
    outer.statement.margin,
    { source, start, end: (starts[index + 1] ?? end + margin.length) - margin.length },
  ])
  const place = statement.start / source.length
  const moved = compose({ start: at, end: at }, ...lines, '\n\n\n').map((edit, index, all) => ({
    ...edit,
    order: 2 + place + index / all.length / source.length,
  }))
  return [...moved, replace({ start: statement.start, end }, `${name} = ${name}`)]
}

function madeByAFunction(inner: OwnClass, outer: OwnClass, outline: Outline): Edit[] {
  const { name, statement } = inner
  const given = outerNamesIn(inner, outer, outline)
  // Inside the function these names are its own, and the class's methods would see them in place of the globals.
  const isFromOutside = (read: Node) =>
    outline.variableOf(read)?.scope.node.contains(outer.statement) && outline.variableOf(read)?.scope !== outer.scope
  const hides = statement.find('identifier').some((each) => [name, ...given].includes(each.text) && isFromOutside(each))
  if (hides) cannot(`\`${name}\` has another meaning outside the class.`)
  return nestUnder(
    `def ${name}(${given.join(', ')}):`,
    [statement],
    `    return ${name}\n\n${name} = ${name}(${given.join(', ')})`,
  )
}
