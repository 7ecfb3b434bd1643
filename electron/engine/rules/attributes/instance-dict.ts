// A Monty object has no `__dict__`, and there is no `vars`. The classes that need one are marked, and what is assigned
// to their instances goes into a real dict too. If the program may change that dict, reads go through it as well.
//
//   self.name = name      →      set_attribute(self, 'name', name)
//   print(vars(user))     →      print(vars_of(user))
//
// There is no rewrite for a class's or a module's own `__dict__`. It is unsafe for a dataclass whose dict may be
// changed, since its `__repr__` and `__eq__` would not see that.
import { replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { argumentsOf, attributeName, callOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { attributeAsCall, calleeTaking } from '../editing/expressions'
import { addToBlock } from '../editing/statements'
import { builtin, helper } from '../helpers/library'
import { callsHelper, helperOf, isInHelper, isUsers, outsideHelpers } from '../helpers/section'
import { cannot, type Rewrite, type Rule, sharing } from '../rule'
import { requireNoHiddenReads, routed } from './routing'

const MARKER = '_has_dict_'
const READING_METHODS = wordsOf('items keys values get copy')
const READING_FUNCTIONS = [
  ...wordsOf('print repr str len dict list tuple set sorted iter'),
  'json.dumps',
  'copy.deepcopy',
  'copy.copy',
]
const READING_PARENTS = wordsOf(
  'interpolation comparison_operator dictionary_splat for_statement for_in_clause expression_statement binary_operator',
)

export const instanceDict: Rule = {
  id: 'instance-dict',
  topic: 'vars',
  kind: 'fails',
  probe: 'class C: pass\nC().__dict__',
  message: 'A Monty object has no `__dict__`, and there is no `vars`.',
  help: 'List the attributes that you need by hand, or keep them in a dict of your own.',
  looksAt: { names: ['vars', 'hasattr'], attributes: ['__dict__'], members: [MARKER] },
  check(nodes, { outline }) {
    const uses = outsideHelpers(nodes, outline).filter(
      (node) =>
        outline.dotted(node) !== 'hasattr' || stringOf(argumentsOf(callOf(node) ?? node).positional[1]) === '__dict__',
    )
    const hits = sharing(uses, () =>
      withRealDicts(
        uses.filter(({ text }) => text !== MARKER),
        outline,
      ),
    )
    // Assigning to it, or asking whether it is there, raises nothing.
    const isSilent = (use: Node | undefined) => use && (isTarget(use) || outline.dotted(use) === 'hasattr')
    if (hits[0]?.rewrite?.edits.length === 0) return []
    return hits.map((hit, at) => (isSilent(uses[at]) ? { ...hit, about: { kind: 'differs' } } : hit))
  },
}

function withRealDicts(uses: Node[], outline: Outline): Rewrite {
  const hierarchy = hierarchyOf(outline)
  const isLocals = (use: Node) => callOf(use)?.get('arguments')?.children.length === 0
  const ofObjects = uses.filter((use) => !isLocals(use))
  const owners = ofObjects.map((use) => use.get('object') ?? argumentsOf(callOf(use) ?? use).positional[0])
  const marked = hierarchy.defining(MARKER)
  const family = hierarchy.familyOf([...marked, ...owners.flatMap((owner) => classesOf(owner, outline))])
  const roots = family.filter(
    (own) =>
      !marked.includes(own) &&
      !hierarchy
        .lineageOf(own)
        .slice(1)
        .some((ancestor) => family.includes(ancestor)),
  )

  const done = outsideHelpers(outline.of('call'), outline).filter((call) => callsHelper(call, outline, 'vars_of'))
  const dicts = [
    ...done,
    ...ofObjects
      .filter((use) => outline.dotted(use) !== 'hasattr')
      .map((use) => (use.type === 'attribute' ? use : (callOf(use) ?? use))),
  ]
  const mayChange = dicts.some(isTarget) || !flowOf(dicts, outline).ends.every((end) => isOnlyRead(end, outline))
  if (mayChange) requireNoHiddenReads(() => true, outline)
  const mayBe = (owner: Node) =>
    typesOf(owner, outline)?.some((type) => type.kind === 'instance' && family.includes(type.own)) ?? true
  const dataclass = mayChange && family.find((own) => hierarchy.dataclassDecoratorOf(own))
  const routing = { reads: mayChange, writes: true, mayBe }
  return {
    title: 'Keep the attributes in a dict too',
    edits: [
      ...uses.filter(isLocals).map((use) => replace(use, builtin('locals'))),
      ...roots.flatMap(({ body }) => addToBlock(body, `${MARKER} = True`, 'start')),
      ...ofObjects.flatMap((use) => {
        if (use.type === 'attribute') return isTarget(use) ? [] : attributeAsCall(use, helper('vars_of'))
        return replace(use, helper(outline.dotted(use) === 'hasattr' ? 'has_attribute' : 'vars_of'))
      }),
      ...(family.length > 0 ? routed({ ...routing, names: null }, outline) : []),
      ...routed({ ...routing, names: ['__dict__'], reads: false }, outline),
      ...(family.length > 0
        ? outsideHelpers(outline.mentionsOf('copy.copy'), outline).map((mention) =>
            replace(mention, helper('copy_object')),
          )
        : []),
    ],
    ...(dataclass && {
      caveat: `If the dict is changed, the dataclass \`${dataclass.name}\` still prints and compares its old fields.`,
    }),
  }
}

/** The classes of which it may be an instance. */
function classesOf(owner: Node | undefined, outline: Outline): OwnClass[] {
  const hierarchy = hierarchyOf(outline)
  const types = typesOf(owner, outline)
  const isAClass =
    types?.some(({ kind }) => kind === 'class') ??
    (owner?.text === 'cls' || outline.dotted(owner?.get('function')) === 'type')
  if (isAClass || (outline.dotted(owner) && outline.meaningOf(owner?.find('identifier')[0] ?? '')))
    cannot("A class's or a module's own attributes cannot be listed.")
  const hasOnlySlots = (own: OwnClass) =>
    hierarchy.lineageOf(own).every(({ scope }) => scope.variables.has('__slots__'))
  const classes =
    types?.flatMap((type) => (type.kind === 'instance' ? type.own : [])) ??
    hierarchy.classes.filter(({ definition }) => isUsers(definition, outline))
  return classes.filter((own) => !hasOnlySlots(own) && !isInHelper(own.definition, outline))
}

function isOnlyRead(end: Node, outline: Outline): boolean {
  const parent = end.parent ?? end
  if (end.field === 'object') return READING_METHODS.has(attributeName(parent))
  if (parent.type === 'subscript') return !isTarget(parent)
  // `default=vars` and `default=lambda o: o.__dict__` hand it to `json.dumps`.
  const callee = calleeTaking(parent.type === 'lambda' ? parent : end)
  const isShown = ['pprint', 'pformat', 'format_map'].includes(helperOf(callee, outline) ?? '')
  return READING_PARENTS.has(parent.type) || READING_FUNCTIONS.includes(outline.dotted(callee) ?? '') || isShown
}
