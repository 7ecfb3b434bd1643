// An import that Monty lacks, and that only annotations use, goes where only the checker reads it.
//
//   from typing import Hashable      →      if TYPE_CHECKING:
//                                               from typing import Hashable
import { formatImport } from '../../python/imports'
import { attempt, type Rule } from '../rule'
import { importedForTheChecker, isOnlyAnnotated } from './for-the-checker'

/** The checker knows these. */
const MODULES = ['typing', 'typing_extensions', 'types', 'dataclasses']

export const annotationImport: Rule = {
  id: 'annotation-import',
  kind: 'fails',
  message: 'Monty lacks this, and only annotations use it.',
  help: 'Monty never evaluates annotations, so import it under `if TYPE_CHECKING:`.',
  looksAt: { nodes: ['import_statement', 'import_from_statement'] },
  check(_, { outline }) {
    // A dataclass does read these.
    const isMovable = ({ module, member }: (typeof outline.imports)[number]) =>
      MODULES.includes(module) && !['ClassVar', 'InitVar', 'KW_ONLY'].includes(member ?? '')
    return outline.imports
      .filter((each) => isMovable(each) && isOnlyAnnotated(each, outline))
      .map((each) => ({
        node: each.node,
        ...attempt(() => ({ title: 'Import for the checker only', edits: importedForTheChecker([each], outline) })),
        about: {
          probe: formatImport(each),
          message: `Monty lacks \`${each.node.text}\`, and only annotations use it.`,
        },
      }))
  },
}
