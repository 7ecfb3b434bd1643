// Whether it can be seen, from outside, when a piece of code runs.
import { hierarchyOf } from '../../../python/hierarchy'
import { isChangingMethod, isTarget } from '../../../python/names'
import type { Outline } from '../../../python/outline'
import { targetNames } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { isHelper } from '../helpers/library'
import type { Subject } from '../rule'

const ENDLESS = ['itertools.count', 'itertools.cycle']

/** Whether the code, or a function of the snippet that it calls, prints, calls the host or changes what is not its own. */
export function hasEffects(code: Node, subject: Subject, seen = new Set<Node>(), scope = code): boolean {
  if (seen.has(code)) return false
  seen.add(code)
  const { outline, catalog } = subject
  const nodes = [...code.walk()]
  const made = new Set(
    [...scope.walk()]
      .filter(
        (node) =>
          node.type === 'assignment' && !/^(identifier|attribute|subscript)$/.test(node.get('right')?.type ?? ''),
      )
      .flatMap((node) => targetNames(node.get('left'))),
  )
  const isForeign = (node: Node) => !made.has(/^\w*/.exec(node.text)?.[0] ?? '')
  return nodes.some((node) => {
    if (/^(global|nonlocal)_statement$/.test(node.type)) return true
    if (node.type !== 'call')
      return /^(attribute|subscript)$/.test(node.type) && isTarget(node) && isForeign(node) && !isBeingMade(code)
    const callee = node.get('function') ?? node
    const [dotted, method] = [outline.dotted(callee) ?? '', callee.get('attribute')?.text]
    if (/^(print|next|open|random\..*)$/.test(dotted) || catalog.membersNamed(dotted).length > 0) return true
    if (method && isChangingMethod(method) && isForeign(callee)) return true
    return definitionsOf(callee, outline).some((definition) => hasEffects(definition, subject, seen))
  })
}

function isBeingMade(definition: Node): boolean {
  return definition.get('name')?.text === '__init__'
}

/** The snippet's own functions that a call of this may run. */
export function definitionsOf(callee: Node, outline: Outline): Node[] {
  const own = hierarchyOf(outline).named(callee.text)
  if (own) return own.methods.filter(({ name }) => name === '__init__').map(({ definition }) => definition)
  return outline.dotted(callee)
    ? []
    : outline.named('function_definition', (callee.get('attribute') ?? callee).text, 'name')
}

/** Whether its items come one at a time, and taking them all may never end or may be seen. */
export function isLazy(source: Node, outline: Outline, seen = new Set<Node>()): boolean {
  if (seen.has(source)) return false
  seen.add(source)
  if (source.type === 'identifier') return outline.valuesOf(source).some((value) => isLazy(value, outline, seen))
  const callee = source.type === 'call' ? source.get('function') : undefined
  if (!callee) return false
  const name = outline.dotted(callee) ?? ''
  if (
    ENDLESS.includes(name) ||
    isHelper(callee, outline, 'LazyItems', 'DrivenItems', 'Lazily', 'LazyZip', 'lazy_enumerate')
  )
    return true
  if (/^(map|filter|iter|itertools\.(chain|dropwhile|accumulate))$/.test(name))
    return (source.get('arguments')?.children ?? []).some((each) => isLazy(each, outline, seen))
  const results = definitionsOf(callee, outline).flatMap((definition) =>
    definition.find('return_statement').flatMap(({ children }) => children),
  )
  return results.some((result) => isLazy(result, outline, seen))
}
