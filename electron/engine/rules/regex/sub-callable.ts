// Monty's `re.sub` takes no function. A helper loops over the matches, and takes a string as well.
//
//   re.sub(r'\d+', double, text)      →      sub_with(r'\d+', double, text)
import { replace } from '../../python/edits'
import { hierarchyOf } from '../../python/hierarchy'
import { attributeName, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { methodAsFunction } from '../editing/expressions'
import { seemsAFunction } from '../functions/function-attribute'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'
import { usesAmong, usesNamed } from './uses'

export const subCallable: Rule = {
  id: 're-sub-callable',
  kind: 'fails',
  probe: "import re\nre.sub('a', lambda m: 'b', 'a')",
  message: "Monty's `re.sub` takes no function.",
  help: 'Loop over `re.finditer`, and join the text between the matches with what you make of each.',
  looksAt: usesNamed('sub'),
  check: (callees, { outline }) =>
    usesAmong(callees, outline).flatMap(({ call, argument }) => {
      const node = argument(0, 'repl')
      return node && seemsAFunction(node, outline) ? { node, rewrite: withALoop([call], outline) } : []
    }),
  afterFailure: {
    explains: ({ kind }) => kind === 'callable-replacement',
    rewriteAt(node, { outline }) {
      const methods = hierarchyOf(outline).defining('sub').length > 0 ? [] : outline.methodCalls('sub')
      const calls = outsideHelpers([...new Set([...outline.callsTo('re.sub'), ...methods])], outline)
      return withALoop(
        calls.filter((call) => node.contains(call)),
        outline,
      )
    },
  },
}

function withALoop(calls: Node[], outline: Outline): Rewrite {
  const edits = calls.flatMap((call) => {
    const callee = call.get('function') ?? call
    return outline.dotted(callee) === 're.sub' || !attributeName(callee)
      ? replace(callee, helper('sub_with'))
      : methodAsFunction(call, helper('sub_with'))
  })
  return { title: 'Substitute in a loop', edits }
}
