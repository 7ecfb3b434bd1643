// Where Monty's `re`, which is another engine underneath, parts from CPython's.
import { insert, replace, wrap } from '../../python/edits'
import { stringOf } from '../../python/literals'
import { argumentsOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { argumentAt, methodAsFunction, removeItems } from './editing'
import { helper, isInHelper } from './helpers/library'
import type { Hit, Rewrite, Rule } from './rule'

const TAKES_A_PATTERN = ['compile', 'match', 'search', 'fullmatch', 'findall', 'finditer', 'split', 'sub', 'subn']
const KEEPS_LINE_ENDS = /^(readlines?|read|read_text)$/

/** One call of `re.name(pattern, …)`, or of `compiled.name(…)`. */
interface Use {
  call: Node
  name: string
  /** The literal, if it can be told. */
  pattern: Node | undefined
  /** The argument at this place after the pattern. */
  argument(index: number, name: string): Node | undefined
}

export const REGEX_RULES: Rule[] = [
  {
    id: 're-sub-callable',
    kind: 'fails',
    probe: "import re\nre.sub('a', lambda m: 'b', 'a')",
    message: "Monty's `re.sub` takes no function.",
    help: 'Loop over `re.finditer`, and join the text between the matches with what you make of each.',
    find: ({ outline }) =>
      usesOf(outline, 'sub').flatMap(({ call, argument }) => {
        const replacement = argument(0, 'repl')
        return replacement && isFunction(replacement, outline)
          ? { node: replacement, rewrite: withALoop([call], outline) }
          : []
      }),
    afterFailure: [
      /callable replacement/,
      (node, { outline }) =>
        withALoop(
          node.find('call').filter((call) => /\bsub$/.test(call.get('function')?.text ?? '')),
          outline,
        ),
    ],
  },
  {
    id: 're-verbose',
    topic: 're.VERBOSE',
    kind: 'fails',
    probe: 'import re\nre.VERBOSE',
    message: 'Monty has no `re.VERBOSE` or `re.UNICODE`.',
    help: 'Start the pattern with `(?x)`. Unicode matching is on already.',
    find: ({ outline }) =>
      outline
        .mentionsOf('re.VERBOSE', 're.X', 're.UNICODE', 're.U')
        .map((node) => ({ node, rewrite: asInlineFlag(node, outline) })),
  },
  {
    id: 're-dollar',
    kind: 'differs',
    probe: "import re\nassert re.match('a$', 'a\\n')",
    message: "On Monty `$` does not match before a last line end, as CPython's does.",
    help: 'Strip the text first, or write `(?=\\n?$)`.',
    find: ({ outline }) => (mayKeepLineEnds(outline) ? usesOf(outline).flatMap(endingInDollar) : []),
  },
  {
    id: 're-empty-match',
    kind: 'differs',
    probe: "import re\nassert re.sub('x*', '-', 'axb') == '-a--b-'",
    message: 'This pattern can match nothing. CPython finds such a match right after another one, and Monty does not.',
    help: 'Make it match at least one character, as with `+` in place of `*`.',
    find: ({ outline }) =>
      usesOf(outline, 'sub', 'findall', 'finditer', 'split').flatMap(({ name, pattern, argument }) => {
        const isErasing = name === 'sub' && stringOf(argument(0, 'repl')) === ''
        return pattern && !isErasing && mayMatchNothing(stringOf(pattern) ?? '') ? { node: pattern } : []
      }),
  },
  {
    id: 're-replacement-escape',
    kind: 'differs',
    probe: "import re\nassert re.sub('a', r'\\n', 'a') == '\\n'",
    message: 'On Monty `\\n` and `\\t` in a raw replacement stay as they are written.',
    help: "Put the character itself in the string: `'\\\\1\\n'`.",
    find: ({ outline }) =>
      usesOf(outline, 'sub').flatMap(({ argument }) => {
        const node = argument(0, 'repl')
        if (!node || !/^r['"]/i.test(node.text) || !node.text.match(/\\./g)?.some((pair) => /[ntr]$/.test(pair)))
          return []
        const text = node.text
          .slice(1)
          .replace(/\\(.)/g, (pair, letter: string) =>
            /[ntr]/.test(letter) ? pair : `\\\\${letter === '\\' ? '\\\\' : letter}`,
          )
        return { node, rewrite: { title: 'Use the character itself', edits: [replace(node, text)] } }
      }),
  },
]

/** With no names, every use. */
function usesOf(outline: Outline, ...names: string[]): Use[] {
  const wanted = names.length > 0 ? names : TAKES_A_PATTERN
  const assigned = (node: Node | undefined) => {
    const [only, another] = node ? outline.valuesOf(node) : []
    return only && !another ? only : node
  }
  const literal = (node: Node | undefined) => (stringOf(assigned(node)) === undefined ? undefined : assigned(node))
  const direct = outline.callsTo(...wanted.map((name) => `re.${name}`)).map(
    (call): Use => ({
      call,
      name: outline.dotted(call.get('function'))?.slice(3) ?? '',
      pattern: literal(argumentAt(call, 0, 'pattern')),
      argument: (index, name) => argumentAt(call, index + 1, name),
    }),
  )
  const compiled = outline.methodCalls(...wanted).flatMap((call): Use[] => {
    const maker = assigned(call.get('function')?.get('object'))
    if (maker?.type !== 'call' || outline.dotted(maker.get('function')) !== 're.compile') return []
    const name = call.get('function')?.get('attribute')?.text ?? ''
    return [
      {
        call,
        name,
        pattern: literal(argumentAt(maker, 0, 'pattern')),
        argument: (index, keyword) => argumentAt(call, index, keyword),
      },
    ]
  })
  return [...direct, ...compiled].filter(({ call }) => !isInHelper(call, outline))
}

function isFunction(node: Node, outline: Outline): boolean {
  const name = (node.get('attribute') ?? node).text
  return (
    [node, ...outline.valuesOf(node)].some(({ type }) => type === 'lambda') ||
    outline.named('function_definition', name, 'name').length > 0
  )
}

function withALoop(calls: Node[], outline: Outline): Rewrite {
  const edits = calls.flatMap((call) => {
    const callee = call.get('function') ?? call
    return outline.dotted(callee) === 're.sub'
      ? replace(callee, helper('sub_with'))
      : methodAsFunction(call, helper('sub_with'))
  })
  return { title: 'Substitute in a loop', edits }
}

function asInlineFlag(flag: Node, outline: Outline): Rewrite | null {
  const { parent } = flag
  const other = parent?.operator === '|' ? parent.children.find((each) => each !== flag) : undefined
  const argument = parent?.type === 'keyword_argument' ? parent : flag
  const isLast = argument.parent?.field === 'arguments' && argument.parent.children.at(-1) === argument
  const removal =
    parent && other ? [replace(parent, other.text)] : isLast ? removeItems([argument]) : [replace(flag, '0')]
  if (/U(NICODE)?$/.test(outline.dotted(flag) ?? '')) return { title: 'Leave the flag out', edits: removal }
  const call = flag.ancestor('call')
  const pattern = call && argumentsOf(call).positional[0]
  if (!pattern || pattern.end > flag.start) return null
  const opening = pattern.type === 'string' ? pattern.children[0] : undefined
  return {
    title: 'Start the pattern with (?x)',
    edits: [...removal, ...(opening ? [insert(opening.end, '(?x)')] : wrap(pattern, "'(?x)' + ", ''))],
    caveat: 'Monty also skips a space or a `#` inside `[…]`, unless it has a backslash.',
  }
}

function mayKeepLineEnds(outline: Outline): boolean {
  const isSeparator = ({ parent, field }: Node) =>
    field === 'object' || /^(print|.*\.(split|replace|strip))\(/.test(parent?.parent?.text ?? '')
  const hasALine = outline
    .of('string')
    .some(
      (node) =>
        /[^\n]\n$/.test(stringOf(node) ?? '') && !isSeparator(node) && node.parent?.type !== 'expression_statement',
    )
  return (
    hasALine ||
    outline.callsTo('open').length > 0 ||
    outline.of('attribute').some((node) => KEEPS_LINE_ENDS.test(node.get('attribute')?.text ?? ''))
  )
}

function endingInDollar({ call, name, pattern }: Use): Hit[] {
  const text = stringOf(pattern) ?? ''
  const isByLine = /\(\?\w*m/.test(text) || /\b(M|MULTILINE)\b/.test(call.text + (pattern?.parent?.text ?? ''))
  const closing = pattern?.children.at(-1)
  if (!pattern || !closing || !/[^\\]\$$/.test(text) || isByLine || name === 'fullmatch' || /\\s[*+]\$$/.test(text))
    return []
  return [
    {
      node: pattern,
      rewrite: {
        title: 'Allow a last line end',
        edits: [replace({ start: closing.start - 1, end: closing.start }, '(?=\\n?$)')],
      },
    },
  ]
}

/** JavaScript reads the common patterns alike, and one that it cannot read is left alone. */
function mayMatchNothing(pattern: string): boolean {
  try {
    return (
      /[*?]/.test(pattern.replaceAll('(?', '(')) &&
      !/^\^|\$$/.test(pattern) &&
      new RegExp(`^(?:${pattern.replaceAll('(?P<', '(?<')})$`).test('')
    )
  } catch {
    return false
  }
}
