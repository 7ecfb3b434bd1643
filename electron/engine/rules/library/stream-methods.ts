// Monty's `sys.stdout` and `sys.stderr` can be printed to, but have no methods.
//
//   sys.stdout.write(text)      →      write_to(sys.stdout, text)
import { attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { attributeAsCall, methodAsFunction } from '../editing/expressions'
import { helper, imported } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'

const HELPERS: Record<string, string> = { write: 'write_to', flush: 'flush_output' }

export const streamMethods: Rule = {
  id: 'stream-method',
  topic: 'sys.stdout',
  kind: 'fails',
  probe: "import sys\nsys.stdout.write('')",
  message: "Monty's standard streams have no `write` or `flush`.",
  help: "Use `print(text, end='')`.",
  looksAt: { names: ['sys.stdout', 'sys.stderr'] },
  check: (streams, { outline }) =>
    flowOf(streams, outline).ends.flatMap(({ field, parent: node }) =>
      field === 'object' && node && attributeName(node) in HELPERS ? { node, rewrite: throughAHelper([node]) } : [],
    ),
  afterFailure: {
    explains: ({ kind, holder, name }) => kind === 'no-attribute' && holder === '_io.TextIOWrapper' && name in HELPERS,
    rewriteAt: (node, { outline }, { name }) => throughAHelper(usesIn(node, name, outline)),
  },
}

function usesIn(failed: Node, name: string, outline: Outline): Node[] {
  return outsideHelpers(outline.attributes(name), outline).filter((use) => failed.contains(use))
}

function throughAHelper(uses: Node[]): Rewrite {
  const edits = uses.flatMap((use) => {
    const [name, call] = [helper(HELPERS[attributeName(use)] ?? ''), callOf(use)]
    return call
      ? methodAsFunction(call, name)
      : attributeAsCall(use, imported('functools', 'partial')).map((edit) =>
          edit.text.endsWith('(') ? { ...edit, text: `${edit.text}${name}, ` } : edit,
        )
  })
  return { title: 'Write with print', edits }
}
