// Monty cannot subclass `Mapping` or its kin, nor ask `isinstance` about them. Where running code uses one, a stand-in
// takes its place. Annotations keep the real one.
//
//   isinstance(value, Iterable)      →      is_instance(value, AbstractIterable)
//   class Row(Mapping):              →      class Row(AbstractMapping):
import { replace } from '../../python/edits'
import { argumentsOf, callOf, isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { askingAHelper, mayName } from '../classes/instance-checks'
import { calleeTaking, itemOf } from '../editing/expressions'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import { cannot, type Rule, sharing } from '../rule'

const COLLECTIONS =
  'Iterable Iterator Sized Container Collection Callable Hashable Sequence MutableSequence Mapping MutableMapping'.split(
    ' ',
  )
const NAMES = [
  ...COLLECTIONS.flatMap((name) => [`collections.abc.${name}`, `typing.${name}`]),
  ...['Number', 'Real', 'Integral'].map((name) => `numbers.${name}`),
]

export const abstractTypes: Rule = {
  id: 'abstract-isinstance',
  kind: 'fails',
  probe: 'from collections.abc import Iterable\nisinstance([], Iterable)',
  message: 'Monty has no abstract types, for `isinstance` or as bases.',
  help: 'Name the concrete types, as in `(list, tuple)`.',
  looksAt: { names: NAMES },
  check(mentions, { outline }) {
    // With a subscript, anywhere but among a class's bases, it is part of a type alias.
    const running = mentions.filter(
      (node) =>
        !isForTheChecker(node) &&
        (itemOf(node).parent?.field === 'superclasses' || (itemOf(node) === node && !node.ancestor('subscript'))),
    )
    return sharing(running, () => {
      const asked = running.filter((node) => itemOf(node).parent?.field !== 'superclasses')
      const standIns = running.map((node) =>
        replace(itemOf(node), helper(`Abstract${outline.dotted(node)?.split('.').at(-1)}`)),
      )
      return { title: 'Use a stand-in for the abstract type', edits: [...standIns, ...recognisingBy(asked, outline)] }
    })
  },
}

/** Makes each `isinstance` that may be given one of these classes ask the helper. */
export function recognisingBy(classes: Node[], outline: Outline) {
  const groups = classes.map((node) => (node.parent?.type === 'tuple' ? node.parent : node))
  if (
    groups.some(
      (node) =>
        node.parent?.operator === '|' ||
        node.parent?.type === 'dotted_name' ||
        outline.dotted(calleeTaking(node)) === 'issubclass' ||
        node.field === 'object',
    )
  )
    cannot('It can be a base or be given to `isinstance`, alone or in a tuple, and nothing else.')
  const { ends } = flowOf(groups, outline)
  const mayEscape = ends.some((end) => outline.dotted(calleeTaking(end)) !== 'isinstance')
  const asking = outsideHelpers(outline.mentionsOf('isinstance'), outline).filter((mention) => {
    const [, given] = argumentsOf(callOf(mention) ?? mention).positional
    return (given && ends.includes(given)) || (mayEscape && mayName(given, () => false, outline))
  })
  return askingAHelper(asking, outline)
}
