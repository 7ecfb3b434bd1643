// Decorators on methods, which Monty's parser refuses.
import { type Edit, replace, wrap } from '../../../python/edits'
import { evidentClass, isBuiltinType } from '../../../python/evident-types'
import { decoratorName, decoratorsOf, type FunctionDeclaration } from '../../../python/functions'
import { hierarchyOf, isMethod } from '../../../python/hierarchy'
import type { Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { insertBelow, passTo, prependArgument, removeItems, removeStatement } from '../editing'
import { helper, isInHelper } from '../helpers/library'
import type { Rewrite, Rule, Subject } from '../rule'
import { asMethod, placeThatReadsByName } from './properties'

const OF_A_PROPERTY = /^(property|cached_property|setter|getter|deleter)$/

export const METHOD_DECORATOR_RULE: Rule = {
  id: 'method-decorator',
  kind: 'fails',
  isSyntax: true,
  probe: 'class C:\n    @property\n    def x(self): return 1',
  message: 'Monty has no `@property`, `@staticmethod` or other method decorators.',
  help: 'Make a property a method and call it, or set an attribute in `__init__`. Call a static or class method on the class, with no decorator.',
  find(subject) {
    const decorators = subject.outline
      .of('decorator')
      .filter(({ parent }) => isMethod(parent?.get('definition') ?? subject.outline.root))
    // Methods of one name are rewritten together, since a call may reach any of them.
    const rewrites = new Map<string, Rewrite | null>()
    return decorators.map((node) => {
      const name = node.parent?.get('definition')?.get('name')?.text ?? ''
      if (!rewrites.has(name)) rewrites.set(name, rewriteOf(name, subject))
      const obstacle = rewrites.get(name) ? undefined : placeThatReadsByName(name, subject.outline)
      const help =
        obstacle &&
        `Line ${subject.outline.rangeOf(obstacle).line} reads \`${name}\` by its name, where no call can be added. Write \`.${name}\` there, and this can be rewritten.`
      return { node, rewrite: rewrites.get(name), about: help ? { help } : {} }
    })
  },
}

function rewriteOf(name: string, subject: Subject): Rewrite | null {
  const { outline } = subject
  const methods = hierarchyOf(outline).classes.flatMap((own) => own.methods.filter((method) => method.name === name))
  const having = (pattern: RegExp) => methods.filter(({ decorators }) => decorators.some((each) => pattern.test(each)))
  if (having(/^(abstract\w+|overload|singledispatchmethod)$/).length > 0) return null
  if (having(OF_A_PROPERTY).length > 0) return asMethod(name, having(OF_A_PROPERTY), subject)
  const [ofTheClass, statics] = [having(/^classmethod$/), having(/^staticmethod$/)]
  if (ofTheClass.length > 0) return asClassFunction(ofTheClass, ofTheClass.length < methods.length, outline)
  if (statics.length > 0) return asStaticFunction(statics, outline)
  return { title: 'Call the decorator below the method', edits: having(/./).flatMap(decoratedByHand) }
}

function decoratedByHand({ name, node }: FunctionDeclaration): Edit[] {
  const decorators = decoratorsOf(node)
  const value = decorators.reduceRight((inner, { children }) => `${children[0]?.text}(${inner})`, name)
  return [...decorators.map(removeStatement), insertBelow(node, `${name} = ${value}`)]
}

function withoutDecorator(methods: FunctionDeclaration[], name: string): Edit[] {
  return methods
    .flatMap(({ node }) => decoratorsOf(node).filter((each) => decoratorName(each) === name))
    .map(removeStatement)
}

/** The places that may reach one of these methods, each with what it is reached through. */
function usesOf(
  methods: FunctionDeclaration[],
  outline: Outline,
): { use: Node; owner: Node; through: 'class' | 'instance' | 'unknown' }[] {
  const hierarchy = hierarchyOf(outline)
  const family = hierarchy.familyOf(methods.flatMap(({ node }) => hierarchy.around(node) ?? []))
  const related = new Set(family.flatMap((own) => hierarchy.lineageOf(own).map(({ name }) => name)))
  return outline.named('attribute', methods[0]?.name ?? '', 'attribute').flatMap((use) => {
    const owner = use.get('object') ?? use
    const type = evidentClass(owner, outline)
    const named = hierarchy.named(owner.text)?.name
    const isOther = (named ?? type) !== null && !related.has(named ?? type ?? '')
    if (
      isOther ||
      isInHelper(use, outline) ||
      outline.dotted(owner) ||
      isBuiltinType(type) ||
      owner.text.startsWith('super(')
    )
      return []
    const isClass = named || /^(cls|type\(.*\)|.*\.__class__)$/.test(owner.text)
    return { use, owner, through: isClass ? 'class' : type ? 'instance' : 'unknown' }
  })
}

/** On Monty a function that is called on its class gets no `self`. */
function asStaticFunction(methods: FunctionDeclaration[], outline: Outline): Rewrite {
  const edits = withoutDecorator(methods, 'staticmethod')
  return { title: 'Call static methods on the class', edits: [...edits, ...reachedUnbound(methods, outline)] }
}

function reachedUnbound(methods: FunctionDeclaration[], outline: Outline): Edit[] {
  const uses = usesOf(methods, outline)
  const isAlwaysStatic = hierarchyOf(outline).defining(methods[0]?.name ?? '').length === methods.length
  return isAlwaysStatic && uses.every(({ through }) => through !== 'unknown')
    ? uses.flatMap(({ owner, through }) => (through === 'instance' ? passTo('type', owner) : []))
    : methods.map(({ name, node }) => insertBelow(node, `${name} = ${helper('Unbound')}(${name})`))
}

function asClassFunction(methods: FunctionDeclaration[], hasNamesakes: boolean, outline: Outline): Rewrite | null {
  const hierarchy = hierarchyOf(outline)
  const edits = withoutDecorator(methods, 'classmethod')
  const owners = methods.flatMap(({ node }) => hierarchy.around(node) ?? [])
  const standsAlone =
    hierarchy.familyOf(owners).length === 1 && !methods.some(({ node }) => node.text.includes('super('))
  const [{ parameters: [first] = [], definition } = {}] = methods
  if (standsAlone && first && definition) {
    const reads = (definition.get('body')?.find('identifier') ?? []).filter(
      ({ text, field }) => text === first.name && field !== 'attribute' && field !== 'name',
    )
    return {
      title: 'Name the class in place of cls',
      edits: [
        ...edits,
        ...removeItems([first.node]),
        ...reads.map((read) => replace(read, owners[0]?.name ?? '')),
        ...reachedUnbound(methods, outline),
      ],
    }
  }
  const uses = usesOf(methods, outline)
  const isPlain = ({ use, owner, through }: (typeof uses)[number]) =>
    use.field === 'function' && /^[\w.]+$|^\w+\(\w*\)$/.test(owner.text) && !(hasNamesakes && through === 'unknown')
  if (!uses.every(isPlain)) return null
  const passing = uses.flatMap(({ use, owner, through }) => {
    const callee = through === 'instance' ? 'type' : helper('class_of')
    const call = use.parent ?? use
    return through === 'class'
      ? prependArgument(call, owner.text)
      : [...wrap(owner, `${callee}(`, ')'), ...prependArgument(call, `${callee}(${owner.text})`)]
  })
  return {
    title: 'Pass the class to class methods',
    edits: [...edits, ...passing],
    caveat: 'Other snippets must pass the class too.',
  }
}
