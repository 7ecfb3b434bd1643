// CPython ends quietly at `sys.exit()` or `sys.exit(0)`. On Monty every SystemExit that nothing catches is an error, so
// the program's statements go under a `with` that takes the quiet ones. Any other status still fails the snippet.
//
//   sys.exit(main())      →      with exiting():
//                                    sys_exit(main())
import { insert, wrap } from '../../python/edits'
import { IMPORT_STATEMENTS } from '../../python/imports'
import type { Outline } from '../../python/outline'
import { isValueStatement } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { firstLineOf, lineEndOf, nestUnder } from '../editing/lines'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'
import { callsHelper, helperOf, isUsers } from '../helpers/section'
import { type Rule, snippetsOf } from '../rule'

export const systemExit: Rule = {
  id: 'system-exit',
  topic: 'sys.exit',
  kind: 'differs',
  probe: 'raise SystemExit',
  message: 'On Monty a `SystemExit` that nothing catches fails the snippet, even with status 0.',
  help: 'Let the snippet end, or catch it at the top level.',
  looksAt: { names: ['SystemExit'] },
  check(mentions, subject) {
    const { outline } = subject
    if (!mentions.some((mention) => mention.ancestor('raise_statement'))) return []
    return snippetsOf(subject).flatMap((statements) => {
      const from = statements.findIndex((statement) => isUsers(statement, outline) && mayExit(statement, outline))
      const [node, last] = [statements[from], statements.at(-1)]
      if (!node || !last) return []
      const header = `with ${helper('exiting')}():`
      if (!hasAValue(last, outline))
        return { node: firstLineOf(node), rewrite: { title: TITLE, edits: nestUnder(header, statements.slice(from)) } }
      const name = temporaryName('last_value', outline)
      const edits = [
        ...nestUnder(`${name} = None\n${header}`, statements.slice(from)),
        ...wrap(last, `${name} = `, ''),
        { ...insert(lineEndOf(last), `\n${name}`), order: 3 },
      ]
      return { node: firstLineOf(node), rewrite: { title: TITLE, edits } }
    })
  },
}

const TITLE = 'End quietly at an exit'

/** Whether running the statement raises, or calls something of the program's own, with nothing there to catch an exit. */
function mayExit(statement: Node, outline: Outline): boolean {
  const manager = statement.type === 'with_statement' ? statement.children[0]?.children[0]?.get('value') : undefined
  if (IMPORT_STATEMENTS.includes(statement.type) || callsHelper(manager, outline, 'exiting')) return false
  const nodes = [statement, ...statement.walk(({ type }) => type !== 'function_definition' && type !== 'lambda')]
  return (
    statement.type !== 'function_definition' &&
    nodes.some(
      (node) => node.type === 'raise_statement' || (node.type === 'call' && !outline.dotted(node.get('function'))),
    )
  )
}

function hasAValue(statement: Node, outline: Outline): boolean {
  const callee = statement.children[0]?.get('function')
  return (
    isValueStatement(statement) &&
    outline.dotted(callee) !== 'print' &&
    !['sys_exit', 'exit', 'quit'].includes(helperOf(callee, outline) ?? '')
  )
}
