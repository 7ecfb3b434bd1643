// Turns a check into code that tells what went wrong: which assertion, on which input, and with which two values.
import { clip } from '@shared/text'
import { applyEdits, type Edit, insert, replace, wrap } from '../../python/edits'
import { scopesOf } from '../../python/scopes'
import { wordsOf } from '../../python/statements'
import { type Node, parse } from '../../python/syntax'
import HELPERS from './helpers.py?raw'

/** Parts the values in a message. */
const BETWEEN = '\x1f'
/** The message with which `_fair` fails. */
const AGREES_WITH_ANYTHING = '\x1e'
const MAX_SHOWN_CHARS = 300
const MAX_EARLIER_STATEMENTS = 3

/** The assertion that was being evaluated when a statement failed. */
export interface Place {
  assertion: Node | undefined
  /** The reprs of its inputs. */
  inputs: string[]
}

export class CheckProgram {
  static readonly HELPERS = HELPERS
  /** Raises with a message that `placeIn` reads. An error is all that comes back from a check. */
  static readonly ASK_FOR_PLACE = `assert False, '${BETWEEN}'.join(_assertion.get('now', ['-1']))`
  readonly statements: Node[]
  private readonly root: Node
  private readonly assertions: Node[]

  constructor(check: string) {
    const { root, hasError } = parse(check)
    this.root = root
    this.statements = hasError ? [root] : root.children
    this.assertions = hasError ? [] : root.find('assert_statement')
  }

  codeOf(statement: Node): string {
    const edits = [
      ...this.assertions.filter((each) => statement.contains(each)).flatMap((each) => this.instrument(each)),
      ...statement
        .find('comparison_operator')
        .flatMap(({ children }) => children.flatMap((operand) => wrap(operand, '_fair((', '))'))),
    ]
    return `${applyEdits(statement.source, edits, statement.start, statement.end)}\nNone`
  }

  placeIn(message: string): Place {
    const [index, ...inputs] = message.split(BETWEEN)
    return { assertion: this.assertions[Number(index)], inputs }
  }

  /** @param ending what became of the statement, as in "raises KeyError: 'a'" */
  describe(statement: Node, place: Place, ending: string): string {
    const { assertion } = place
    const subject = assertion ? subjectOf(assertion) : statement
    const name = subject.text.includes('\n') && !assertion ? 'One of the checks' : code(subject.text)
    if (subject.text === 'printed') return `What it prints ${ending}`
    return `${assertion ? this.circumstances(assertion, place) : ''}${name} ${ending}`
  }

  describeAssertionError(statement: Node, place: Place, given: string): string {
    // Monty adds a line of its own, with the values that were compared.
    const message = given.replace(/\nassert .*$/s, '')
    const [wanted = '', got] = message.split(BETWEEN)
    if (message === AGREES_WITH_ANYTHING)
      return this.describe(statement, place, 'gives an object that agrees with anything, which does not count.')
    const isCall = place.assertion && subjectOf(place.assertion).type === 'call'
    const hint = got === 'None' && isCall ? ' A function gives its result with `return`, and not with `print`.' : ''
    if (got !== undefined)
      return this.describe(statement, place, `should be ${code(wanted)}, and is ${code(got)}.${hint}`)
    return place.assertion?.children[1] ? message : this.describe(statement, place, 'should be true.')
  }

  /** It stays one line of simple statements, so that it can stand wherever the assertion did. */
  private instrument(assertion: Node): Edit[] {
    const inputs = this.inputsOf(assertion).map((name) => `f'{${name}!r}'[:${MAX_SHOWN_CHARS + 1}]`)
    const before = `_assertion['now'] = [${[`'${this.assertions.indexOf(assertion)}'`, ...inputs].join(', ')}]; `
    const after = '; _assertion.clear()'
    const [left, right] = sidesOf(assertion) ?? []
    const [test] = assertion.children
    if (!left || !right || !test) return [insert(assertion.start, before), insert(assertion.end, after)]
    const verdict = `; assert _wanted == _got, f'{_wanted!r}${BETWEEN}{_got!r}'`
    return [
      replace({ start: assertion.start, end: left.start }, `${before}_got, _wanted = `),
      replace({ start: left.end, end: right.start }, ', '),
      replace({ start: right.end, end: assertion.end }, verdict + after),
    ]
  }

  /** The variables that the check has set, and that the assertion is about. */
  private inputsOf(assertion: Node): string[] {
    const subject = subjectOf(assertion)
    return [...scopesOf(this.root).module.variables.values()]
      .filter(({ reads }) => reads.some((read) => subject.contains(read)))
      .filter(({ bindings }) => bindings.some(({ node, import: imported }) => !imported && node.end < assertion.start))
      .map(({ name }) => name)
  }

  /** "With `ids` as `[4, 1]`, " or, where a value's repr would say nothing, "After `square = Square(3)`, ". */
  private circumstances(assertion: Node, { inputs }: Place): string {
    const subject = subjectOf(assertion).text
    const named = this.inputsOf(assertion).map((name, at) => ({ name, text: inputs[at] ?? '<' }))
    const isTelling = ({ name, text }: (typeof named)[number]) => !text.startsWith('<') && name !== subject
    const told = named.filter(isTelling).map(({ name, text }) => `${code(name)} as ${code(text)}`)
    const others = named.filter((each) => !isTelling(each))
    const earlier = this.statements
      .filter(({ type, end }) => type === 'expression_statement' && end < assertion.start)
      .filter(({ text }) => others.some(({ name }) => wordsOf(text).has(name)))
      .slice(-MAX_EARLIER_STATEMENTS)
      .map(({ text }) => code(text))
    const parts = [
      earlier.length > 0 && `after ${earlier.join(' and ')}, `,
      told.length > 0 && `with ${told.join(' and ')}, `,
    ]
    return parts
      .filter(Boolean)
      .join('')
      .replace(/^./, (first) => first.toUpperCase())
  }
}

/** The two sides of `assert a == b`. */
function sidesOf({ children: [test], source }: Node): [Node, Node] | null {
  const [left, right, more] = test?.type === 'comparison_operator' ? test.children : []
  return left && right && !more && source.slice(left.end, right.start).trim() === '==' ? [left, right] : null
}

function subjectOf(assertion: Node): Node {
  return sidesOf(assertion)?.[0] ?? assertion.children[0] ?? assertion
}

export function code(text: string): string {
  return `\`${clip(text, MAX_SHOWN_CHARS)
    .replaceAll('`', "'")
    .replace(/\s*\n\s*/g, ' ')}\``
}
