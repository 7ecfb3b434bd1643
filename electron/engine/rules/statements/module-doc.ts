// On Monty a snippet's `__doc__` is always None, and cannot be set. The docstring gets a name that can.
//
//   """Prints the plan."""      →      module_doc = """Prints the plan."""
//   print(__doc__)                     print(module_doc)
import { insert, replace } from '../../python/edits'
import { docstringLiteral } from '../editing/docstrings'
import { isDocstring } from '../editing/lines'
import { temporaryName } from '../editing/temporaries'
import { cannot, type Rule, sharing } from '../rule'

export const moduleDoc: Rule = {
  id: 'module-doc',
  kind: 'differs',
  probe: '"""Text."""\nassert __doc__',
  message: "On Monty `__doc__` is `None`, and not the snippet's docstring.",
  help: 'Assign the text to a name of your own.',
  looksAt: { names: ['__doc__'] },
  check(reads, { outline }) {
    const [first, second] = outline.root.children
    // In a class body it is the class's own.
    const ofTheModule = reads.filter((read) => outline.scopes.scopeOf(read).kind !== 'class')
    if (!first || !isDocstring(first)) return []
    return sharing(ofTheModule, () => {
      if (second?.type === 'future_import_statement') cannot('The `__future__` import must go first.')
      const name = temporaryName('module_doc', outline)
      const literal = docstringLiteral(first)
      const naming = literal === first.text ? insert(first.start, `${name} = `) : replace(first, `${name} = ${literal}`)
      return { title: 'Give the docstring a name', edits: [naming, ...ofTheModule.map((read) => replace(read, name))] }
    })
  },
}
