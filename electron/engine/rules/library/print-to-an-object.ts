// Monty's `print` writes only to the standard streams.
//
//   print(row, file=buffer)      →      print_to(row, file=buffer)
import { replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'

export const printToAnObject: Rule = {
  id: 'print-to-an-object',
  kind: 'fails',
  probe: "class F:\n    def write(self, text): pass\nprint('a', file=F())",
  message: "Monty's `print` writes only to `sys.stdout` and `sys.stderr`.",
  help: "Call the object's `write`.",
  looksAt: { names: ['print'] },
  check: (mentions, { outline }) =>
    mentions.flatMap((mention) => {
      const file = fileOf(mention)
      return file && typesOf(file, outline)?.some(({ kind }) => kind === 'instance')
        ? { node: file, rewrite: callingWrite([mention]) }
        : []
    }),
  afterFailure: {
    explains: ({ kind }) => kind === 'print-to-an-object',
    rewriteAt: (node, { outline }) => callingWrite(printsToOthers(node, outline)),
  },
}

function fileOf(print: Node): Node | undefined {
  return argumentsOf(callOf(print) ?? print).keywords.get('file')
}

function printsToOthers(failed: Node, outline: Outline): Node[] {
  const prints = outsideHelpers(outline.mentionsOf('print'), outline)
  return prints.filter((mention) => failed.contains(mention) || (fileOf(mention) && !outline.dotted(fileOf(mention))))
}

function callingWrite(prints: Node[]): Rewrite {
  return { title: 'Call its write', edits: prints.map((mention) => replace(mention, helper('print_to'))) }
}
