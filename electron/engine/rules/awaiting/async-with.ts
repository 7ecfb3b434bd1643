// Monty's parser refuses `async with`. A plain `with` notes how the block ended, and a `finally` awaits the exits.
//
//   async with lock as held:      →      managers = AsyncWith()
//       …                                try:
//                                            with await managers.enter(lock) as held:
//                                                …
//                                        finally:
//                                            await managers.leave()
import { replace } from '../../python/edits'
import { unparenthesized } from '../../python/syntax'
import { passTo } from '../editing/expressions'
import { nestUnder } from '../editing/lines'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'

export const asyncWith: Rule = {
  id: 'async-with',
  topic: 'async-for',
  kind: 'fails',
  isSyntax: true,
  probe: 'async def f(x):\n    async with x: pass',
  message: 'Monty has no `async with`.',
  help: 'Await `__aenter__` yourself, and `__aexit__` in a `finally`.',
  looksAt: { nodes: ['with_statement'] },
  check: (statements, { outline }) =>
    statements
      .filter(({ isAsync }) => isAsync)
      .map((statement) => {
        const clause = statement.children[0] ?? statement
        const rewrite = () => {
          if (statement.find('yield').length > 0) cannot('A `yield` inside it would leave the block.')
          const name = temporaryName('managers', outline)
          const managers = clause.children.flatMap((item) => {
            const value = unparenthesized(item.get('value') ?? item)
            return value.type === 'as_pattern' ? value.children.slice(0, 1) : value
          })
          const edits = [
            ...nestUnder(
              `${name} = ${helper('AsyncWith')}()\ntry:`,
              [statement],
              `finally:\n    await ${name}.leave()`,
            ),
            replace({ start: statement.start, end: clause.start }, 'with '),
            ...managers.flatMap((manager) => passTo(`await ${name}.enter`, manager)),
          ]
          return { title: 'Await the manager by hand', edits }
        }
        return { node: { start: statement.start, end: clause.end }, ...attempt(rewrite) }
      }),
}
