// A snippet cannot subclass `NamedTuple`. One with only fields becomes a `namedtuple`. One with methods stays a class,
// and keeps a `namedtuple` inside.
//
//   class Point(NamedTuple):      →      Point = namedtuple('Point', ['x', 'y'], defaults=[0])
//       x: int
//       y: int = 0
import { type Edit, replace } from '../../python/edits'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { argumentsOf, callOf, isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { requireNoPatterns, requireNoStores } from '../classes/builtin-subclass'
import { quoted } from '../editing/expressions'
import { isDocstring } from '../editing/lines'
import { addToBlock, importsOf, removeImports } from '../editing/statements'
import { helper, imported } from '../helpers/library'
import { cannot, type Rule, sharing } from '../rule'
import { Instances } from '../special-methods/instances'

export const namedTuple: Rule = {
  id: 'namedtuple',
  kind: 'fails',
  probe: 'from typing import NamedTuple\nclass C(NamedTuple):\n    x: int',
  message: 'A snippet cannot define a `NamedTuple`.',
  help: '`collections.namedtuple` works. For methods, use `@dataclass(frozen=True)`.',
  looksAt: { names: ['typing.NamedTuple'] },
  check(mentions, { outline }) {
    const uses = mentions.filter((node) => !isForTheChecker(node))
    const imports = importsOf(outline, 'typing', 'NamedTuple')
    return sharing(uses.length > 0 && imports.length > 0 ? imports.map(({ node }) => node) : uses, () => {
      const edits = uses.flatMap((use) => {
        const [call, own] = [
          callOf(use),
          use.parent?.field === 'superclasses' ? hierarchyOf(outline).classOf(use.parent.parent ?? use) : undefined,
        ]
        return own ? fromClass(own, use, outline) : fromCall(call ?? cannot('It is neither a base nor called.'))
      })
      return {
        title: 'Use collections.namedtuple',
        edits: [...edits, ...(uses.length === mentions.length ? removeImports(imports) : [])],
      }
    })
  },
}

function callFor(name: string, fields: string[], defaults: string[] = []): string {
  return `${imported('collections', 'namedtuple')}(${name}, [${quoted(fields)}]${defaults.length > 0 ? `, defaults=[${defaults.join(', ')}]` : ''})`
}

function fromCall(call: Node): Edit[] {
  const [name, pairs] = argumentsOf(call).positional
  const fields = pairs?.children.map(
    ({ children }) => stringOf(children[0]) ?? cannot('Its fields are worked out while the program runs.'),
  )
  return [
    replace(
      call,
      callFor(name?.text ?? '', fields?.length ? fields : cannot('Its fields are worked out while the program runs.')),
    ),
  ]
}

function fromClass(own: OwnClass, base: Node, outline: Outline): Edit[] {
  const { name, statement, definition, body } = own
  const lines = body.children.flatMap(({ children: [line] }) =>
    line?.type === 'assignment' && line.get('type') ? line : [],
  )
  const fields = lines.map((line) => line.get('left')?.text ?? '')
  const withDefaults = lines.filter((line) => line.get('right'))
  const docstring = body.children.slice(0, 1).filter(isDocstring)
  const readsItsOwn = [...own.scope.variables.values()].some(({ reads }) => reads.length > 0)
  const isPlain =
    lines.length + docstring.length === body.children.length &&
    statement === definition &&
    own.bases.length === 1 &&
    !definition.get('type_parameters') &&
    !readsItsOwn
  if (isPlain && (docstring.length === 0 || outline.attributes('__doc__').length === 0)) {
    const comments = (stringOf(docstring[0]?.children[0])?.trim().split('\n') ?? []).map((line) =>
      `# ${line.trim()}`.trim(),
    )
    return [
      replace(
        statement,
        [
          ...comments,
          `${name} = ${callFor(
            `'${name}'`,
            fields,
            withDefaults.map((line) => line.get('right')?.text ?? ''),
          )}`,
        ].join(`\n${statement.margin}`),
      ),
    ]
  }
  const instances = new Instances([own], outline)
  requireNoPatterns(instances, outline)
  requireNoStores(instances, (field) => fields.includes(field), outline)
  // At the end of the body, a field's name is its default.
  return [
    replace(base, helper('NamedTupleBase')),
    ...addToBlock(
      body,
      `_kind = ${callFor(
        `'${name}'`,
        fields,
        withDefaults.map((line) => line.get('left')?.text ?? ''),
      )}`,
      'end',
    ),
  ]
}
