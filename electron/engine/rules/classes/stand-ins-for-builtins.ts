// An instance of a subclass of a builtin type is, once rewritten, no real value of that type. Whatever takes only the
// real thing is given the value that it keeps.
//
//   json.dumps(prices)      →      json.dumps(unwrapped_throughout(prices))
//   show(**prices)          →      show(**unwrapped(prices))
import { isKind } from '../../host/declarations/catalog'
import { type Edit, replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { argumentsOf, attributeName } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isSplat, passTo } from '../editing/expressions'
import { helper } from '../helpers/library'
import { callsHelper, helperOf, isInHelper, isUsers, outsideHelpers } from '../helpers/section'
import { type Rule, type Subject, sharing } from '../rule'
import { Instances } from '../special-methods/instances'

/** By helper, the functions, the modules (`re.`) and the methods (`.update`) that need the real value. */
const NEEDING: Record<string, string> = {
  DictBase: 'dict collections.Counter collections.defaultdict .update **',
  AbstractMapping: 'dict collections.Counter collections.defaultdict .update **',
  ListBase: 'random.shuffle random.choice random.choices random.sample bisect.',
  TupleBase: 'random.choice random.choices random.sample bisect. %',
  StrBase: 're. int float ord pathlib.Path decimal.Decimal .join .startswith .endswith .replace .split .write',
  FloatBase: 'math. statistics. decimal.Decimal',
  bytearray: 'hashlib. base64. binascii. str .update .join .write .write_bytes',
}
/** These give their first argument alone a look inside, and keep the others. */
const FIRST_ONLY = ['bisect.', 'random.', 'dict']
const LOOKING_DEEP = ['json.dumps', 'json.dump', '.join']

export const standInsForBuiltins: Rule = {
  id: 'stand-in-for-builtin',
  topic: 'classes-builtin-subclass',
  kind: 'differs',
  message: 'This takes only a real value of a builtin type, and may be given an object that stands in for one.',
  help: 'Convert it first, as with `dict(value)`.',
  looksAt: { members: ['_plain'] },
  check(_, subject) {
    const { outline } = subject
    const hierarchy = hierarchyOf(outline)
    const edits = new Map<Node, Edit[]>()
    for (const own of hierarchy.classes.filter(({ definition }) => !isUsers(definition, outline))) {
      const name = helperOf(own.definition.get('name'), outline) ?? ''
      const needing = name === 'SetBase' ? [] : NEEDING[name]?.split(' ')
      const instances = new Instances([own], outline)
      if (
        needing &&
        (name === 'bytearray' || instances.family.some(({ definition }) => !isInHelper(definition, outline)))
      )
        for (const [node, made] of unwrapping(needing, name === 'AbstractMapping', instances, subject))
          edits.set(node, made)
    }
    const nodes = [...edits.keys()].sort((a, b) => a.start - b.start)
    return sharing(nodes, () => ({ title: 'Give it the real value', edits: [...edits.values()].flat() }))
  },
}

function unwrapping(
  needing: string[],
  isOnlyLikeOne: boolean,
  instances: Instances,
  { outline, catalog }: Subject,
): [Node, Edit[]][] {
  const isDone = (node: Node) => callsHelper(node, outline, 'unwrapped', 'unwrapped_throughout', 'unwrapped_tuple')
  const through = (name: string, nodes: Node[]) =>
    nodes
      .filter(
        (node) =>
          !isSplat(node) &&
          !isDone(node) &&
          (name === 'unwrapped_throughout' ? instances.mayBeIn(node) : instances.includes(node) !== false),
      )
      .map((node): [Node, Edit[]] => [node, passTo(helper(name), node)])
  const open = (type: string) => outsideHelpers(outline.of(type), outline)
  const given = open('call').flatMap((call) => {
    const callee = call.get('function')
    const { positional, keywords } = argumentsOf(call)
    const method = attributeName(callee)
    const isOfABuiltin =
      !hierarchyOf(outline)
        .defining(method)
        .some(({ definition }) => isUsers(definition, outline)) ||
      typesOf(callee?.get('object'), outline)?.every(({ kind }) => kind === 'builtin')
    const name = outline.dotted(callee) ?? (method && isOfABuiltin ? `.${method}` : '')
    const isIn = (names: string[]) =>
      names.some((each) => each === name || (each.endsWith('.') && name.startsWith(each)))
    if (isKind(catalog.membersNamed(name).at(-1), 'function'))
      return through('unwrapped_throughout', [...positional, ...keywords.values()])
    if (isIn(LOOKING_DEEP) && (name !== '.join' || isIn(needing)))
      return isOnlyLikeOne ? [] : through('unwrapped_throughout', positional.slice(0, 1))
    if (name === 'str' && positional.length < 2) return []
    return isIn(needing) ? through('unwrapped', positional.slice(0, isIn(FIRST_ONLY) ? 1 : undefined)) : []
  })
  const percents = open('binary_operator').filter(
    ({ operator, children: [left] }) => operator === '%' && left?.type !== 'integer',
  )
  return [
    ...given,
    ...(needing.includes('**')
      ? through(
          'unwrapped',
          open('dictionary_splat').flatMap(({ children }) => children),
        )
      : []),
    ...(needing.includes('%')
      ? through(
          'unwrapped_tuple',
          percents.flatMap((node) => node.all('right')),
        )
      : []),
    ...outsideHelpers(outline.mentionsOf('copy.copy'), outline).map((node): [Node, Edit[]] => [
      node,
      [replace(node, helper('copy_object'))],
    ]),
  ]
}
