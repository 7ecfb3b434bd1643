// Once a program's own exceptions travel in builtin ones, whatever raises, catches or is told of one must go between the
// two. On any other exception the helpers change nothing.
//
//   raise Overdrawn(5)                →      raise as_builtin(Overdrawn(5))
//   except Overdrawn as error:        →      except catching(Overdrawn) as error:
//       print(error.short)                       error = as_raised(error)
import { type Edit, insert, replace, wrap } from '../../python/edits'
import { parametersOf } from '../../python/hierarchy'
import { isTarget } from '../../python/names'
import { argumentsOf, type Outline, readHandler } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { builtinsStoodFor, mayName } from '../classes/instance-checks'
import { passTo } from '../editing/expressions'
import { isDocstring } from '../editing/lines'
import { addToBlock } from '../editing/statements'
import { builtin, helper } from '../helpers/library'
import { callsHelper, outsideHelpers } from '../helpers/section'
import { type Rule, sharing } from '../rule'
import { isBuiltinException, withAncestors } from './builtin-exceptions'

export const carriedExceptions: Rule = {
  id: 'carried-exception',
  topic: 'custom-exception',
  kind: 'differs',
  message: "This may meet one of the program's own exceptions, which travel in builtin ones.",
  help: 'Raise it with `as_builtin`, and catch it with `catching`.',
  looksAt: { members: ['_stands_for_'] },
  check(_, { outline }) {
    const kinds = builtinsStoodFor(outline)
    const edits = kinds.has('BaseException') ? carrying([...kinds], outline) : []
    return sharing(
      edits.slice(0, 1).map(({ start }) => outline.nodeAt(start, start + 1)),
      () => ({ title: 'Carry it in a builtin exception', edits }),
    )
  },
}

/** @param kinds the builtin exceptions that carry others */
export function carrying(kinds: string[], outline: Outline): Edit[] {
  const carriers = withAncestors(kinds)
  const open = (nodes: Node[]) => outsideHelpers(nodes, outline)
  const mayBeOwn = (error: Node) =>
    error.type !== 'none' &&
    !isBuiltinException(error.get('function') ?? error, outline) &&
    !callsHelper(error, outline, 'as_builtin', 'raised_again')
  const thrown =
    outline.of('yield').length > 0
      ? open(outline.methodCalls('throw', 'athrow')).flatMap((call) => argumentsOf(call).positional.slice(0, 1))
      : []
  const raises = open(outline.of('raise_statement'))
  const links = open(outline.attributes('__cause__', '__context__')).filter(
    (node) => !isTarget(node) && !callsHelper(node.parent?.parent, outline, 'as_raised'),
  )
  return [
    ...[...raises.flatMap(({ children }) => children), ...thrown]
      .filter(mayBeOwn)
      .flatMap((error) => passTo(helper('as_builtin'), error)),
    ...raises
      .filter(({ children }) => children.length === 0)
      .map((node) => replace(node, `raise ${helper('raised_again')}()`)),
    ...open(outline.of('except_clause')).flatMap((clause) => catching(clause, carriers, outline)),
    ...links.flatMap((node) => passTo(helper('as_raised'), node)),
    ...open(outline.named('function_definition', '__exit__', 'name')).flatMap((method) => beingTold(method, outline)),
  ]
}

/** Whether the block starts by giving a variable what this helper makes of it. */
function startsWith(name: string, block: Node | undefined, outline: Outline): boolean {
  const first = block?.children.find((statement) => !isDocstring(statement))
  return (
    first?.find('call').some((call) => callsHelper(call, outline, name)) === true &&
    first.children[0]?.type === 'assignment'
  )
}

function catching(clause: Node, carriers: Set<string>, outline: Outline): Edit[] {
  const { classes, alias, body } = readHandler(clause)
  const [first, last] = [classes[0], classes.at(-1)]
  const mayCatch = (each: Node) => !outline.dotted(each) || mayName(each, (name) => carriers.has(name), outline)
  if (first && !classes.some(mayCatch)) return []
  const isRead = outline.reads(alias).some((read) => body.contains(read))
  const restoring =
    isRead && !startsWith('as_raised', body, outline)
      ? addToBlock(body, `${alias?.text} = ${helper('as_raised')}(${alias?.text})`, 'start')
      : []
  if (callsHelper(first, outline, 'catching')) return restoring
  if (!first || !last)
    return [insert(clause.tokens?.[0]?.end ?? clause.start, ` ${helper('catching')}(${builtin('BaseException')})`)]
  const isInBrackets = first.parent?.type === 'tuple'
  return [
    ...(isInBrackets && first.parent
      ? wrap(first.parent, ` ${helper('catching')}`.slice(clause.source[first.parent.start - 1] === ' ' ? 1 : 0), '')
      : wrap({ start: first.start, end: last.end }, `${helper('catching')}(`, ')')),
    ...restoring,
  ]
}

function beingTold(method: Node, outline: Outline): Edit[] {
  const [body, [, kind, error]] = [method.get('body'), parametersOf(method)]
  if (
    !body ||
    !kind ||
    startsWith('exit_details', body, outline) ||
    outline.reads(kind).length + outline.reads(error).length === 0
  )
    return []
  const isAll = kind.parent?.type === 'list_splat_pattern'
  if (!isAll && (!error || error.parent?.type === 'list_splat_pattern'))
    return addToBlock(body, `${kind.text} = ${helper('exit_details')}(${kind.text}, ${error?.text}[0])[0]`, 'start')
  const line = isAll
    ? `${kind.text} = (*${helper('exit_details')}(*${kind.text}[:2]), *${kind.text}[2:])`
    : `${kind.text}, ${error?.text} = ${helper('exit_details')}(${kind.text}, ${error?.text})`
  return addToBlock(body, line, 'start')
}
