// The functions that a Python module registers as tools, with what the registration says of each.
import { decoratorName, decoratorsOf, type FunctionDeclaration, readFunction } from '../../python/functions'
import { stringOf } from '../../python/literals'
import type { Node } from '../../python/syntax'

export interface RegisteredTool {
  declaration: FunctionDeclaration
  /** The keyword arguments that it was registered with. A name that is given by position is under `name`. */
  options: ReadonlyMap<string, Node>
}

/** Those of FastMCP, the MCP SDK, pydantic-ai, LangChain, smolagents, Strands, and OpenAI's and Anthropic's SDKs. */
const REGISTRARS =
  /^(tool|tool_plain|function_tool|kernel_function|beta_tool|beta_async_tool|add_tool|add_function|Tool|from_function)$/

/** In the order of the source. They may be inside a function that registers them, or in a class. */
export function registeredTools(root: Node): RegisteredTool[] {
  const functions = root
    .find('function_definition')
    .map((node) => readFunction(node.parent?.type === 'decorated_definition' ? node.parent : node))
  const found = new Map<FunctionDeclaration, RegisteredTool[]>(functions.map((each) => [each, []]))
  const register = (declaration: FunctionDeclaration | undefined, ...calls: (Node | undefined)[]) => {
    const options = new Map(calls.flatMap((call) => optionsOf(call)))
    const known = (declaration && found.get(declaration)) ?? []
    // A decorated function is often listed in `tools=[…]` too.
    if (declaration && (known.length === 0 || options.has('name'))) known.push({ declaration, options })
  }
  const named = (node: Node | undefined) => {
    const name = (node?.type === 'attribute' && node.get('object')?.text === 'self' ? node.get('attribute') : node)
      ?.text
    return functions.findLast((each) => each.name === name)
  }
  for (const declaration of functions)
    for (const decorator of decoratorsOf(declaration.node))
      if (REGISTRARS.test(decoratorName(decorator))) register(declaration, decorator.children[0])
  for (const call of root.find('call')) {
    const [callee, given] = [call.get('function'), call.get('arguments')?.children ?? []]
    const options = new Map(optionsOf(call))
    const subject = options.get('fn') ?? options.get('func') ?? options.get('function') ?? given[0]
    // As in `server.tool(name='a')(function)`.
    const registrar = callee?.type === 'call' ? callee.get('function') : callee
    if (REGISTRARS.test(registrar?.text.split('.').at(-1) ?? '')) register(named(subject), callee, call)
    const list = options.get('tools') ?? (/Toolset\b/.test(callee?.text ?? '') ? given[0] : undefined)
    for (const item of itemsIn(list, root)) register(named(item))
  }
  return [...found.values()].flat()
}

/** Of a list or a tuple, or of the one that the module binds the name to. */
function itemsIn(node: Node | undefined, root: Node): Node[] {
  const bound =
    node?.type === 'identifier'
      ? root
          .find('assignment')
          .findLast((each) => each.get('left')?.text === node.text)
          ?.get('right')
      : node
  return bound?.type === 'list' || bound?.type === 'tuple' ? bound.children : []
}

function optionsOf(call: Node | undefined): [string, Node][] {
  const given = call?.type === 'call' ? (call.get('arguments')?.children ?? []) : []
  return given.flatMap((each): [string, Node][] => {
    const [name, value] = [each.get('name')?.text.replace(/_override$/, ''), each.get('value')]
    if (each.type === 'keyword_argument') return name && value ? [[name, value]] : []
    return each === given[0] && stringOf(each) !== undefined ? [['name', each]] : []
  })
}
