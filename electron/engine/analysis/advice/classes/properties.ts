// Rewrites a property as a method, and its setter as another.

import { type Edit, insert, replace, wrap } from '../../../python/edits'
import { evidentClass } from '../../../python/evident-types'
import { decoratorName, decoratorsOf, type FunctionDeclaration } from '../../../python/functions'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { stringOf } from '../../../python/literals'
import { isTarget } from '../../../python/names'
import { argumentsOf, callTaking, type Outline } from '../../../python/outline'
import { wordsOf } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { insertBelow, isSimple, removeStatement } from '../editing'
import { helper, isInHelper } from '../helpers/library'
import { type Rewrite, SNIPPET_BREAK, type Subject } from '../rule'

/** What builtin types and the standard library's have too. */
const COMMON_ATTRIBUTES = wordsOf(`args year month day hour minute second microsecond tzinfo days seconds microseconds
  name stem suffix suffixes parent parents parts anchor real imag numerator denominator start stop step end maxlen
  pattern string flags pos groups`)

export function asMethod(name: string, methods: FunctionDeclaration[], subject: Subject): Rewrite | null {
  const { outline } = subject
  const hierarchy = hierarchyOf(outline)
  const having = (decorator: string) => methods.filter(({ decorators }) => decorators.includes(decorator))
  if (having('deleter').length + having('getter').length > 0 || placeThatReadsByName(name, outline)) return null
  const owners = [...new Set(methods.flatMap(({ node }) => hierarchy.around(node) ?? []))]
  const family = hierarchy.familyOf(owners)
  const setter = having('setter').length > 0 ? outline.freeName(`set_${name}`) : null
  const isShared = mayBeAnothers(name, family, subject)
  const classes = owners.length === 1 ? owners[0]?.name : `(${owners.map((own) => own.name).join(', ')})`
  const ancestors = family.flatMap((own) => hierarchy.lineageOf(own))
  // A subclass that puts a plain value in its place has nothing to call.
  const fieldsAsMethods = family.flatMap(({ fields }) => fields.filter((field) => field.name === name && field.value))
  if (fieldsAsMethods.length > 0) return null

  const edits = methods.flatMap((method) => declared(method, setter))
  for (const use of outline.named('attribute', name, 'attribute')) {
    const owner = use.get('object') ?? use
    if (use.ancestor('decorator') || outline.dotted(owner) || isInHelper(use, outline)) continue
    const named = hierarchy.named(owner.text)
    if (named && family.includes(named)) return null
    const type = evidentClass(owner, outline)
    const isUpwards = owner.text.startsWith('super(')
    const own = isUpwards ? hierarchy.around(use) : hierarchy.named(type)
    const isOwn = own && family.includes(own)
    if (named || (!isOwn && type && !(own && ancestors.includes(own))) || (!isOwn && use.field === 'function')) continue
    // A later snippet may have been written for the method already.
    if (
      use.field === 'function' &&
      outline.source.lastIndexOf(SNIPPET_BREAK, use.start) > (methods[0]?.node.start ?? 0)
    )
      continue
    const isCertain = isOwn || !isShared
    const dot = { start: owner.end, end: use.end }
    if (!isTarget(use)) {
      edits.push(
        ...(isCertain
          ? wrap(use, '', '()')
          : [...wrap(use, `${helper('get_property')}(`, ''), replace(dot, `, '${name}', ${classes})`)]),
      )
      continue
    }
    const assignment = use.parent ?? use
    const value = assignment.get('right')
    const isAugmented = assignment.type === 'augmented_assignment'
    const isAlone = assignment.parent?.type === 'expression_statement' && value?.type !== 'assignment'
    if (use.field !== 'left' || !value || !isAlone || (isAugmented && !isSimple(owner))) return null
    const isDirect = isCertain && setter
    const opening = isDirect ? `.${setter}(` : `, '${name}', ${classes}, ${setter ? `'${setter}'` : 'None'}, `
    const old = isCertain ? `${use.text}()` : `${helper('get_property')}(${owner.text}, '${name}', ${classes})`
    const needsBrackets = value.type === 'expression_list' || (isAugmented && !isSimple(value))
    edits.push(
      ...wrap(assignment, isDirect ? '' : `${helper('set_property')}(`, ')'),
      replace(
        { start: owner.end, end: value.start },
        isAugmented ? `${opening}${old} ${assignment.operator.slice(0, -1)} ` : opening,
      ),
      ...(needsBrackets ? wrap(value, '(', ')') : []),
    )
  }
  for (const call of outline.callsTo('getattr').filter((each) => isNamed(each, name))) {
    const end = argumentsOf(call).positional[1]?.end ?? call.end
    edits.push(replace(call.get('function') ?? call, helper('get_property')), insert(end, `, ${classes}`))
  }
  return { title: 'Make properties methods', edits, caveat: 'Other snippets must call them too.' }
}

