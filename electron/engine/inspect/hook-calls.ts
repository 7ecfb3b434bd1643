// Puts the calls to hooks.py into a snippet. They add to the text and never change it, so every place maps back.
import { stringOf } from '../python/literals'
import { isChangingMethod, isEchoed, isTarget } from '../python/names'
import { scopesOf, type Variable } from '../python/scopes'
import { isOutsideScopes, targetNames } from '../python/statements'
import { type Node, parse } from '../python/syntax'
import { after, before, type Insertion, ownName } from '../run/instrument'
import { NOWHERE } from './stepped-code'
import { capturedBy, watchedIn } from './watched'

export const HOOKS = [
  'frame',
  'enter',
  'step',
  'give_back',
  'leave',
  'resume',
  'made',
  'touch',
  'set_global',
  'own_names',
  'see',
  'item',
  'attribute',
  'closure',
  'adopt_closures',
  'rebound',
] as const

const hook: (name: (typeof HOOKS)[number]) => string = ownName
/** The module's frame at the top level. Each function has a local variable of the same name for its own. */
const FRAME = hook('frame')
const LOCALS = `${ownName('locals')}()`

/** Records the variables as the snippet has left them. */
export const LAST_STEP_CALL = `${hook('step')}(${FRAME}, ${NOWHERE}, ${LOCALS}, 'end')`

const NOT_RUN = ['global_statement', 'nonlocal_statement', 'future_import_statement']
/** Functions and methods that change their first argument, or their object, beside a collection's usual methods. */
const CHANGES_ITS_ARGUMENT = /^(shuffle|setattr|delattr|setitem|heap\w+|insort\w*|subtract|\w+_update|__\w+item__)$/

export interface HookOptions {
  /** What its functions' frames are to call the snippet. */
  snippet: number
  /** An earlier snippet is stepped only in its functions. */
  stepsTopLevel: boolean
  /** The names of the session's async functions. */
  coroutines: ReadonlySet<string>
}

export function hookCalls(root: Node, options: HookOptions): Insertion[] {
  const writer = new HookWriter(root, options)
  writer.visit(root, options.stepsTopLevel)
  const first = root.children.find(({ type }) => type !== 'future_import_statement')
  const adopting = `${ownName('closures')} = ${hook('adopt_closures')}(${LOCALS})`
  return first ? [before(first, adopting), ...writer.insertions] : []
}

/** What the hooks need to know of all the session's code. */
export function surveyOf(sources: string[]): { attributes: string[]; coroutines: Set<string> } {
  const nodes = sources.flatMap((source) => parse(source).root.find('attribute', 'call', 'function_definition'))
  const nameSetBy = (node: Node) => {
    if (node.type === 'attribute') return isTarget(node) ? node.get('attribute')?.text : undefined
    const isSetter = /setattr(__)?$/.test(node.get('function')?.text ?? '')
    return isSetter ? stringOf(node.get('arguments')?.children[1]) : undefined
  }
  return {
    attributes: [...new Set(nodes.flatMap((node) => nameSetBy(node) ?? []))],
    coroutines: new Set(nodes.flatMap((node) => (node.isAsync ? (node.get('name')?.text ?? []) : []))),
  }
}

type Wrapper = [opening: string, closing: string]

class HookWriter {
  /** In the order of the text, so that what is added at one place nests as it should. */
  readonly insertions: Insertion[] = []

  /** The calls that report the values of expressions whose statements have been reached. */
  private readonly watching = new Map<Node, Wrapper>()
  private readonly captured: Set<Variable | undefined>

  constructor(
    private readonly root: Node,
    private readonly options: HookOptions,
  ) {
    this.captured = new Set(root.find('function_definition', 'lambda').flatMap(capturedBy))
  }

  /** @param isStepped whether the node runs in a frame that is being recorded */
  visit(node: Node, isStepped: boolean): void {
    const owner = node.type === 'block' ? node.parent?.type : undefined
    const isBody = owner === 'function_definition'
    // Monty lets a class body hold only definitions.
    const stepsInside = isBody || (isStepped && owner !== 'class_definition')
    const holdsStatements = node.type === 'module' || (owner !== undefined && owner !== 'match_statement')
    const wrappers = this.wrappersOf(node, isStepped)
    for (const [opening] of wrappers) this.insertions.push({ at: node.start, text: opening, isInExpression: true })
    if (isBody) this.enter(node)
    const isClosure = node.type === 'function_definition' && node.ancestor('block')?.parent?.type !== 'class_definition'
    const noting = isClosure && notingClosure(node)
    if (noting) this.insertions.push({ at: node.start, text: `@${noting}\n${node.margin}` })
    // A loop's and a `with`'s targets have their values once the body starts.
    const [first] = isStepped && node.field === 'body' && /^(for|with)_/.test(owner ?? '') ? node.children : []
    if (first && node.parent) this.insertions.push(...this.afterSetting(node.parent).map((code) => before(first, code)))
    for (const child of node.children) {
      if (holdsStatements && stepsInside) this.statement(child)
      else if (!isEchoed(child)) this.visit(child, stepsInside)
    }
    if (holdsStatements && stepsInside) this.endBlock(node)
    for (const [, closing] of wrappers.toReversed())
      this.insertions.push({ at: node.end, text: closing, isInExpression: true })
  }

