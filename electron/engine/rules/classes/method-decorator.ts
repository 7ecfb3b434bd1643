// Monty's parser refuses a decorator on a method, and has no `property`, `classmethod` or `staticmethod`.
//
// Where the source shows what every use of the name is on, the method stays a plain one: plain-methods.ts has how.
// Elsewhere the decorator is called below the method, and the attribute is read through a helper.
//
//   @property                   def size(self): …
//   def size(self): …       →   size = Property(size)
//   print(thing.size)           print(get_attribute(thing, 'size'))
import { groupBy } from '../../group-by'
import { type Edit, replace } from '../../python/edits'
import { decoratorsOf, hierarchyOf, isMethod } from '../../python/hierarchy'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { throughDescriptors } from '../attributes/descriptors'
import { helper } from '../helpers/library'
import { type Rewrite, type Rule, type Subject, sharing } from '../rule'
import { DESCRIPTORS, decoratedByHand } from './decorating'
import { asPlainMethods } from './plain-methods'

export const methodDecorator: Rule = {
  id: 'method-decorator',
  kind: 'fails',
  isSyntax: true,
  probe: 'class C:\n    @property\n    def x(self): return 1',
  message: 'Monty has no `@property`, `@staticmethod` or other method decorators.',
  help: 'Make a property a method and call it, or set an attribute in `__init__`. Call a static or class method on the class, with no decorator.',
  looksAt: { nodes: ['decorator'] },
  check(decorators, subject) {
    const methodOf = ({ parent }: Node) => parent?.get('definition') ?? subject.outline.root
    // Methods of one name are rewritten together, since a use may reach any of them.
    const byName = groupBy(
      decorators.filter((each) => isMethod(methodOf(each))),
      (each) => methodOf(each).get('name')?.text ?? '',
    )
    return [...byName].flatMap(([name, own]) =>
      sharing(own, () => rewriteOf(name, [...new Set(own.map(methodOf))], subject)),
    )
  },
}

/** The same names, where they are called and not written above a method: `size = property(get_size)`. */
export const descriptorCall: Rule = {
  id: 'descriptor-call',
  topic: 'method-decorator',
  kind: 'fails',
  probe: 'property(len)',
  message: 'Monty has no `property`, `staticmethod` or `classmethod`.',
  help: 'Make it a plain method, and call that.',
  looksAt: { names: Object.keys(DESCRIPTORS) },
  check: (mentions, { outline }) =>
    mentions
      .filter(
        (node) =>
          !isForTheChecker(node) &&
          !(node.parent?.type === 'decorator' && isMethod(node.parent.parent?.get('definition') ?? node)),
      )
      .map((node) => ({
        node,
        rewrite: {
          title: 'Use a descriptor class',
          edits: [replace(node, helper(DESCRIPTORS[outline.dotted(node) ?? ''] ?? ''))],
        },
      })),
}

function rewriteOf(name: string, methods: Node[], subject: Subject): Rewrite {
  const { outline } = subject
  const plain = asPlainMethods(name, methods, subject)
  if (plain) return plain
  const edits = methods.flatMap((method) => decoratedByHand(method, decoratorsOf(method), outline))
  const needsReading = methods
    .flatMap(decoratorsOf)
    .some(
      (each) =>
        (each.type === 'attribute' && ['setter', 'getter', 'deleter'].includes(each.get('attribute')?.text ?? '')) ||
        ![undefined, 'StaticMethod'].includes(DESCRIPTORS[outline.dotted(each) ?? '']),
    )
  return needsReading
    ? { title: 'Read it through a descriptor', edits: [...edits, ...readingThrough(name, methods, outline)] }
    : { title: 'Call the decorator below the method', edits }
}

function readingThrough(name: string, methods: Node[], outline: Outline): Edit[] {
  const owners = methods.flatMap((method) => hierarchyOf(outline).around(method) ?? [])
  const decorators = methods.flatMap(decoratorsOf)
  return throughDescriptors([name], owners, outline).filter((edit) => !decorators.some((each) => each.contains(edit)))
}
