// Which expressions of a snippet may hold an instance of certain classes.
import { isNone, typesOf } from '../../python/evident-types'
import { decoratorsOf, hierarchyOf, type OwnClass, parametersOf } from '../../python/hierarchy'
import { attributeName, callOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { calleeTaking } from '../editing/expressions'
import { helperNamed } from '../helpers/library'
import { helperOf } from '../helpers/section'

/** These look at their argument, and neither keep it nor give it back. */
const ONLY_LOOKS = wordsOf(
  'print len str repr bool list tuple set sorted iter isinstance issubclass type id hash enumerate reversed',
)
const LOOKING_HELPERS = wordsOf('length_of is_true reverse_of')
const LOOKING = wordsOf(
  'interpolation not_operator expression_statement assert_statement if_clause conditional_expression',
)
const SCALARS = wordsOf('int float bool str bytes None range')
const DISPLAYS = wordsOf('list tuple set expression_list parenthesized_expression')

export class Instances {
  /** The classes, and those that descend from them or may. */
  readonly family: OwnClass[]
  private found: { holders: Set<Node> | null } | undefined

  constructor(
    owners: OwnClass[],
    private readonly outline: Outline,
  ) {
    this.family = hierarchyOf(outline).familyOf(owners)
  }

  get areMade(): boolean {
    return this.mentions.some(({ parent }) => parent?.field !== 'superclasses')
  }

  /** null if it may or may not be one. None does not count. */
  includes(node: Node): boolean | null {
    const types = typesOf(node, this.outline)?.filter((type) => !isNone(type))
    const own = types?.filter((type) => type.kind === 'instance' && this.family.includes(type.own))
    if (types && own) return own.length === 0 ? false : own.length === types.length || null
    return this.givesAScalar(node) || this.holders?.has(node) === false ? false : null
  }

  /** Whether it may be one, or a collection that holds one. */
  mayBeIn(node: Node): boolean {
    if (DISPLAYS.has(node.type)) return node.children.some((item) => this.mayBeIn(item))
    if (node.type === 'generator_expression' || node.type === 'list_comprehension')
      return this.mayBeIn(node.get('body') ?? node)
    if (typesOf(node, this.outline)?.every((type) => type.kind === 'builtin' && SCALARS.has(type.name))) return false
    return this.includes(node) !== false || (!this.holders && !this.givesAScalar(node))
  }

  private givesAScalar(node: Node): boolean {
    const name = helperOf(node.get('function'), this.outline)
    const result = name ? helperNamed(name)?.statement.get('return_type')?.text : undefined
    // A paused generator's own state is read in code that its rewrite has added.
    return (
      SCALARS.has(result ?? '') || name === 'truth_of' || name === 'falsehood_of' || attributeName(node) === 'paused_at'
    )
  }

  private get mentions(): Node[] {
    const { outline } = this
    return this.family.flatMap(({ definition, name }) => [
      ...outline.reads(definition.get('name')),
      ...outline.attributes(name),
    ])
  }

  /** Every expression that may have an instance, if none ever goes where it cannot be followed. */
  private get holders(): Set<Node> | null {
    this.found ??= { holders: this.findHolders() }
    return this.found.holders
  }

  private findHolders(): Set<Node> | null {
    const { outline } = this
    const hierarchy = hierarchyOf(outline)
    const related = [...new Set(this.family.flatMap((own) => hierarchy.lineageOf(own)))]
    const methods = related.flatMap(({ scope }) => [...scope.variables.values()].flatMap(({ bindings }) => bindings))
    const isOnlyNamed = (node: Node) =>
      node.parent?.field === 'superclasses' ||
      node.field === 'object' ||
      ONLY_LOOKS.has(outline.dotted(calleeTaking(node)) ?? '')
    const classUses = flowOf(this.mentions, outline).ends
    const mayMakeMore =
      !classUses.every((use) => callOf(use) || isOnlyNamed(use)) ||
      related.some(({ definition }) =>
        decoratorsOf(definition).some((each) => !outline.dotted(each.get('function') ?? each)),
      ) ||
      methods.some(({ value }) => parametersOf(value)[0]?.text === 'cls') ||
      outline.attributes('__class__', '__new__').length > 0 ||
      outline.callsTo('type').some((call) => call.field !== 'object' && call.parent?.type !== 'comparison_operator') ||
      outline.imports.some(({ module }) => module === 'copy')
    if (mayMakeMore) return null
    // An operator's method is given its other operand too.
    const isOperator = (name: string) => ['__eq__', '__ne__', '__lt__', '__le__', '__gt__', '__ge__'].includes(name)
    const parameters = methods.flatMap(({ node, value }) => parametersOf(value).slice(0, isOperator(node.text) ? 2 : 1))
    const { holders, ends } = flowOf(
      [...classUses.flatMap((use) => callOf(use) ?? []), ...parameters.flatMap((each) => outline.reads(each))],
      outline,
    )
    return ends.every((end) => this.isOnlyLookedAt(end)) ? holders : null
  }

  private isOnlyLookedAt(node: Node): boolean {
    const { field, parent } = node
    const callee = calleeTaking(node)
    if (parent?.type === 'comparison_operator')
      return parent.children.every((each) =>
        typesOf(each, this.outline)?.every((type) => !('own' in type) || this.family.includes(type.own)),
      )
    return (
      ['object', 'condition', 'function'].includes(field ?? '') ||
      (field === 'value' && parent?.type === 'subscript') ||
      (field === 'right' && parent?.type.startsWith('for_')) ||
      LOOKING.has(parent?.type ?? '') ||
      ONLY_LOOKS.has(this.outline.dotted(callee) ?? '') ||
      LOOKING_HELPERS.has(helperOf(callee, this.outline) ?? '')
    )
  }
}
