// Which expressions of a snippet may hold an instance of certain classes.
import { evidentClass, evidentType, isBuiltinThroughout } from '../../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { boundName } from '../../../python/imports'
import { callTaking, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'

/** These look at their argument, and neither keep it nor give it back. */
const ONLY_LOOKS =
  /^(print|len|str|repr|bool|list|tuple|set|sorted|sum|iter|isinstance|type|id|hash|enumerate|reversed)$/
const LOOKING = /^(interpolation|comparison_operator|not_operator|expression_statement|assert_statement|if_clause)$/

export class Instances {
  private readonly family: OwnClass[]
  /** The variables that hold every instance, if none is ever stored, passed or returned. */
  private readonly holders: Set<string> | null

  constructor(
    owners: OwnClass[],
    private readonly outline: Outline,
  ) {
    this.family = hierarchyOf(outline).familyOf(owners)
    this.holders = this.findHolders()
  }

  get areMade(): boolean {
    return this.family.some(({ definition }) =>
      this.outline.reads(definition.get('name')).some(({ parent }) => parent?.field !== 'superclasses'),
    )
  }

  /** Whether their `__lt__` or its kin seems to take a value of another class. */
  get compareWithOthers(): boolean {
    const methods = this.family.flatMap((own) => own.methods).filter(({ name }) => /^__[lg][te]__$/.test(name))
    return methods.some(({ definition, parameters: [, other] }) => {
      const uses =
        definition
          .get('body')
          ?.find('identifier')
          .filter(({ text }) => text === other?.name) ?? []
      const asksForAnother = uses.some((use) => {
        const call = callTaking(use)
        return (
          call?.get('function')?.text === 'isinstance' &&
          !this.family.some(({ name }) => call.text.endsWith(` ${name})`))
        )
      })
      return asksForAnother || !uses.some(({ field }) => field === 'object')
    })
  }

  /** null if it may or may not be one. */
  includes(node: Node): boolean | null {
    const hierarchy = hierarchyOf(this.outline)
    const type = evidentClass(node, this.outline)
    const own = hierarchy.named(type)
    if (own && this.family.includes(own)) return true
    if (this.outline.imports.some((each) => boundName(each) === node.text)) return false
    if (type) return own && this.family.some((each) => hierarchy.lineageOf(each).includes(own)) ? null : false
    return this.holders && !this.holders.has(node.text) ? false : null
  }

  /** Whether it may be one, or a collection that holds one. */
  mayBeIn(node: Node): boolean {
    if (isBuiltinThroughout(evidentType(node, this.outline))) return false
    const isHeld = this.includes(node)
    return isHeld !== false || (!this.holders && !hierarchyOf(this.outline).named(evidentClass(node, this.outline)))
  }

  private findHolders(): Set<string> | null {
    const { outline, family } = this
    const hierarchy = hierarchyOf(outline)
    const related = family.flatMap((own) => hierarchy.lineageOf(own))
    const isInside = ({ start }: Node) => related.some(({ body }) => body.start <= start && start < body.end)
    const isLookedAt = (node: Node) =>
      ['object', 'condition', 'function'].includes(node.field ?? '') ||
      (node.field === 'value' && node.parent?.type === 'subscript') ||
      (node.field === 'right' && node.parent?.type.startsWith('for_')) ||
      LOOKING.test(node.parent?.type ?? '') ||
      ONLY_LOOKS.test(outline.dotted(callTaking(node)?.get('function')) ?? '')
    const holders = new Set(['self'])
    for (const read of family.flatMap(({ definition }) => outline.reads(definition.get('name')))) {
      const call = read.field === 'function' ? read.parent : null
      const target = call?.field === 'right' && call.parent?.type === 'assignment' ? call.parent.get('left') : undefined
      if (target?.type === 'identifier') holders.add(target.text)
      else if (!isLookedAt(call ?? read) && read.parent?.field !== 'superclasses') return null
    }
    const reads = [...holders].flatMap((name) =>
      outline.scopes.all
        .flatMap(({ variables }) => variables.get(name)?.reads ?? [])
        .filter((read) => name !== 'self' || isInside(read)),
    )
    const makesItsOwn = related.some(({ body }) => /\b(cls|__class__|type\(self\))\(|__new__/.test(body.text))
    const isCopied = outline.imports.some(({ module }) => module === 'copy')
    const hasOperand = related.some(({ methods }) => methods.some(({ name }) => /^__(eq|ne|lt|le|gt|ge)__$/.test(name)))
    if (hasOperand)
      for (const { methods } of related)
        for (const { parameters } of methods) holders.add(parameters[1]?.name ?? 'self')
    return reads.every(isLookedAt) && !makesItsOwn && !isCopied ? holders : null
  }
}
