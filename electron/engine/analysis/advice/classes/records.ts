// `TypedDict` and `NamedTuple`, which a snippet cannot subclass.
import { offsetAt } from '@shared/positions'
import { type Edit, insert, replace } from '../../../python/edits'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { stringOf } from '../../../python/literals'
import { argumentsOf, isForTheChecker, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { importsOf, insertAbove, lineEndOf, removeImports } from '../editing'
import { helper, imported } from '../helpers/library'
import type { Hit, Rewrite, Rule, Subject } from '../rule'
import { forTheCheckerOnly, importedForTheChecker } from '../typing'

export const RECORD_RULES: Rule[] = [
  {
    id: 'typeddict',
    kind: 'fails',
    probe: 'from typing import TypedDict\nclass C(TypedDict):\n    x: int',
    message: 'A snippet cannot define a `TypedDict`.',
    help: 'Declare it under `if TYPE_CHECKING:` or in the host stubs, where only the checker reads it, or use a plain `dict`.',
    find: ({ outline }) => hitsFor(outline, 'TypedDict', asPlainDicts),
  },
  {
    id: 'namedtuple',
    kind: 'fails',
    probe: 'from typing import NamedTuple\nclass C(NamedTuple):\n    x: int',
    message: 'A snippet cannot define a `NamedTuple`.',
    help: '`collections.namedtuple` works. For methods, use `@dataclass(frozen=True)`.',
    find: ({ outline }) => hitsFor(outline, 'NamedTuple', asNamedTuples),
  },
  {
    id: 'dict-for-typeddict',
    kind: 'explains',
    message: 'The checker takes a dict in a variable for a plain `dict`.',
    help: 'Annotate the variable with the `TypedDict`, or write the dict in the call.',
    find: dictsToAnnotate,
  },
]

/** The imports of a special base or, without any, its uses. They share one rewrite. */
function hitsFor(
  outline: Outline,
  name: string,
  rewriteOf: (classes: OwnClass[], calls: Node[], outline: Outline) => Rewrite | null,
): Hit[] {
  const uses = outline.mentionsOf(`typing.${name}`).filter((node) => !isForTheChecker(node))
  if (uses.length === 0) return []
  const classes = hierarchyOf(outline).classes.filter(({ bases }) => bases.some((base) => uses.includes(base)))
  const calls = uses.flatMap(({ field, parent }) => (field === 'function' && parent?.field === 'right' ? parent : []))
  const rewrite = classes.length + calls.length === uses.length ? rewriteOf(classes, calls, outline) : null
  const imports = importsOf(outline, 'typing', name).map(({ node }) => node)
  return (imports.length > 0 ? imports : uses).map((node) => ({ node, rewrite }))
}

/** The checker still gets the declaration. */
function asPlainDicts(direct: OwnClass[], calls: Node[], outline: Outline): Rewrite | null {
  const declarations = [
    ...hierarchyOf(outline).familyOf(direct),
    ...calls.flatMap(({ parent }) =>
      parent?.parent ? { name: parent.get('left')?.text ?? '', node: parent.parent } : [],
    ),
  ]
  if (declarations.some(({ name }) => outline.reads(name).some(({ field }) => field === 'object'))) return null
  const imports = importsOf(outline, 'typing', 'TypedDict')
  return {
    title: 'Declare it for the checker, and use a dict',
    edits: [
      ...imports.flatMap(({ node }) => importedForTheChecker(node.parent ?? node, outline, imports)?.edits ?? []),
      ...declarations.map(({ name, node }) => forTheCheckerOnly(node, `${name} = dict`)),
    ],
  }
}

function asNamedTuples(classes: OwnClass[], calls: Node[], outline: Outline): Rewrite | null {
  const hierarchy = hierarchyOf(outline)
  const hasBehaviour = (own: OwnClass) => own.methods.length > 0 || hierarchy.familyOf([own]).length > 1
  const isPlain = ({ bases, fields, node }: OwnClass) =>
    bases.length === 1 && fields.every(({ annotation }) => annotation) && node.type === 'class_definition'
  const pairs = calls.map((call) => argumentsOf(call).positional[1]?.children.map(({ children }) => children[0]))
  if (!classes.every(isPlain) || pairs.some((names) => !names?.every(stringOf))) return null
  const edits = [
    ...classes.flatMap((own) => (hasBehaviour(own) ? asDataclass(own) : asCall(own))),
    ...calls.map((call, at) =>
      replace(
        call,
        namedTuple(
          argumentsOf(call).positional[0]?.text,
          pairs[at]?.map((name) => name?.text),
        ),
      ),
    ),
    ...removeImports(importsOf(outline, 'typing', 'NamedTuple')),
  ]
  return {
    title: 'Use collections.namedtuple',
    edits,
    ...(classes.some(hasBehaviour) && {
      caveat: 'One with methods becomes a dataclass that can be unpacked, indexed and compared, but is no `tuple`.',
    }),
  }
}

function namedTuple(name = '', fields: (string | undefined)[] = [], defaults: string[] = []): string {
  return `${imported('collections', 'namedtuple')}(${name}, [${fields.join(', ')}]${defaults.length > 0 ? `, defaults=[${defaults.join(', ')}]` : ''})`
}

/** Its docstring and comments stay, as comments. */
function asCall({ name, fields, node, body }: OwnClass): Edit[] {
  const whole = { start: node.start, end: lineEndOf(node) }
  const docstring = stringOf(body.children[0]?.children[0])?.trim().split('\n') ?? []
  const gaps = [node.get('superclasses') ?? node, ...body.children].map(({ end }, at) =>
    node.source.slice(end, body.children[at]?.start ?? whole.end),
  )
  const comments = [...docstring.map((line) => `# ${line.trim()}`.trim()), ...(gaps.join('\n').match(/#.*/g) ?? [])]
  const call = namedTuple(
    `'${name}'`,
    fields.map((field) => `'${field.name}'`),
    fields.flatMap(({ value }) => value?.text ?? []),
  )
  return [replace(whole, [...comments, `${name} = ${call}`].join(`\n${node.margin}`))]
}

function asDataclass({ node, bases }: OwnClass): Edit[] {
  return [
    insertAbove(node, `@${imported('dataclasses', 'dataclass')}(frozen=True, eq=False)`),
    ...bases.map((base) => replace(base, helper('LikeATuple'))),
  ]
}

function dictsToAnnotate({ outline, findings, catalog }: Subject): Hit[] {
  return findings.flatMap((found) => {
    const expected = /Expected `([\w[\]]+)`, found `(list\[)?dict\[/.exec(found.message)?.[1]
    if (!expected) return []
    const covered = outline.nodeAt(
      offsetAt(outline.source, found),
      offsetAt(outline.source, { line: found.endLine, column: found.endColumn }),
    )
    const node = covered.get('value') ?? covered
    const [assignment, another] = outline.of('assignment').filter((each) => each.get('left')?.text === node.text)
    const left = assignment?.get('left')
    const isLiteral = ['dictionary', 'list'].includes(assignment?.get('right')?.type ?? '') && !assignment?.get('type')
    const isGlobalType = catalog.members(null, expected.replace(/^list\[|\]$/g, '')).length > 0
    const isFilledLater = outline
      .of('subscript')
      .some((each) => each.field === 'left' && each.get('value')?.text === node.text)
    const rewrite =
      left && isLiteral && !isFilledLater && !another && isGlobalType
        ? { title: `Annotate ${node.text} as ${expected}`, edits: [insert(left.end, `: ${expected}`)] }
        : null
    return node.type === 'identifier' && !expected.startsWith('dict') && /[A-Z]/.test(expected)
      ? [{ node, rewrite }]
      : []
  })
}
