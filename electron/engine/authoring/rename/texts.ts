// Every piece of Python in a session that can name a stub, and what a name in it refers to.
import { type Catalog, isKind, type Member, type Scope } from '../../host/declarations/catalog'
import { type Signature, signaturesOf } from '../../host/declarations/signature'
import { targetOf } from '../../host/declarations/targets'
import { CALL_TOOL } from '../../profiles/tool-table'
import { stringOf } from '../../python/literals'
import { Outline } from '../../python/outline'
import type { SessionNames } from '../../python/session-names'
import type { Node } from '../../python/syntax'

export class PythonText {
  readonly outline: Outline

  /** @param scope the stub file that it is, or is read in. A snippet has none. @param before the snippet before it */
  constructor(
    readonly catalog: Catalog,
    source: string,
    readonly scope?: Scope,
    readonly before?: { names: SessionNames; text: PythonText | undefined },
  ) {
    this.outline = new Outline(source, before?.names)
  }

  /** The stub that a name or an attribute stands for. */
  memberAt(node: Node | undefined): Member | undefined {
    const { catalog, outline, scope } = this
    if (!node || !['identifier', 'attribute'].includes(node.type)) return undefined
    const first = [...node.walk()].find(({ type }) => type !== 'attribute')
    const variable = outline.variableOf(first)
    if (scope && variable?.scope.kind === 'module') {
      const found = catalog.resolve(scope, node.text)
      return typeof found === 'string' ? undefined : found.at(-1)
    }
    const dotted = outline.dotted(node)
    return dotted ? catalog.membersNamed(dotted).at(-1) : undefined
  }

  /** The stub that a call goes to, also by way of `call_tool`, with the arguments that it is given. */
  callee(call: Node): { member: Member; signature: Signature | undefined; toolName?: Node; given: Node[] } | undefined {
    const given = call.get('arguments')?.children ?? []
    const [toolName, toolArguments] = this.outline.dotted(call.get('function')) === CALL_TOOL ? given : []
    const member = toolName
      ? this.catalog.members(null, stringOf(toolName) ?? '').at(-1)
      : this.memberAt(call.get('function'))
    if (!member) return undefined
    const signature = isKind(member, 'function')
      ? signaturesOf(this.catalog, [member])[0]
      : targetOf(this.catalog, [member])?.signatures[0]
    return {
      member,
      signature,
      toolName,
      given: toolName ? (toolArguments?.type === 'dictionary' ? toolArguments.children : []) : given,
    }
  }
}

/** The node that names a keyword argument or a dict's key, and that name. */
export function labelOf(item: Node): { node: Node; name: string } | undefined {
  const node =
    item.type === 'keyword_argument' ? item.get('name') : item.type === 'pair' ? contentOf(item.get('key')) : undefined
  return node && { node, name: node.text }
}

/** The inside of a plain string. */
export function contentOf(string: Node | undefined): Node | undefined {
  const contents = stringOf(string) === undefined ? [] : (string?.find('string_content') ?? [])
  return contents.length === 1 ? contents[0] : undefined
}
