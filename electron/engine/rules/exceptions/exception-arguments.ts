// On Monty an exception takes one string or nothing, and any other argument ends the run.
//
//   raise ValueError(42)       →      raise ValueError(str(42))
//   raise KeyError(key)        →      raise as_builtin(builtin_error(KeyError, key))
//
// One string is enough where nothing but the exception's text is ever looked at. Elsewhere it keeps its arguments, and
// travels as the program's own exceptions do.
import { replace, wrap } from '../../python/edits'
import { isNone, typesOf } from '../../python/evident-types'
import { argumentsOf, callOf, type Outline, readHandler } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { calleeTaking, isSplat, passTo, prependArgument } from '../editing/expressions'
import { builtin, helper } from '../helpers/library'
import { callsHelper, isUsers, outsideHelpers } from '../helpers/section'
import { attempt, cannot, type Rewrite, type Rule, sharing } from '../rule'
import { BUILTIN_EXCEPTIONS, withAncestors } from './builtin-exceptions'
import { carrying } from './carried-exceptions'

export const exceptionArguments: Rule = {
  id: 'exception-arguments',
  kind: 'fails',
  probe: 'ValueError(1)',
  message: 'On Monty an exception takes one string or nothing, and any other argument ends the run.',
  help: 'Make one string of it, as with an f-string.',
  looksAt: { names: BUILTIN_EXCEPTIONS },
  check(mentions, { outline }) {
    const calls = mentions
      .flatMap((mention) => callOf(mention) ?? [])
      .filter((call) => takesOneString(call, outline) === false)
    return sharing(calls, () => rewriteOf(calls, outline))
  },
  afterFailure: {
    explains: ({ kind }) => kind === 'exception-arguments',
    rewriteAt(node, { outline }) {
      const calls = outsideHelpers(outline.callsTo(...BUILTIN_EXCEPTIONS), outline).filter(
        (call) => node.contains(call) && !takesOneString(call, outline),
      )
      return calls.length > 0 ? (attempt(() => rewriteOf(calls, outline)).rewrite ?? null) : null
    },
  },
}

/** null if that cannot be told. */
function takesOneString(call: Node, outline: Outline): boolean | null {
  const [first, second] = argumentsOf(call).positional
  if (hasItsCodeRead(call, outline)) return false
  if (!first || second) return !second
  const isCaught = outline.variableOf(first)?.bindings.some(({ kind }) => kind === 'except')
  // An exit status is a number as often as not.
  if (isCaught || (outline.dotted(call.get('function')) === 'SystemExit' && !typesOf(first, outline))) return false
  const types = typesOf(first, outline)?.filter((type) => first.type === 'none' || !isNone(type))
  if (!types?.length || types.some((type) => type.kind === 'builtin' && type.name === 'other')) return null
  return types.every((type) => type.kind === 'builtin' && type.name === 'str')
}

function hasItsCodeRead(call: Node, outline: Outline): boolean {
  const isOfAnError = (attribute: Node) =>
    outline.variableOf(attribute.get('object'))?.bindings.some(({ kind }) => kind === 'except')
  return outline.dotted(call.get('function')) === 'SystemExit' && outline.attributes('code').some(isOfAnError)
}

function rewriteOf(calls: Node[], outline: Outline): Rewrite {
  const kindOf = (call: Node) => outline.dotted(call.get('function')) ?? ''
  const several = calls.filter((call) => argumentsOf(call).positional.length > 1)
  if (several.some((call) => withAncestors([kindOf(call)]).has('OSError') || kindOf(call) === 'SyntaxError'))
    cannot('Its arguments have meanings of their own.')
  const kept = calls.filter((call) => !showsOnlyItsText(call, kindOf(call), outline))
  const asText = calls
    .filter((call) => !kept.includes(call))
    .flatMap((call) => {
      const { positional } = argumentsOf(call)
      const [first = call, last = call] = [positional[0], positional.at(-1)]
      return first === last
        ? passTo(builtin('str'), first)
        : wrap({ start: first.start, end: last.end }, `${builtin('str')}((`, '))')
    })
  if (kept.length === 0) return { title: 'Make its arguments one string', edits: asText }
  const keeping = kept.flatMap((call) => [
    replace(call.get('function') ?? call, helper('builtin_error')),
    ...prependArgument(call, call.get('function')?.text ?? ''),
  ])
  const raising = kept
    .filter(({ parent }) => parent?.type === 'raise_statement')
    .flatMap((call) => passTo(helper('as_builtin'), call))
  return {
    title: 'Keep its arguments beside it',
    edits: [...asText, ...keeping, ...raising, ...carrying(kept.map(kindOf), outline)],
  }
}

/** Whether it is raised at once, and each handler that may catch it does no more with it than print it. */
function showsOnlyItsText(call: Node, kind: string, outline: Outline): boolean {
  const isPrinted = (read: Node) =>
    kind !== 'KeyError' &&
    (['print', 'str'].includes(outline.dotted(calleeTaking(read)) ?? '') ||
      (read.parent?.type === 'interpolation' && read.parent.children.length === 1 && read.parent.tokens?.length === 2))
  const isHarmless = (read: Node) => isPrinted(read) || outline.dotted(calleeTaking(read)) === 'type'
  const kinds = withAncestors([kind])
  const handlers = outline
    .of('except_clause')
    .filter((clause) => isUsers(clause, outline))
    .map(readHandler)
  const catching = handlers.filter(({ classes }) =>
    classes.some((each) => callsHelper(each, outline, 'catching') || kinds.has(outline.dotted(each) ?? kind)),
  )
  const isSeenElsewhere =
    outline.attributes('__cause__', '__context__').length +
      outline.named('function_definition', '__exit__', 'name').filter((each) => isUsers(each, outline)).length +
      outline.callsTo('asyncio.gather').length >
    0
  return (
    call.parent?.type === 'raise_statement' &&
    !argumentsOf(call).positional.some(isSplat) &&
    !isSeenElsewhere &&
    !hasItsCodeRead(call, outline) &&
    catching.every(({ alias, body }) => outline.reads(alias).every((read) => !body.contains(read) || isHarmless(read)))
  )
}
