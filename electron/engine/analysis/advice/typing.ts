// What `typing` does while a program runs. Monty never evaluates annotations, so most of it need only reach the checker.
import { type Edit, replace } from '../../python/edits'
import { hierarchyOf, itemOf } from '../../python/hierarchy'
import { formatImport, type Import } from '../../python/imports'
import { argumentsOf, callTaking, isForTheChecker, isGuarded, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import {
  addToBlock,
  importsOf,
  indentOf,
  insertBelow,
  lineEndOf,
  lineStartOf,
  moveLines,
  removeImports,
  removeItems,
  removeStatement,
  startsItsLine,
} from './editing'
import { helper, imported } from './helpers/library'
import type { Hit, Rewrite, Rule } from './rule'
import { usesOf } from './stand-ins'
import { TYPE_VARIABLE_RULE } from './type-variables'

/** Those of `collections.abc` that Monty's `typing` has too. */
const IN_TYPING = ['Callable', 'Generator', 'Iterable', 'Iterator', 'Mapping', 'Sequence']
/** Bases that give a class no methods, but for `Iterator`'s `__iter__`. */
const MARKERS = ['Iterable', 'Iterator', 'Sized', 'Hashable', 'Container', 'Collection', 'Callable', 'Reversible']
const TYPES_THAT_ARE: Record<string, string> = {
  Mapping: 'dict',
  MutableMapping: 'dict',
  Sequence: '(list, tuple, str, bytes, range)',
  MutableSequence: 'list',
  Number: '(int, float, complex)',
  Real: '(int, float)',
  Integral: 'int',
}
const TESTS: Record<string, string> = { Iterable: 'is_iterable', Hashable: 'is_hashable', Callable: 'callable' }
const ABSTRACT = (names: string[]) =>
  names.flatMap((name) => [`collections.abc.${name}`, `typing.${name}`, `numbers.${name}`])

export const TYPING_RULES: Rule[] = [
  TYPE_VARIABLE_RULE,
  {
    id: 'protocol',
    kind: 'fails',
    probe: 'from typing import Protocol\nclass C(Protocol): pass',
    message: 'A snippet cannot define a `Protocol`.',
    help: 'Declare it under `if TYPE_CHECKING:`, where only the checker reads it.',
    find: ({ outline }) => protocols(outline),
  },
  {
    id: 'type-alias',
    kind: 'fails',
    isSyntax: true,
    probe: 'type Number = int',
    message: 'Monty has no `type` statement.',
    help: 'Assign the alias under `if TYPE_CHECKING:`, where only the checker reads it.',
    find: ({ outline }) =>
      outline.of('type_alias_statement').map((node) => {
        const [name, value] = node.children
        const isPlain =
          name && value && /^\w+$/.test(name.text) && startsItsLine(node) && outline.reads(name.text).length === 0
        const text = `if ${imported('typing', 'TYPE_CHECKING')}:\n${node.margin}${indentOf(node)}${name?.text} = ${value?.text}`
        return { node, rewrite: isPlain ? { title: 'Assign it for the checker', edits: [replace(node, text)] } : null }
      }),
  },
  {
    id: 'typing-calls',
    kind: 'fails',
    message: 'Monty has this only as a word for the checker, if at all.',
    help: 'It changes nothing while the program runs, so it can go.',
    find: ({ outline }) => [...withoutEffect(outline), ...markerBases(outline)],
  },
  {
    id: 'abstract-isinstance',
    kind: 'fails',
    probe: 'from collections.abc import Iterable\nisinstance([], Iterable)',
    message: 'Monty has no abstract types for `isinstance`.',
    help: 'Name the concrete types, as in `(list, tuple)`.',
    find: ({ outline }) =>
      outline.mentionsOf(...ABSTRACT([...Object.keys(TYPES_THAT_ARE), ...Object.keys(TESTS)])).flatMap((node) => {
        const call = callTaking(node.parent?.type === 'tuple' ? node.parent : node)
        return call && outline.dotted(call.get('function')) === 'isinstance'
          ? { node, rewrite: asConcreteTest(node, call, outline) }
          : []
      }),
  },
  {
    id: 'collections-abc',
    kind: 'fails',
    probe: 'import collections.abc',
    message: 'Monty has no `collections.abc`, although its checker does.',
    help: 'For annotations, import the names from `typing` or under `if TYPE_CHECKING:`. In `isinstance`, name the concrete types.',
    find: ({ outline }) =>
      [...new Set(importsOf(outline, 'collections.abc').flatMap(({ node }) => node.parent ?? []))].map((node) => {
        const names = outline.imports.filter((each) => each.node.parent === node)
        const from = node.get('module_name')
        const isInTyping = from && names.every(({ member }) => IN_TYPING.includes(member ?? ''))
        return {
          node,
          rewrite: isInTyping
            ? { title: 'Import from typing', edits: [replace(from, 'typing')] }
            : importedForTheChecker(node, outline),
        }
      }),
  },
  {
    id: 'annotation-import',
    kind: 'fails',
    message: 'Monty lacks this, and only annotations use it.',
    help: 'Monty never evaluates annotations, so import it under `if TYPE_CHECKING:`.',
    find: ({ outline }) =>
      outline.imports
        .filter(
          (each) => /^(typing|typing_extensions|numbers|types)$/.test(each.module) && isOnlyAnnotated(each, outline),
        )
        .map((each) => ({
          node: each.node,
          rewrite: importedForTheChecker(each.node.parent ?? each.node, outline),
          about: {
            probe: formatImport(each),
            message: `Monty lacks \`${each.node.text}\`, and only annotations use it.`,
          },
        })),
  },
  {
    id: 'type-expression',
    kind: 'fails',
    message: 'Monty cannot work this type out while the program runs.',
    help: 'Assign the alias under `if TYPE_CHECKING:`, where only the checker reads it.',
    find: ({ outline }) => aliases(outline),
  },
]

/** Puts a statement where only the checker reads it. */
export function forTheCheckerOnly(statement: Node, otherwise: string | null): Edit {
  const { margin } = statement
  const inner = margin + indentOf(statement)
  const lines = { start: lineStartOf(statement), end: lineEndOf(statement) }
  const moved = moveLines(statement, lines.start, lines.end, margin, inner)
  return replace(
    lines,
    `${margin}if ${imported('typing', 'TYPE_CHECKING')}:\n${moved}${otherwise ? `\n${margin}else:\n${inner}${otherwise}` : ''}`,
  )
}

function isOnlyAnnotated(each: Import, outline: Outline): boolean {
  const uses = usesOf(each.node, outline)
  return uses.length > 0 && uses.every(isForTheChecker) && !isGuarded(each.node, null)
}

/** The names that only annotations use go below the rest of their import. */
export function importedForTheChecker(statement: Node, outline: Outline, also: Import[] = []): Rewrite | null {
  const all = outline.imports.filter(({ node }) => node.parent === statement)
  const moved = all.filter((each) => also.includes(each) || isOnlyAnnotated(each, outline))
  if (moved.length === 0 || !startsItsLine(statement)) return null
  const title = 'Import for the checker only'
  if (moved.length === all.length) return { title, edits: [forTheCheckerOnly(statement, null)] }
  const from = moved[0]?.member ? `from ${moved[0].module} ` : ''
  const lines = `if ${imported('typing', 'TYPE_CHECKING')}:\n    ${from}import ${moved.map(({ node }) => node.text).join(', ')}`
  return { title, edits: [...removeImports(moved), insertBelow(statement, lines)] }
}

function protocols(outline: Outline): Hit[] {
  const mentions = outline.mentionsOf('typing.Protocol').filter((node) => !isForTheChecker(node))
  return hierarchyOf(outline).classes.flatMap((own) => {
    const base = own.bases.find((each) => mentions.includes(each))
    const reads = outline.reads(own.definition.get('name')).filter((read) => !isForTheChecker(read))
    const isOnlyABase = reads.every((read) => read.ancestor('argument_list')?.field === 'superclasses')
    const edits = reads.length === 0 ? [forTheCheckerOnly(own.node, null)] : removeItems(base ? [itemOf(base)] : [])
    const title = reads.length === 0 ? 'Declare it for the checker' : 'Make it a plain class'
    return base ? { node: base, rewrite: isOnlyABase ? { title, edits } : null } : []
  })
}

function withoutEffect(outline: Outline): Hit[] {
  const mentions = outline.mentionsOf(
    ...['overload', 'override', 'final', 'runtime_checkable', 'NewType', 'cast'].map((name) => `typing.${name}`),
  )
  return mentions.flatMap((node) => {
    const name = outline.dotted(node)?.replace('typing.', '') ?? ''
    const { parent } = node
    const [first, second] = parent?.type === 'call' ? argumentsOf(parent).positional : []
    const edit =
      parent?.type === 'decorator'
        ? removeStatement(name === 'overload' ? (parent.parent ?? parent) : parent)
        : parent && first && second && replace(parent, second.text)
    const probe = `from typing import ${name}\n${parent?.type === 'decorator' ? `${name}(int)` : `${name}('N', int)`}`
    const about = { probe, topic: `typing.${name}`, message: `Monty has no \`typing.${name}\`.` }
    return edit ? { node, about, rewrite: { title: `Leave ${name} out`, edits: [edit] } } : []
  })
}

function markerBases(outline: Outline): Hit[] {
  const mentions = outline.mentionsOf(...ABSTRACT(MARKERS))
  return hierarchyOf(outline).classes.flatMap((own) => {
    const bases = own.bases.filter((base) => mentions.includes(base))
    const needsIter =
      bases.some(({ text }) => text.endsWith('Iterator')) && !hierarchyOf(outline).hasMethod(own, '__iter__')
    const edits = [
      ...removeItems(bases.map(itemOf)),
      ...(needsIter ? addToBlock(own.body, 'def __iter__(self):\n    return self', 'end') : []),
    ]
    const about = {
      probe: 'from typing import Iterable\nclass C(Iterable): pass',
      message: 'Monty cannot subclass an abstract type.',
    }
    return bases.map((node) => ({ node, about, rewrite: { title: 'Leave the base out', edits } }))
  })
}

function asConcreteTest(node: Node, call: Node, outline: Outline): Rewrite | null {
  const name = outline.dotted(node)?.split('.').at(-1) ?? ''
  const [types, test] = [TYPES_THAT_ARE[name], TESTS[name]]
  if (types)
    return {
      title: 'Name the concrete types',
      edits: [replace(node, types)],
      caveat: 'Only the common builtin types count.',
    }
  const callee = call.get('function')
  return test && callee && callTaking(node) === call
    ? { title: 'Try it instead', edits: [replace(callee, helper(test)), ...removeItems([node])] }
    : null
}

/** `Grid = list[list[Cell]]`, where only annotations use `Grid`. It is probed with its own imports, and `int` for each other name. */
function aliases(outline: Outline): Hit[] {
  return outline.of('assignment').flatMap((node) => {
    const [name, value, statement] = [node.get('left')?.text ?? '', node.get('right'), node.parent]
    const isAlias = value && /^(subscript|binary_operator)$/.test(value.type) && statement?.parent?.type === 'module'
    if (
      !isAlias ||
      usesOf(node.get('left') ?? node, outline).length === 0 ||
      !outline.reads(name).every(isForTheChecker) ||
      !startsItsLine(statement)
    )
      return []
    const names = [...new Set(value.find('identifier').map(({ text }) => text))]
    const lines = names.flatMap((each) => {
      const meaning = outline.meaningOf(each)
      return meaning === 'bound'
        ? hierarchyOf(outline).named(each)
          ? `class ${each}: pass`
          : `${each} = int`
        : meaning
          ? formatImport(meaning)
          : []
    })
    const rewrite = { title: 'Assign it for the checker', edits: [forTheCheckerOnly(statement, null)] }
    return { node: value, rewrite, about: { probe: [...lines, `(${value.text})`].join('\n') } }
  })
}
