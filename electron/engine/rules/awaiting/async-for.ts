// Monty's parser refuses `async for`, as a loop and in a comprehension.
//
//   async for row in rows():      →      loop = AsyncLoop(rows())
//       …                                while await loop.step():
//                                            row = loop.item
//
// A comprehension gets all of its items first, which is unsafe if it calls something for each.
import { insert, replace } from '../../python/edits'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { around, between, passTo } from '../editing/expressions'
import { addToBlock } from '../editing/statements'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'
import { attempt, cannot, type Rewrite, type Rule } from '../rule'

export const asyncFor: Rule = {
  id: 'async-for',
  kind: 'fails',
  isSyntax: true,
  probe: 'async def f(x):\n    async for y in x: pass',
  message: 'Monty has no `async for`.',
  help: 'Await `__anext__` in a `while` loop, or have the function return a list.',
  looksAt: { nodes: ['for_statement', 'for_in_clause'] },
  check: (loops, { outline }) =>
    loops
      .filter(({ isAsync }) => isAsync)
      .map((loop) => {
        const [target = loop, items = loop] = [loop.get('left'), loop.get('right')]
        const rewrite = () =>
          loop.type === 'for_statement'
            ? asWhileLoop(loop, target, items, outline)
            : collectingFirst(loop, target, items)
        return { node: { start: loop.start, end: items.end }, ...attempt(rewrite) }
      }),
}

function asWhileLoop(loop: Node, target: Node, items: Node, outline: Outline): Rewrite {
  const name = temporaryName('loop', outline)
  const edits = [
    replace({ start: loop.start, end: items.start }, `${name} = `),
    ...passTo(helper('AsyncLoop'), items),
    { ...insert(items.end, `\n${loop.margin}while await ${name}.step()`), order: 1 },
    ...addToBlock(loop.get('body') ?? loop, `${target.text} = ${name}.item`, 'start'),
  ]
  return { title: 'Await each item in a while loop', edits }
}

function collectingFirst(clause: Node, target: Node, items: Node): Rewrite {
  const whole = clause.parent ?? clause
  if (whole.type === 'generator_expression') cannot('It would make an async generator.')
  const edits = [
    replace(between({ start: 0, end: clause.start }, target), 'for '),
    ...around(items, `await ${helper('collected')}(`, ')'),
  ]
  const callsMore = whole.children.some((part) => part !== clause && part.find('call', 'await').length > 0)
  return {
    title: 'Collect the items first',
    edits,
    ...(callsMore && { caveat: 'All of the items are made before any is used.' }),
  }
}
