// Monty cannot subclass a builtin type. The class gets a helper as its base, which keeps a real value and has the
// type's methods. stand-ins-for-builtins.ts then sees to the places that need the real value.
//
//   class Prices(dict):      →      class Prices(DictBase):
//
// There is no rewrite where a `case` may take one for a sequence or a mapping.
import { type Edit, replace } from '../../python/edits'
import { hierarchyOf, type OwnClass, parametersOf } from '../../python/hierarchy'
import { isTarget } from '../../python/names'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { itemOf } from '../editing/expressions'
import { verbatim } from '../editing/lines'
import { addToBlock } from '../editing/statements'
import { helper } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'
import { Instances } from '../special-methods/instances'

const BASES: Record<string, string> = {
  dict: 'DictBase',
  list: 'ListBase',
  tuple: 'TupleBase',
  set: 'SetBase',
  str: 'StrBase',
  int: 'IntBase',
  float: 'FloatBase',
  'typing.Dict': 'DictBase',
  'typing.List': 'ListBase',
  'collections.defaultdict': 'DefaultDictBase',
  'collections.namedtuple': 'NamedTupleBase',
}

export const builtinSubclass: Rule = {
  id: 'builtin-subclass',
  topic: 'classes-builtin-subclass',
  kind: 'fails',
  probe: 'class C(dict): pass',
  message: 'Monty cannot subclass a builtin type.',
  help: 'Have one, and do not be one: keep it in an attribute.',
  looksAt: { nodes: ['class_definition'] },
  check: (definitions, { outline }) =>
    definitions.flatMap((definition) => {
      const hierarchy = hierarchyOf(outline)
      const own = hierarchy.classOf(definition)
      const base = own?.bases.find((each) => (hierarchy.outsideNameOf(each) ?? '') in BASES)
      return own && base
        ? {
            node: base,
            ...attempt(() => ({ title: 'Keep a real one inside', edits: withAWrapper(own, base, outline) })),
          }
        : []
    }),
}

function withAWrapper(own: OwnClass, base: Node, outline: Outline): Edit[] {
  const hierarchy = hierarchyOf(outline)
  const name = hierarchy.outsideNameOf(base) ?? ''
  const instances = new Instances([own], outline)
  requireNoPatterns(instances, outline)
  const isNamedTuple = name === 'collections.namedtuple'
  if (isNamedTuple) requireNoStores(instances, (field) => !hierarchy.memberOf(own, field), outline)
  // `dict.__getitem__(self, key)`, and `__getattr__ = dict.get` in the body.
  const upwards = instances.family
    .flatMap(({ body }) => body.find('attribute'))
    .filter((node) => {
      const [first] = argumentsOf(callOf(node) ?? node).positional
      const isOnItself = callOf(node)
        ? first &&
          outline.variableOf(first) === outline.variableOf(parametersOf(node.ancestor('function_definition'))[0])
        : outline.scopes.scopeOf(node).kind === 'class'
      return isOnItself && [name, ...(isNamedTuple ? ['tuple'] : [])].includes(outline.dotted(node.get('object')) ?? '')
    })
  if (isNamedTuple && upwards.length > 0) cannot('It calls a method of `tuple` itself.')
  return [
    ...[itemOf(base), ...upwards.flatMap((node) => node.all('object'))].map((node) =>
      replace(node, helper(BASES[name] ?? '')),
    ),
    ...(isNamedTuple ? addToBlock(own.body, `_kind = ${verbatim(base.text)}`, 'start') : []),
  ]
}

/** Gives up if a `case` may take one of these for the builtin type that it no longer is. */
export function requireNoPatterns(instances: Instances, outline: Outline): void {
  const isOfABuiltin = (pattern: Node) =>
    pattern.type === 'class_pattern'
      ? outline.dotted(pattern.find('identifier')[0]) !== null
      : pattern.type !== 'tuple_pattern' || pattern.text.includes(',')
  const found = outline.of('match_statement').find((match) => {
    const patterns = match
      .find('case_clause')
      .flatMap(({ children }) => children.filter(({ type }) => type === 'case_pattern'))
    const kinds = patterns.flatMap((each) =>
      each.find('class_pattern', 'list_pattern', 'tuple_pattern', 'dict_pattern'),
    )
    return match.all('subject').some((each) => instances.mayBeIn(each)) && kinds.some(isOfABuiltin)
  })
  if (found)
    cannot(`The \`match\` on line ${outline.rangeOf(found).line} would no longer take it for the builtin type.`)
}

/** Gives up if the program sets a field of a named tuple, which CPython refuses and the helper does not. */
export function requireNoStores(instances: Instances, isField: (name: string) => boolean, outline: Outline): void {
  const store = outline
    .of('attribute')
    .find(
      (node) =>
        isTarget(node) &&
        node.ancestor('try_statement') &&
        isField(node.get('attribute')?.text ?? '') &&
        instances.includes(node.get('object') ?? node),
    )
  if (store) cannot(`Line ${outline.rangeOf(store).line} counts on its fields being read-only.`)
}
