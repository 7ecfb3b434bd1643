// Some of `typing` is only a word for the checker, and Monty lacks it. It changes nothing while a program runs.
//
//   @override                          (the decorator goes)
//   @overload                          (the whole definition goes)
//   UserId = NewType('UserId', int)    →    if TYPE_CHECKING: … else: UserId = lambda value: value
import { type Edit, replace } from '../../python/edits'
import { argumentsOf, callOf, isForTheChecker, type Outline, statementOf } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { removeStatement } from '../editing/statements'
import { attempt, cannot, type Rule } from '../rule'
import { forTheCheckerOnly } from './for-the-checker'

const NAMES = ['overload', 'override', 'final', 'runtime_checkable', 'NewType', 'no_type_check']

export const typingCalls: Rule = {
  id: 'typing-calls',
  kind: 'fails',
  message: 'Monty has this only as a word for the checker, if at all.',
  help: 'It changes nothing while the program runs, so it can go.',
  looksAt: { names: NAMES.flatMap((name) => [`typing.${name}`, `typing_extensions.${name}`]) },
  check: (mentions, { outline }) =>
    mentions.flatMap((node) => {
      const name = outline.dotted(node)?.split('.')[1] ?? ''
      const probe = `from typing import ${name}\n${name}(${name === 'NewType' ? "'N', " : ''}int)`
      const about = { probe, topic: `typing.${name}`, message: `Monty has no \`typing.${name}\`.` }
      // Monty's parser refuses a decorator on a method even where it never runs.
      if (
        isForTheChecker(node) &&
        !(node.parent?.type === 'decorator' && outline.scopes.scopeOf(node).kind === 'class')
      )
        return []
      return { node, about, ...attempt(() => ({ title: `Leave ${name} out`, edits: without(node, name, outline) })) }
    }),
}

function without(mention: Node, name: string, outline: Outline): Edit[] {
  const { parent } = mention
  if (parent?.type === 'decorator')
    return [name === 'overload' && parent.parent ? removeOverload(parent.parent) : removeStatement(parent)]
  const call = callOf(mention)
  const target = call?.field === 'right' ? call.parent?.get('left') : undefined
  if (name !== 'NewType' || !call || !target || argumentsOf(call).positional.length !== 2)
    cannot('It is neither a decorator nor a new type that is given a name.')
  return forTheCheckerOnly(statementOf(call), outline, `${target.text} = lambda value: value`)
}

/** A block may have nothing but overloads, as a protocol's does. */
function removeOverload(definition: Node): Edit {
  const isAlone = definition.parent?.children.every((each) =>
    each.find('decorator').some(({ text }) => text.endsWith('overload')),
  )
  return isAlone ? replace(definition, 'pass') : removeStatement(definition)
}