  private enter({ parent, children: [first] }: Node): void {
    const name = parent?.get('name')?.text ?? ''
    const scope = parent?.ancestor('class_definition', 'function_definition')
    const fullName = scope?.type === 'class_definition' ? `${scope.get('name')?.text}.${name}` : name
    const call = `${hook('enter')}(${this.options.snippet}, ${parent?.start}, '${fullName}'${parent?.isAsync ? `, '${name}'` : ''})`
    if (first) this.insertions.push(before(first, `${FRAME} = ${call}`))
  }

  private statement(statement: Node): void {
    const add = (code: string) => this.insertions.push(before(statement, code))
    const { type, children } = statement
    const inFunction = statement.ancestor('function_definition')
    // A `while` is stepped in its condition.
    if (!NOT_RUN.includes(type) && type !== 'while_statement' && !isDocstring(statement)) add(stepAt(statement))
    const loop = type === 'continue_statement' ? loopAround(statement) : undefined
    if (loop?.type === 'for_statement') add(stepAt(loop))
    if (type === 'return_statement' && inFunction && children.length === 0) add(giveBack('None'))
    // Monty catches this one itself, so no later step says that the frame has gone.
    if (type === 'raise_statement' && inFunction?.get('name')?.text === '__next__') add(`${hook('leave')}(${FRAME})`)
    for (const each of [statement, ...statement.all('alternative')]) this.watch(each)
    this.visit(statement, true)

    const [inner] = type === 'expression_statement' ? children : []
    const assigned = inner?.type.endsWith('assignment') && inner.get('right') ? targetNames(inner.get('left')) : []
    for (const name of assigned) {
      if (inner && mayChangeInPlace(inner)) this.insertions.push(after(statement, `${hook('touch')}(${name})`))
      if (inFunction && globalsOf(inFunction).includes(name))
        this.insertions.push(after(statement, `${hook('set_global')}('${name}', ${name})`))
    }
    if (inner?.type.endsWith('assignment') || type === 'function_definition')
      this.insertions.push(...this.afterSetting(statement).map((code) => after(statement, code)))
  }

  /** What a call such as `rows.append(row)` changes is reported with its value, so that it can stay a last expression. */
  private watch(statement: Node): void {
    for (const [at, { role, node }] of watchedIn(statement).entries()) {
      const changed = node === statement ? readingsOf(statement).map((reading) => `, ${reading}`) : []
      if (role !== 'sets') this.watching.set(node, [`${hook('see')}(${FRAME}, ${at}, (`, `)${changed.join('')})`])
    }
  }

  private afterSetting(statement: Node): string[] {
    const readings = readingsOf(statement)
    const names = [
      statement.get('name'),
      ...watchedIn(statement).map(({ role, node }) => (role === 'sets' ? node : undefined)),
    ]
    const isCaptured = names.some((name) => this.captured.has(scopesOf(this.root).variableOf(name)))
    return [
      ...(readings.length > 0 ? [`${hook('see')}(${FRAME}, 0, ${readings.join(', ')})`] : []),
      ...(isCaptured ? [`${hook('rebound')}()`] : []),
    ]
  }

  private endBlock({ parent, field, children }: Node): void {
    const last = children.at(-1)
    if (!last) return
    if (parent?.type === 'function_definition') this.insertions.push(after(last, giveBack('None')))
    if (parent?.type === 'for_statement' && field === 'body') this.insertions.push(after(last, stepAt(parent)))
    // The function may be returning. If it is not, its next step says so.
    if (parent?.type === 'finally_clause') this.insertions.push(after(last, `${hook('leave')}(${FRAME})`))
  }

