// On Monty only the program's own objects have `__class__`.
//
//   error.__class__.__name__      →      type(error).__name__
import { typesOf } from '../../python/evident-types'
import { isTarget } from '../../python/names'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { attributeAsCall } from '../editing/expressions'
import { builtin } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'

export const classOfBuiltin: Rule = {
  id: 'class-of-builtin',
  topic: 'type',
  kind: 'fails',
  probe: '[].__class__',
  message: 'On Monty a value of a builtin type has no `__class__`.',
  help: 'Use `type(value)`.',
  looksAt: { attributes: ['__class__'] },
  check: (uses, { outline }) =>
    uses
      .filter((use) => !isTarget(use) && isOnABuiltin(use.get('object'), outline))
      .map((node) => ({ node, rewrite: withType([node]) })),
  afterFailure: {
    explains: ({ kind, name }) => kind === 'no-attribute' && name === '__class__',
    rewriteAt: (_, { outline }) =>
      withType(
        outsideHelpers(outline.attributes('__class__'), outline).filter(
          (use) => !isTarget(use) && !typesOf(use, outline),
        ),
      ),
  },
}

function isOnABuiltin(owner: Node | undefined, outline: Outline): boolean {
  const isCaught = outline.variableOf(owner)?.bindings.some(({ kind }) => kind === 'except')
  return isCaught || (typesOf(owner, outline)?.every(({ kind }) => kind !== 'instance') ?? false)
}

function withType(uses: Node[]): Rewrite {
  return { title: 'Use type()', edits: uses.flatMap((use) => attributeAsCall(use, builtin('type'))) }
}
