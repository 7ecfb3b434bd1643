// What a class's heading and body cannot hold on Monty, and names that it does not keep private.
import { insert, replace } from '../../../python/edits'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import type { Outline } from '../../../python/outline'
import { targetNames } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { lineEndOf, lineStartOf, moveLines } from '../editing'
import type { Hit, Rewrite, Rule } from '../rule'

export const CLASS_BODY_RULES: Rule[] = [
  {
    id: 'class-body',
    kind: 'fails',
    isSyntax: true,
    probe: 'class C:\n    class D: pass',
    message: 'On Monty a class body holds only methods and plain `name = value` lines.',
    help: 'Move this out of the class, or assign one name on each line.',
    find: ({ outline }) =>
      hierarchyOf(outline).classes.flatMap((own) =>
        own.body.children
          .filter((statement) => !isAllowed(statement))
          .map((node) => ({ node: headingOf(node), rewrite: simplified(node, own, outline) })),
      ),
  },
  {
    id: 'metaclass',
    kind: 'fails',
    isSyntax: true,
    probe: 'class C(metaclass=type): pass',
    message: 'Monty has no metaclasses.',
    help: 'Use a class decorator, or `__new__`.',
    find: ({ outline }) =>
      outline
        .named('keyword_argument', 'metaclass', 'name')
        .filter(({ parent }) => parent?.field === 'superclasses')
        .map((node) => ({ node })),
  },
  {
    id: 'private-name',
    kind: 'differs',
    probe: 'class C:\n    def f(self):\n        self.__x = 1\nc = C()\nc.f()\nc._C__x',
    message: 'Monty does not keep a `__name` private to its class, so here it is shared.',
    help: 'Give it another name in each class.',
    find: ({ outline }) => sharedPrivateNames(outline),
  },
]

function isAllowed(statement: Node): boolean {
  const [inner] = statement.children
  if (statement.type !== 'expression_statement')
    return /^(function_definition|pass_statement)$/.test((statement.get('definition') ?? statement).type)
  if (inner?.type !== 'assignment') return /^(string|concatenated_string|ellipsis)$/.test(inner?.type ?? '')
  return inner.get('left')?.type === 'identifier' && inner.get('right')?.type !== 'assignment'
}

function headingOf(statement: Node): Hit['node'] {
  const lineEnd = statement.source.indexOf('\n', statement.start)
  return { start: statement.start, end: lineEnd < 0 ? statement.end : Math.min(statement.end, lineEnd) }
}

function simplified(statement: Node, own: OwnClass, outline: Outline): Rewrite | null {
  const [inner] = statement.children
  const nested = hierarchyOf(outline).classes.find(({ node }) => node === statement)
  if (nested) {
    const namesakes = outline.named('class_definition', nested.name, 'name')
    if (namesakes.length > 1 || outline.meaningOf(nested.name)) return null
    const lines = { start: lineStartOf(statement), end: lineEndOf(statement) }
    const moved = moveLines(statement, lines.start, lines.end, statement.margin, own.node.margin)
    // Named plainly, so that other rewrites see it for the class that it is.
    const uses = outline
      .named('attribute', nested.name, 'attribute')
      .filter(
        (use) =>
          ['self', 'cls', own.name].includes(use.get('object')?.text ?? '') &&
          (use.start < lines.start || use.start > lines.end),
      )
    const edits = [
      insert(lineStartOf(own.node), `${moved}\n\n\n`),
      replace(lines, `${statement.margin}${nested.name} = ${nested.name}`),
      ...uses.map((use) => replace(use, nested.name)),
    ]
    return { title: 'Move the inner class out', edits }
  }
  const [left, right] = [inner?.get('left'), inner?.get('right')]
  if (inner?.type !== 'assignment' || !left || !right) return null
  const names = targetNames(left)
  const values =
    right.type === 'assignment'
      ? []
      : /^(expression_list|tuple|list)$/.test(right.type)
        ? right.children.map(({ text }) => text)
        : names.map((_, at) => `${right.text}[${at}]`)
  const isUnpacked =
    names.length === left.children.length &&
    values.length === names.length &&
    /^(expression_list|tuple|list|identifier)$|^range\(/.test(right.type === 'call' ? right.text : right.type)
  const lines =
    right.type === 'assignment'
      ? [right.text, `${left.text} = ${right.get('left')?.text}`]
      : isUnpacked
        ? names.map((name, at) => `${name} = ${values[at]}`)
        : null
  return (
    lines && { title: 'Assign one name on each line', edits: [replace(statement, lines.join(`\n${statement.margin}`))] }
  )
}

/** It matters if two related classes use one, or if code outside the class asks for it by either name. */
function sharedPrivateNames(outline: Outline): Hit[] {
  if (!/\w*__[a-z]/i.test(outline.source)) return []
  const hierarchy = hierarchyOf(outline)
  const isPrivate = (text: string) => /^__\w*[^_]_?$/.test(text)
  const mangled = (node: Node) => `_${hierarchy.around(node)?.name.replace(/^_+/, '')}${node.text}`
  const names = outline.of('identifier').filter(({ text }) => isPrivate(text))
  return [...new Set(names.map(({ text }) => text))].flatMap((text) => {
    const all = names.filter((node) => node.text === text)
    const inside = all.filter((node) => hierarchy.around(node))
    const owners = [...new Set(inside.flatMap((node) => hierarchy.around(node) ?? []))]
    const isShared =
      owners.some((own) =>
        hierarchy
          .lineageOf(own)
          .slice(1)
          .some((ancestor) => owners.includes(ancestor)),
      ) ||
      all.some((node) => !inside.includes(node) && node.field === 'attribute') ||
      inside.some((node) => outline.source.includes(mangled(node)))
    const rewrite = {
      title: "Add the class's name, as CPython does",
      edits: inside.map((node) => replace(node, mangled(node))),
    }
    return isShared ? inside.slice(-1).map((node) => ({ node, rewrite })) : []
  })
}
