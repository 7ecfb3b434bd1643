// Monty's `gather` has no `return_exceptions`, so each awaitable catches its own.
//
//   gather(a(), *more, return_exceptions=True)      →      gather(settled(a()), *[settled(each) for each in more])
import { argumentsOf, callOf } from '../../python/outline'
import { around, localName, passTo, removeItems } from '../editing/expressions'
import { helper } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'

export const gatherReturnExceptions: Rule = {
  id: 'gather-return-exceptions',
  kind: 'fails',
  probe: 'import asyncio\nasync def f(): pass\nawait asyncio.gather(f(), return_exceptions=True)',
  message: "Monty's `gather` has no `return_exceptions`.",
  help: 'Wrap each awaitable in a coroutine that catches its exception and returns it.',
  looksAt: { names: ['asyncio.gather'] },
  check: (mentions) =>
    mentions.flatMap((mention) => {
      const { positional, keywords } = argumentsOf(callOf(mention) ?? mention)
      const flag = keywords.get('return_exceptions')
      const node = flag?.parent
      if (!flag || !node) return []
      const rewrite = () => {
        if (flag.type === 'false') return { title: 'Leave it out', edits: removeItems([node]) }
        if (flag.type !== 'true') cannot('Its value is worked out while the program runs.')
        const settling = positional.flatMap((each) => {
          const [items] = each.children
          if (each.type !== 'list_splat' || !items) return passTo(helper('settled'), each)
          const name = localName('each', items)
          return around(items, `[${helper('settled')}(${name}) for ${name} in `, ']', true)
        })
        return { title: 'Catch in each coroutine', edits: [...settling, ...removeItems([node])] }
      }
      return { node, ...attempt(rewrite) }
    }),
}