  /** What goes around an expression, the outermost first. */
  private wrappersOf(node: Node, isStepped: boolean): Wrapper[] {
    const { parent, type } = node
    const wrappers: Wrapper[] = []
    const clause = isStepped ? clauseTestedBy(node) : undefined
    if (clause) wrappers.push([`(${stepAt(clause)} or (`, '))'])
    if (parent?.type === 'return_statement' && isStepped)
      wrappers.push([` ${hook('give_back')}(${FRAME}, (`, `), ${LOCALS})`])
    const watching = this.watching.get(node)
    if (watching) wrappers.push(watching)
    const noting = type === 'lambda' && notingClosure(node)
    if (noting) wrappers.push([`${noting}(`, ')'])
    const change = changeTo(node)
    if (change) wrappers.push([`${hook('touch')}((`, change === 'parts' ? '), True)' : '))'])
    if (type === 'await' && isStepped) wrappers.push([`${hook('resume')}(${FRAME}, `, ')'])
    const called = type === 'call' ? calledName(node) : ''
    if (this.options.coroutines.has(called))
      wrappers.push([`${hook('made')}('${called}', ${parent?.type === 'await' ? 'True' : 'False'}, `, ')'])
    if (type === 'call' && node.text === 'locals()') wrappers.push([`${hook('own_names')}(`, ')'])
    // A keyword may stand right before the expression, as in `in[1].pop()`.
    const isJoined = /\w/.test(node.source.charAt(node.start - 1))
    return isJoined && wrappers.length > 0 ? [[' ', ''], ...wrappers] : wrappers
  }
}

function stepAt({ start }: Node): string {
  return `${hook('step')}(${FRAME}, ${start}, ${LOCALS})`
}

function readingsOf(statement: Node): string[] {
  return watchedIn(statement).flatMap((watched) => (watched.role === 'sets' ? watched.reading : []))
}

/** A decorator that lets closures.py read what the function captures. null if it captures nothing. */
function notingClosure(definition: Node): string | null {
  const readers = capturedBy(definition).map(({ name }) => `'${name}': lambda: ${name}`)
  return readers.length > 0 ? `${hook('closure')}({${readers.join(', ')}})` : null
}

function giveBack(value: string): string {
  return `${hook('give_back')}(${FRAME}, ${value}, ${LOCALS})`
}

function isDocstring(statement: Node): boolean {
  const isFirst = statement.parent?.parent?.type === 'function_definition' && statement.parent.children[0] === statement
  return isFirst && statement.type === 'expression_statement' && stringOf(statement.children[0]) !== undefined
}

/** The `while`, `elif` or `except` that this expression decides on. */
function clauseTestedBy(node: Node): Node | undefined {
  const { parent, field } = node
  if (field === 'condition' && (parent?.type === 'while_statement' || parent?.type === 'elif_clause')) return parent
  const clause = parent?.type === 'as_pattern' ? parent.parent : parent
  const isCaught = parent?.children[0] === node && !['as_pattern', 'block'].includes(node.type)
  return clause?.type === 'except_clause' && isCaught && clause.all('value').length < 2 ? clause : undefined
}

function loopAround(statement: Node): Node | undefined {
  for (let block = statement.parent; block; block = block.parent)
    if (block.field === 'body' && /^(for|while)_statement$/.test(block.parent?.type ?? ''))
      return block.parent ?? undefined
  return undefined
}

function globalsOf(definition: Node): string[] {
  const declarations = [...definition.walk(isOutsideScopes)].filter(({ type }) => type === 'global_statement')
  return declarations.flatMap(({ children }) => children.map(({ text }) => text))
}

function calledName(call: Node | null | undefined): string {
  const called = call?.type === 'call' ? call.get('function') : undefined
  return (called?.type === 'identifier' ? called : called?.get('attribute'))?.text ?? ''
}

function mayChangeInPlace(assignment: Node | null): boolean {
  const isNumber = /^(integer|float)$/.test(assignment?.get('right')?.type ?? '')
  return assignment?.type === 'augmented_assignment' && (!isNumber || assignment.operator === '*=')
}

/** Whether the code around an expression may change its object and, as `self.items += more` does, one of its parts. */
function changeTo(node: Node): 'object' | 'parts' | null {
  const { parent, field } = node
  const isOwner =
    (parent?.type === 'attribute' && field === 'object') || (parent?.type === 'subscript' && field === 'value')
  if (isOwner && isTarget(parent)) return mayChangeInPlace(parent.parent) ? 'parts' : 'object'
  const isReceiver = isOwner && parent.field === 'function'
  const isFirstArgument =
    parent?.type === 'argument_list' && parent.children[0] === node && !/splat|keyword/.test(node.type)
  const called = isReceiver || isFirstArgument ? calledName(parent?.parent) : ''
  const isUnbound = /^(list|dict|set)\./.test(parent?.parent?.get('function')?.text ?? '')
  return CHANGES_ITS_ARGUMENT.test(called) || (isChangingMethod(called) && isReceiver !== isUnbound) ? 'object' : null
}
