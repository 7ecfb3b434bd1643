// CPython keeps a `__name` private by adding its class's name to it, and Monty does not. That matters only if two
// classes could meet in one object, or if something asks for the attribute from outside or by name.
//
//   class Account:                      class Account:
//       def open(self):             →       def open(self):
//           self.__pin = 0                      self._Account__pin = 0
import { groupBy } from '../../group-by'
import { replace } from '../../python/edits'
import { hierarchyOf } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isUsers } from '../helpers/section'
import { type Rule, sharing } from '../rule'

const HOOKS = ['__getattr__', '__getattribute__', '__setattr__', '__delattr__', '__set_name__']

export const privateName: Rule = {
  id: 'private-name',
  kind: 'differs',
  probe: 'class C:\n    def f(self):\n        self.__x = 1\nc = C()\nc.f()\nc._C__x',
  message: 'Monty does not keep a `__name` private to its class, so here it is shared.',
  help: 'Give it another name in each class.',
  looksAt: { nodes: ['class_definition'] },
  check(_, { outline }) {
    const hierarchy = hierarchyOf(outline)
    const isMember = (node: Node) => node.field === 'attribute' || outline.variableOf(node)?.scope.kind === 'class'
    const privates = outline
      .of('identifier')
      .filter((node) => node.text.startsWith('__') && !node.text.endsWith('__') && isMember(node))
    return [...groupBy(privates, ({ text }) => text).values()].flatMap((all) => {
      const mangled = (node: Node) => outline.scopes.scopeOf(node).mangled(node.text)
      const inside = all.filter((node) => mangled(node) !== node.text)
      const owners = [...new Set(inside.flatMap((node) => hierarchy.around(node) ?? []))]
      const isShared =
        inside.length < all.length ||
        (owners.length > 1 &&
          (owners.flatMap((own) => hierarchy.familyOf([own])).length > hierarchy.familyOf(owners).length ||
            inside.some(isOnAnother))) ||
        inside.some((node) => outline.attributes(mangled(node)).length > 0) ||
        asksByName(outline)
      const edits = inside.map((node) => replace(node, mangled(node)))
      return isShared
        ? sharing(inside.slice(-1), () => ({ title: "Add the class's name, as CPython does", edits }))
        : []
    })
  },
}

function isOnAnother({ field, parent }: Node): boolean {
  return field === 'attribute' && parent?.get('object')?.text !== 'self'
}

function asksByName(outline: Outline): boolean {
  const asking = [...outline.mentionsOf('getattr', 'hasattr', 'setattr', 'vars'), ...outline.attributes('__dict__')]
  return [
    ...asking,
    ...hierarchyOf(outline)
      .defining(...HOOKS)
      .map(({ definition }) => definition),
  ].some((node) => isUsers(node, outline))
}
