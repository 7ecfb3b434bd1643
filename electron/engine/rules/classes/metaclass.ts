// Monty has no metaclasses. `ABCMeta` becomes a base that does the same; for any other there is only the reason.
//
//   class Shape(metaclass=ABCMeta):      →      class Shape(ABC):
import { insert, replace } from '../../python/edits'
import { removeItems } from '../editing/expressions'
import { helper } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'

export const metaclass: Rule = {
  id: 'metaclass',
  kind: 'fails',
  isSyntax: true,
  probe: 'class C(metaclass=type): pass',
  message: 'Monty has no metaclasses.',
  help: 'Use `__init_subclass__`, a class decorator, or `__new__`.',
  looksAt: { nodes: ['class_definition'] },
  check: (definitions, { outline }) =>
    definitions.flatMap((definition) => {
      const heading = definition.get('superclasses')?.children ?? []
      const node = heading.find((each) => each.get('name')?.text === 'metaclass')
      if (!node) return []
      const rewrite = () => {
        if (outline.dotted(node.get('value')) !== 'abc.ABCMeta')
          cannot('A metaclass changes how a class is made and called, and Monty has no place for that.')
        const object = heading.find((each) => outline.dotted(each) === 'object')
        const firstKeyword = heading.find(({ type }) => type === 'keyword_argument')
        const edits = object
          ? [replace(object, helper('ABC')), ...removeItems([node])]
          : firstKeyword === node
            ? [replace(node, helper('ABC'))]
            : [insert(firstKeyword?.start ?? 0, `${helper('ABC')}, `), ...removeItems([node])]
        return { title: 'Use a base class in place of ABCMeta', edits }
      }
      return { node, ...attempt(rewrite) }
    }),
}