function declared({ name, node, definition, decorators }: FunctionDeclaration, setter: string | null): Edit[] {
  const removed = decoratorsOf(node).filter((each) => /^(property|cached_property|setter)$/.test(decoratorName(each)))
  const renaming =
    setter && decorators.includes('setter') ? [replace(definition.get('name') ?? definition, setter)] : []
  const caching = decorators.includes('cached_property')
    ? [insertBelow(node, `${name} = ${helper('once_per_object')}(${name})`)]
    : []
  return [...removed.map(removeStatement), ...renaming, ...caching]
}

/** `getattr(owner, 'name')`, with no default. */
function isNamed(call: Node, name: string): boolean {
  const { positional } = argumentsOf(call)
  return positional.length === 2 && stringOf(positional[1]) === name
}

/** A string or a `case` that reaches the property by its name, where no call can be added. */
export function placeThatReadsByName(name: string, outline: Outline): Node | undefined {
  const hasComputedNames = outline
    .callsTo('getattr', 'setattr')
    .some((call) => !isInHelper(call, outline) && argumentsOf(call).positional[1]?.type !== 'string')
  const inText = outline.of('string_content').find(({ text, parent }) => {
    const call = parent && callTaking(parent)
    const taker = call?.get('function')?.text ?? ''
    const isMended =
      call &&
      /^(getattr|hasattr|get_property|set_property)$/.test(taker) &&
      (taker !== 'getattr' || isNamed(call, name))
    const isAName =
      text === name &&
      !isMended &&
      parent?.field !== 'subscript' &&
      (hasComputedNames || /(get|set)attr$|attrgetter$/.test(taker))
    return isAName || new RegExp(`\\{\\w*\\.${name}\\b`).test(text)
  })
  return inText ?? outline.of('keyword_pattern').find(({ children }) => children[0]?.text === name)
}

/** Whether something outside the family may have an attribute of this name. */
function mayBeAnothers(name: string, family: OwnClass[], { outline, catalog }: Subject): boolean {
  const others = hierarchyOf(outline).classes.filter((own) => !family.includes(own))
  const namedTuples = outline.callsTo('collections.namedtuple')
  const stubs = [...catalog.scopes.values()].flatMap(({ chunks }) => chunks)
  const isFromOutside = (use: Node) => outline.earlier.meaningOf(/^\w*/.exec(use.text)?.[0] ?? '') !== null
  return (
    COMMON_ATTRIBUTES.has(name) ||
    (name === 'value' && outline.source.includes('Enum')) ||
    others.some(
      ({ fields, methods, body }) =>
        [...fields, ...methods].some((each) => each.name === name) ||
        body.find('attribute').some((node) => isTarget(node) && node.get('attribute')?.text === name),
    ) ||
    [...namedTuples, ...stubs].some(({ text }) => wordsOf(text).has(name)) ||
    outline.named('attribute', name, 'attribute').some(isFromOutside)
  )
}
