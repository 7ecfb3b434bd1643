// Which of a statement's values are recorded beside the variables: what it sets, what it gives, and what it reads.
// hook-calls.ts has the run report each by its place in this list, and the debugger reads them back by the same list.
import { weakMemo } from '../memo'
import { isChangingMethod, isEchoed, isTarget } from '../python/names'
import { COMPREHENSIONS, scopesOf, type Variable } from '../python/scopes'
import { isValueStatement } from '../python/statements'
import { type Node, unparenthesized } from '../python/syntax'
import { ownName } from '../run/instrument'

export type Watched =
  /** A condition, what is returned, or an expression that is a statement. */
  | { role: 'gives'; node: Node }
  | { role: 'reads'; node: Node }
  /** `reading` is code that gives its new value, and calls none of the user's. */
  | { role: 'sets'; node: Node; reading: string }

const MAX_SET = 8
const MAX_READ = 4
const TARGET_LISTS = /_pattern$|^(pattern_list|tuple|list|as_pattern_target|parenthesized_expression)$/
/** These run once for each item, or later, and so would be reported far too often. */
const RUN_APART = ['lambda', ...COMPREHENSIONS]

/** What it gives comes first, then what it sets. @param statement or an `elif` clause */
export const watchedIn = weakMemo((statement: Node): Watched[] => {
  const given = givenBy(statement)
  const sets = targetsOf(statement).flatMap((target) => setBy(target) ?? [])
  const source = evaluatedBy(statement)
  return [
    ...(given ? [{ role: 'gives', node: given } as const] : []),
    ...sets.slice(0, MAX_SET),
    ...(source ? partsReadIn(source) : []).slice(0, MAX_READ).map((node) => ({ role: 'reads', node }) as const),
  ]
})

/** The expression that a statement works out, if it has one of its own. */
export function evaluatedBy(statement: Node): Node | undefined {
  let value = statement.type === 'expression_statement' ? statement.children[0] : undefined
  // Monty words a failed `assert` from its test, which must therefore stay as it is written.
  if (statement.type === 'assert_statement') return statement.children[0]
  if (!value?.type.endsWith('assignment')) return givenBy(statement)
  while (value?.type.endsWith('assignment')) value = value.get('right')
  return value
}

/** The variables of the functions around it that a function or a lambda uses. */
export function capturedBy(definition: Node): Variable[] {
  const scopes = scopesOf(definition.ancestor('module') ?? definition)
  const own = scopes.variableOf(definition.get('name'))
  const used = [...(definition.get('body')?.walk(({ type }) => type !== 'type') ?? [])].flatMap(
    (node) => scopes.variableOf(node) ?? [],
  )
  const isAround = ({ scope }: Variable) =>
    (scope.kind === 'function' || scope.kind === 'comprehension') && !definition.contains(scope.node)
  return [...new Set(used)].filter((variable) => variable !== own && isAround(variable))
}

function givenBy(statement: Node): Node | undefined {
  const [first] = statement.children
  if (isValueStatement(statement)) return /^(string|ellipsis)$/.test(first?.type ?? '') ? undefined : statement
  const { type } = statement as Node
  if (type === 'return_statement') return first
  return /^(if_statement|elif_clause|while_statement)$/.test(type) ? (statement as Node).get('condition') : undefined
}

/** What is assigned to or, as `rows` in `rows.append(row)`, changed in place. */
function targetsOf(statement: Node): Node[] {
  const [first] = statement.children
  const targets: (Node | undefined)[] = []
  if (statement.type === 'for_statement') targets.push(statement.get('left'))
  if (statement.type === 'with_statement') targets.push(...(first?.find('as_pattern_target') ?? []))
  if (statement.type === 'expression_statement') {
    for (let link = first; link?.type.endsWith('assignment') && link.get('right'); link = link.get('right'))
      targets.push(link.get('left'))
    const method = first?.type === 'call' ? first.get('function') : undefined
    if (isChangingMethod(method?.get('attribute')?.text ?? '')) targets.push(method?.get('object'))
  }
  const isList = ({ type }: Node) => TARGET_LISTS.test(type)
  const leavesOf = (node: Node): Node[] => (isList(node) ? node.children.flatMap(leavesOf) : [node])
  return targets.flatMap((target) => (target ? leavesOf(target) : []))
}

/** The target itself or, if reading it again could do something, the nearest thing that holds it. */
function setBy(target: Node): Watched | null {
  for (let node: Node | undefined = target; node; node = node.get('object') ?? node.get('value')) {
    const reading = /^(identifier|attribute|subscript)$/.test(node.type) && readingOf(node)
    if (reading) return { role: 'sets', node, reading }
  }
  return null
}

function readingOf(node: Node | undefined): string | null {
  if (!node) return null
  const isSimple = (each: Node) => /^(identifier|integer|true|false|none|(binary|unary)_operator)$/.test(each.type)
  const isPlainString = node.type === 'string' && node.find('interpolation').length === 0 && !node.text.includes('\n')
  if (isPlainString || [...node.walk()].every(isSimple)) return node.text.includes('\n') ? null : node.text
  const [owner, keys] = [readingOf(node.get('object') ?? node.get('value')), node.all('subscript').map(readingOf)]
  if (node.type === 'attribute' && owner) return `${ownName('attribute')}(${owner}, '${node.get('attribute')?.text}')`
  const isReadable = node.type === 'subscript' && owner && keys.every(Boolean)
  return isReadable ? `${ownName('item')}(${owner}, (${keys.join(', ')}))` : null
}

/** The items, attributes and results of calls that an expression is made from. Its variables are recorded anyway. */
function partsReadIn(expression: Node): Node[] {
  const whole = unparenthesized(
    expression.type === 'expression_statement' ? (expression.children[0] ?? expression) : expression,
  )
  const isPart = (node: Node) => /^(attribute|subscript)$/.test(node.type) && node.field !== 'function'
  // What a call gives to be awaited, or to have a method called on it, is only half a value.
  const isResult = (node: Node) =>
    node.type === 'await' || (node.type === 'call' && node.parent?.type !== 'await' && node.field !== 'object')
  if (RUN_APART.includes(whole.type) || isPart(whole)) return []
  return [...whole.walk((node) => !RUN_APART.includes(node.type) && !isEchoed(node) && !isPart(node))].filter(
    (node) => node !== whole && !isTarget(node) && (isPart(node) || isResult(node)),
  )
}
