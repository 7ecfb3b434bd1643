// Monty has no `collections.abc`, although its checker does. `typing` has some of its names, and the rest are imported
// for the checker alone.
//
//   from collections.abc import Iterable      →      from typing import Iterable
import { groupBy } from '../../group-by'
import { replace } from '../../python/edits'
import { isForTheChecker } from '../../python/outline'
import { importsOf, usesOfImport } from '../editing/statements'
import { attempt, cannot, type Rule } from '../rule'
import { importedForTheChecker } from './for-the-checker'

const IN_TYPING = ['Callable', 'Generator', 'Iterable', 'Iterator', 'Mapping', 'Sequence']

export const collectionsAbc: Rule = {
  id: 'collections-abc',
  kind: 'fails',
  probe: 'import collections.abc',
  message: 'Monty has no `collections.abc`, although its checker does.',
  help: 'For annotations, import the names from `typing` or under `if TYPE_CHECKING:`. In `isinstance`, name the concrete types.',
  looksAt: { nodes: ['import_statement', 'import_from_statement'] },
  check(_, { outline }) {
    const imports = [...importsOf(outline, 'collections.abc'), ...importsOf(outline, 'collections', 'abc')].filter(
      ({ node }) => !isForTheChecker(node),
    )
    return [...groupBy(imports, ({ node }) => node.parent ?? node)].map(([node, own]) => {
      const rewrite = () => {
        const from = node.get('module_name')
        if (from && own.every(({ member }) => IN_TYPING.includes(member ?? '')))
          return { title: 'Import from typing', edits: [replace(from, 'typing')] }
        const running = own.flatMap((each) => usesOfImport(each, outline)).find((use) => !isForTheChecker(use))
        // `import collections.abc` also gives `collections`.
        if (running && !from && !own[0]?.alias && own.length === 1)
          return { title: 'Import collections', edits: [replace(own[0]?.node ?? node, 'collections')] }
        if (running) cannot(`Line ${outline.rangeOf(running).line} uses \`${running.text}\` while the program runs.`)
        return { title: 'Import for the checker only', edits: importedForTheChecker(own, outline) }
      }
      return { node, ...attempt(rewrite) }
    })
  },
}
