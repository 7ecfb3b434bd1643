// Monty's parser refuses `del`.
//
//   del stock['tea']      →      stock.pop('tea')
//   del items[1:]         →      items[1:] = []
//   del box.size          →      delete_attribute(box, 'size')
//   del big               →      big = None
//
// `pop` is used only where it can be shown to do the same, and a helper elsewhere. A name that may be read afterwards is
// set to a marker, and those reads raise as CPython's would. One that is sure to be read is a mistake, and is left.
import { type Edit, replace, wrap } from '../../python/edits'
import { builtinTypeOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { attributeName, handlersAround, type Outline, readHandler } from '../../python/outline'
import { bindingsReaching } from '../../python/reaching'
import { type Node, unparenthesized } from '../../python/syntax'
import { routed } from '../attributes/routing'
import { around, attributeAsCall, between } from '../editing/expressions'
import { builtin, helper } from '../helpers/library'
import { attempt, cannot, type Rule, type Subject, snippetsOf } from '../rule'

/** With any of these in the program, `del a[b]` may be something else than `a.pop(b)`. */
const OTHER_HOLDERS = ['collections.deque', 'collections.Counter', 'slice', 'os.environ', 'bytearray']

import { COMMON_BUILTINS } from '../../python/names'

export const del: Rule = {
  id: 'del',
  kind: 'fails',
  isSyntax: true,
  probe: 'x = [1]\ndel x[0]',
  message: 'Monty has no `del` statement.',
  help: 'Remove a key or an item with `pop`, and a slice by assigning `[]` to it. A name cannot be unbound: set it to `None`.',
  looksAt: { nodes: ['delete_statement'] },
  check(statements, subject) {
    const lasts = snippetsOf(subject).map((snippet) => snippet.at(-1))
    const program = readProgram(subject.outline)
    return statements.map((node) => ({
      node,
      ...attempt(() => ({
        title: 'Remove it without del',
        edits: withoutDel(node, lasts.includes(node), program, subject),
      })),
    }))
  },
}

interface Program {
  /** Whatever it deletes an item from is a list or a dict. */
  isPlain: boolean
  /** It may show the text of an error, which is another for `pop`. */
  showsErrors: boolean
  /** The edits that let an attribute of this name be missing. */
  routings: Map<string, Edit[]>
}

function readProgram(outline: Outline): Program {
  const { classes } = hierarchyOf(outline)
  const hasOthers =
    outline.mentionsOf(...OTHER_HOLDERS).length > 0 ||
    classes.some(({ bases, scope }) => bases.length > 0 || scope.variables.has('__delitem__'))
  const hasHistory = outline.earlier.hasSnippets
  const showsErrors = outline.of('except_clause').some((clause) => outline.reads(readHandler(clause).alias).length > 0)
  return { isPlain: !hasOthers && !hasHistory, showsErrors, routings: new Map() }
}

function withoutDel(statement: Node, isLast: boolean, program: Program, { outline }: Subject): Edit[] {
  if (outline.scopes.scopeOf(statement).kind === 'class') cannot('It is in a class body.')
  const targets = statement.children.flatMap(targetsIn)
  const last = targets.at(-1) ?? statement
  const gaps = targets.map((target, at) =>
    replace(between(targets[at - 1] ?? { start: 0, end: statement.start }, target), at > 0 ? '; ' : ''),
  )
  const removals = targets.flatMap((target) => {
    if (target.type === 'identifier') return unbinding(target, outline)
    if (target.type === 'subscript') return removingItem(target, program, outline)
    const name = attributeName(target)
    const routing =
      program.routings.get(name) ?? routed({ names: [name], reads: true, writes: true, mayBe: () => true }, outline)
    program.routings.set(name, routing)
    return [...attributeAsCall(target, helper('delete_attribute'), `, '${name}')`), ...routing]
  })
  // As the last statement, what `pop` gives would become the snippet's value.
  const ending = isLast && last.type === 'subscript' ? '; None' : ''
  return [...gaps, ...removals, { ...replace({ start: last.end, end: statement.end }, ending), order: 1 }]
}

function targetsIn(outer: Node): Node[] {
  const node = unparenthesized(outer)
  return ['expression_list', 'tuple', 'list'].includes(node.type) ? node.children.flatMap(targetsIn) : [node]
}

function unbinding(name: Node, outline: Outline): Edit[] {
  const variable = outline.variableOf(name)
  const deletions = variable?.bindings.filter(({ kind }) => kind === 'deletion') ?? []
  const later = [...(variable?.reads ?? []), ...deletions.map(({ node }) => node)].filter((read) =>
    bindingsReaching(read, outline.scopes).bindings.some(({ node }) => node === name),
  )
  if (outline.mentionsOf('locals', 'globals', 'dir', 'vars').length > 0)
    cannot('The program lists its variables, and this one would still be among them.')
  if (later.length === 0) return wrap(name, '', ' = None')
  const isSure = (read: Node) => bindingsReaching(read, outline.scopes).bindings.length === 1
  if (later.some((read) => isSure(read) && handlersAround(read).length === 0))
    cannot(`\`${name.text}\` is read again afterwards.`)
  if (variable?.scope.kind === 'module' && COMMON_BUILTINS.has(name.text)) cannot('It uncovers a builtin.')
  const checked = `, '${name.text}', ${variable?.scope.kind === 'module' ? 'False' : 'True'})`
  const reads = later.filter((read) => variable?.reads.includes(read))
  if (
    reads.some(({ field }) => field === 'left' || field === 'right') &&
    reads.some(({ parent }) => parent?.type === 'augmented_assignment')
  )
    cannot(`\`${name.text}\` may be updated afterwards.`)
  const check = deletions.length > 1 || later.includes(name) ? `${helper('still_bound')}(${name.text}${checked}; ` : ''
  return [
    ...wrap(name, check, ` = ${helper('MISSING')}`),
    ...reads.flatMap((read) => around(read, `${helper('still_bound')}(`, checked)),
  ]
}

function removingItem(target: Node, { isPlain, showsErrors }: Program, outline: Outline): Edit[] {
  const [holder = target, keys] = [target.get('value'), target.all('subscript')]
  const [key = target, lastKey = target] = [keys[0], keys.at(-1)]
  const [opening, closing] = [between(holder, key), { start: lastKey.end, end: target.end }]
  const isTuple = keys.length > 1 || target.source.slice(closing.start, closing.end).includes(',')
  const type = builtinTypeOf(holder, outline) ?? ''
  const isDict =
    ['dict', 'collections.defaultdict'].includes(type) || (isPlain && builtinTypeOf(key, outline) === 'str')
  const isList =
    !showsErrors && (isPlain || (type === 'list' && (key.type === 'slice' || builtinTypeOf(key, outline) === 'int')))
  const [before, after] = isTuple ? ['(', ',)'] : ['', '']
  if (key.type === 'slice' && isList && !isTuple && key.tokens?.length === 1) return wrap(target, '', ' = []')
  if (keys.every((each) => each.type !== 'slice') && (isDict || isList || type === 'collections.Counter'))
    return [
      replace(opening, `.pop(${before}`),
      replace(closing, `${after}${type === 'collections.Counter' ? ', None' : ''})`),
    ]
  return [
    ...wrap(target, `${helper('delete_item')}(`, ''),
    replace(opening, `, ${before}`),
    ...keys.filter((each) => each.type === 'slice').flatMap(asSliceObject),
    replace(closing, `${after})`),
  ]
}

/** `a:` becomes `slice(a, None)`. */
function asSliceObject(slice: Node): Edit[] {
  const colons = slice.tokens ?? []
  const hasBound = (start: number, end: number) =>
    slice.children.some((child) => start <= child.start && child.end <= end)
  const isOpenEnded = !hasBound(colons.at(-1)?.end ?? 0, slice.end)
  return [
    ...wrap(slice, `${builtin('slice')}(`, isOpenEnded ? 'None)' : ')'),
    ...colons.map((colon, at) =>
      replace(colon, hasBound(colons[at - 1]?.end ?? slice.start, colon.start) ? ', ' : 'None, '),
    ),
  ]
}
