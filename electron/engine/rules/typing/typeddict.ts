// A snippet cannot define a `TypedDict`. The checker still gets the declaration, and running code a plain `dict`.
//
//   class User(TypedDict):      →      if TYPE_CHECKING:
//       id: int                            class User(TypedDict): …
//                                      else:
//                                          User = dict
import { groupBy } from '../../group-by'
import { hierarchyOf } from '../../python/hierarchy'
import { callOf, isForTheChecker, statementOf } from '../../python/outline'
import { importsOf } from '../editing/statements'
import { builtin } from '../helpers/library'
import { cannot, type Rule, sharing } from '../rule'
import { forTheCheckerOnly, importedForTheChecker } from './for-the-checker'

const MODULES = ['typing', 'typing_extensions']

export const typedDict: Rule = {
  id: 'typeddict',
  kind: 'fails',
  probe: 'from typing import TypedDict\nclass C(TypedDict):\n    x: int',
  message: 'A snippet cannot define a `TypedDict`.',
  help: 'Declare it under `if TYPE_CHECKING:` or in the host stubs, where only the checker reads it, or use a plain `dict`.',
  looksAt: { names: MODULES.map((module) => `${module}.TypedDict`) },
  check(mentions, { outline }) {
    const hierarchy = hierarchyOf(outline)
    const uses = mentions.filter((node) => !isForTheChecker(node))
    const imports = MODULES.flatMap((module) =>
      importsOf(outline, module, 'TypedDict', 'NotRequired', 'Required', 'ReadOnly'),
    ).filter(({ node }) => !isForTheChecker(node))
    const named = imports.filter(({ member }) => member === 'TypedDict').map(({ node }) => node)
    return sharing(uses.length > 0 && named.length > 0 ? named : uses, () => {
      const roots = hierarchy.classes.filter(({ bases }) => bases.some((base) => uses.includes(base)))
      const classes = hierarchy.classes.filter((own) => hierarchy.lineageOf(own).some((each) => roots.includes(each)))
      const calls = uses.flatMap((use) => callOf(use) ?? []).filter(({ field }) => field === 'right')
      if (roots.length + calls.length < uses.length) cannot('It is neither a base nor assigned to a name.')
      const declarations = [
        ...classes.map(({ definition, statement }) => ({ name: definition.get('name'), statement })),
        ...calls.map((call) => ({ name: call.parent?.get('left'), statement: statementOf(call) })),
      ]
      const inspected = declarations
        .flatMap(({ name }) => outline.reads(name))
        .find(
          (read) =>
            !callOf(read) &&
            !isForTheChecker(read) &&
            read.parent?.field !== 'superclasses' &&
            !read.ancestor('subscript') &&
            outline.dotted(read.parent?.parent?.get('function')) !== 'typing.cast',
        )
      if (inspected) cannot(`Line ${outline.rangeOf(inspected).line} uses the class itself.`)
      return {
        title: 'Declare it for the checker, and use a dict',
        edits: [
          ...[...groupBy(imports, ({ node }) => node.parent).values()].flatMap((own) =>
            importedForTheChecker(own, outline),
          ),
          ...declarations.flatMap(({ name, statement }) =>
            forTheCheckerOnly(statement, outline, `${name?.text} = ${builtin('dict')}`),
          ),
        ],
      }
    })
  },
}
