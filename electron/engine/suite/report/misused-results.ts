// Failures that come from reading a tool's result as something that it is not, or from a value that is not there.
import { saysLittle } from '../../authoring/drift/differences'
import { literalOf, stringOf } from '../../python/literals'
import type { Node } from '../../python/syntax'
import { type Datum, dataOfType } from './data'
import { type Diagnosis, diagnosis, type FailedSnippet, namesInWords } from './diagnosis'

const ABOUT_NONE = /\bNone(Type)?\b/
const ABOUT_A_COROUTINE = /coroutine|future/i
const ABOUT_SUBSCRIPTS = /indices must be|not subscriptable|__getitem__|Cannot subscript|^KeyError: '?-?\d+'?$/
const ABOUT_EMPTINESS = /^IndexError|empty|^ZeroDivisionError|^StopIteration|at least one data point/
const ABOUT_OPERANDS = /^TypeError|^ValueError: Unknown format code|^refused/
/** The checker does not say which types it was given. */
const ABOUT_AN_OVERLOAD = /No overload of function/
const KINDS_IN_WORDS: Record<string, string> = {
  dict: 'a dict',
  key: 'a dict',
  list: 'a list',
  object: 'an object',
  str: 'text',
  int: 'a number',
  float: 'a number',
}
const CONVERSIONS: Record<string, string> = {
  'a number': ' Convert it with `float()` first.',
  'a date': ' Convert it with `datetime.fromisoformat()` first.',
  'JSON text': ' Do not parse it.',
}
const OF_A_DATE = /^(year|month|day|hour|minute|second|date|time|weekday|isoweekday|strftime|isoformat|timestamp)$/
const TAKES_ANYTHING = /^(print|str|repr|isinstance|bool|type|json\.dumps)$|\.append$/
const TAKES_TEXT = /^(len|int|float|Decimal|sorted)$|\./

export function misusedResult(failed: FailedSnippet): Diagnosis | null {
  const { root } = failed.tracer
  // What is inside an expression is worked out first.
  const nodes = root
    .find('subscript', 'attribute', 'identifier', 'call', 'await')
    .sort((a, b) => a.end - b.end || b.start - a.start)
  for (const find of [wrongAccess, wrongOperand, emptyList])
    for (const node of nodes) {
      const found = find(node, failed)
      if (found) return { ...found, offset: node.start }
    }
  return null
}

/** `value['key']`, `value[0]`, `value.name` or `value.get('key')`. */
function wrongAccess(node: Node, failed: FailedSnippet): Diagnosis | null {
  const { error, tracer } = failed
  const index = node.get('subscript')
  const name = node.get('attribute')?.text ?? stringOf(index)
  if (!index && !(name && node.type === 'attribute')) return null
  const data = tracer.trace(node.children[0])
  const first = (...kinds: string[]) => data.find(({ kind }) => kinds.includes(kind))
  const isNamed = name !== undefined && ['`', "'", '"'].some((quote) => error.includes(quote + name + quote))
  if (
    !(index
      ? ABOUT_SUBSCRIPTS.test(error) || (isNamed && /^KeyError|Unknown key/.test(error))
      : isNamed && /attribute/i.test(error))
  )
    return null

  const [none, coroutine] = [first('None'), first('coroutine')]
  if (ABOUT_A_COROUTINE.test(error)) return coroutine ? notAwaited(coroutine) : null
  if (ABOUT_NONE.test(error) && !/__getitem__` of type/.test(error)) return none ? isNone(none, failed) : null
  const records = data.filter(({ kind }) => kind === (index ? 'dict' : 'object'))
  if (name !== undefined && !ABOUT_SUBSCRIPTS.test(error) && records[0]) return lacksField(name, records, failed)
  const readAs = !index
    ? /^(get|keys|values|items)$/.test(name ?? '')
      ? 'a dict'
      : 'an object'
    : name === undefined
      ? 'a list'
      : 'a dict'
  if (index && name === undefined && typeof literalOf(index) !== 'bigint' && !/slice|unary/.test(index.type))
    return null
  const wrong = data.find(({ kind }) => {
    const isOfError =
      new RegExp(`\\b${kind === 'key' || kind === 'str' ? 'str(ing)?' : kind}\\b`).test(error) ||
      kind === 'object' ||
      kind === 'dict'
    const fits = KINDS_IN_WORDS[kind] === readAs || (kind === 'str' && readAs === 'a list')
    return kind === 'key' ? isOfError : kind in KINDS_IN_WORDS && isOfError && !fits
  })
  if (!wrong) return null
  if (!index && wrong.kind === 'str' && OF_A_DATE.test(name ?? '')) return readAsAnother(wrong, 'a date', failed)
  // Its being text or a number is not the fault where Monty lacks one of their methods.
  if (
    readAs === 'an object' &&
    wrong.kind !== 'dict' &&
    wrong.kind !== 'key' &&
    !wrong.items().some(({ keys }) => keys?.includes(name ?? ''))
  )
    return null
  return readAsAnother(wrong, wrong.kind === 'key' ? 'a list' : readAs, failed)
}

/** A value in arithmetic, a comparison, a format, a loop or a call. */
function wrongOperand(node: Node, failed: FailedSnippet): Diagnosis | null {
  const { error, tracer } = failed
  const user = userOf(node)
  if (!user) return null
  const data = tracer.trace(node)
  const callee = user.parent?.get('function')?.text ?? user.parent?.parent?.get('function')?.text ?? ''
  const isLoop = /^for_/.test(user.type)
  const unreadable =
    /^ValueError: (could not convert|invalid literal|Invalid isoformat|time data)/.test(error) &&
    data.find(({ text }) => text !== undefined && error.includes(`'${text}'`))
  if (unreadable)
    return diagnosis('shape', `${subjectOf(unreadable)} is text in a form that the code does not expect`, {
      ...originOf(unreadable),
      advice: [`Return it in a plain form, or say in the description of \`${unreadable.tool}\` how it is written.`],
    })
  if (!ABOUT_OPERANDS.test(error) || TAKES_ANYTHING.test(callee)) return null
  const mentioned = (kind: string, pattern: RegExp) =>
    (pattern.test(error) || ABOUT_AN_OVERLOAD.test(error)) && data.find((each) => each.kind === kind)
  const [coroutine, none] = [mentioned('coroutine', ABOUT_A_COROUTINE), mentioned('None', ABOUT_NONE)]
  if (coroutine && !/gather$/.test(callee) && user.type !== 'list_comprehension') return notAwaited(coroutine)
  if (none) return isNone(none, failed)
  const parsed =
    callee === 'json.loads' &&
    /JSON object must be|`loads`/.test(error) &&
    data.find(({ kind }) => /^(dict|list)$/.test(kind))
  if (parsed) return readAsAnother(parsed, 'JSON text', failed)
  if (ABOUT_NONE.test(error) || ABOUT_A_COROUTINE.test(error) || isLoop || TAKES_TEXT.test(callee)) return null
  const text = mentioned('str', /\bstr\b|multiply sequence/)
  if (text && /\b(date|datetime|timedelta)\b/.test(error)) return readAsAnother(text, 'a date', failed)
  // Any text may stand in a format or beside `+`. It is the number in it that was expected to count.
  const isNumberLike =
    text && (text.text === undefined ? user.type !== 'interpolation' : /^\W{0,2}\d[\d.,]*$/.test(text.text))
  if (isNumberLike && !user.children.some(({ type }) => type === 'string'))
    return readAsAnother(text, 'a number', failed)
  const container = user.type.endsWith('operator') && (mentioned('dict', /\bdict\b/) || mentioned('list', /\blist\b/))
  return container ? readAsAnother(container, 'a plain value', failed) : null
}

/** The expression that would fail on this one's value. A test for None or for equality fails on nothing. */
function userOf(node: Node): Node | undefined {
  const user = node.parent?.type === 'parenthesized_expression' ? node.parent.parent : node.parent
  if (!user || node.field === 'function' || node.field === 'attribute') return undefined
  if (user.type === 'comparison_operator')
    return user.tokens?.some(({ type }) => /[<>]|\bin\b/.test(type)) ? user : undefined
  if (user.type === 'interpolation') return user.get('format_specifier') && user
  if (/^for_|assignment$/.test(user.type))
    return node.field === 'right' && user.type !== 'assignment' ? user : undefined
  if (/lambda|comprehension|generator/.test(user.type)) return node.field === 'body' ? user : undefined
  return /^(binary|unary)_operator$|^argument_list$|^return_statement$/.test(user.type) ? user : undefined
}

function emptyList(node: Node, failed: FailedSnippet): Diagnosis | null {
  if (!ABOUT_EMPTINESS.test(failed.error) || node.field === 'function') return null
  const empty = failed.tracer.trace(node).find(({ length }) => length === 0)
  if (!empty || node.parent?.type === 'assignment') return null
  return diagnosis('absent', `${subjectOf(empty)} is an empty list`, {
    ...originOf(empty),
    promptLine: `${subjectOf(empty)} can be an empty list. Check for that first.`,
  })
}

function lacksField(name: string, records: Datum[], failed: FailedSnippet): Diagnosis | null {
  const lacking = records.find(({ keys, optional }) => keys?.includes(name) === false || optional?.includes(name))
  if (!lacking) return null
  const { tool } = lacking
  const declared = declaredAt(lacking, failed).filter(({ keys }) => keys?.includes(name))
  const isAsDeclared = declared.some(({ optional }) => optional?.includes(name))
  // The title must be one, whether or not this run met a row that has the key.
  if (declared.length > 0 || records.some(({ keys }) => keys?.includes(name)))
    return diagnosis('absent', `\`${name}\` is missing from some of what \`${tool}\` returns`, {
      tool,
      field: name,
      advice: [
        isAsDeclared
          ? `Always include \`${name}\`, with an empty value where there is none.`
          : `Declare it as \`${name}: NotRequired[…]\`, or always include it.`,
      ],
      promptLine: `\`${name}\` may be missing from what \`${tool}\` returns. Read it with \`.get('${name}')\`.`,
    })
  const keys = [...new Set(records.flatMap((each) => each.keys ?? []))]
  return diagnosis('shape', `\`${tool}\` returns no \`${name}\``, {
    tool,
    field: name,
    advice: [...toDeclare(lacking, failed), `Return \`${name}\` too, since the model expects it.`],
    promptLine: keys.length > 0 ? `What \`${tool}\` returns has ${namesInWords(keys)}. It has no \`${name}\`.` : null,
  })
}

function isNone(none: Datum, failed: FailedSnippet): Diagnosis {
  const isDeclared = declaredAt(none, failed).some(({ kind }) => kind === 'None')
  const declare = none.field ? `Declare it as \`${none.field}: … | None\`` : 'Declare the result as `… | None`'
  return diagnosis('absent', `${subjectOf(none)} is None`, {
    ...originOf(none),
    advice: [
      isDeclared
        ? 'The stubs allow None, and the model overlooks it. Return an empty value or raise a clear error instead.'
        : `${declare}, so that the model knows.`,
    ],
    promptLine: `${subjectOf(none)} can be None. Check for that first.`,
  })
}

function readAsAnother(datum: Datum, readAs: string, failed: FailedSnippet): Diagnosis {
  // One line for the prompt cures this, whatever the tool.
  if (datum.kind === 'dict' && readAs === 'an object')
    return diagnosis('shape', 'A dict from a tool is read as an object', {
      tool: datum.tool,
      promptLine: "The records that tools return are dicts. Read a field as `row['key']`, and not as `row.key`.",
    })
  const is = KINDS_IN_WORDS[datum.kind]
  const keys = datum.keys?.length ? `, with ${namesInWords(datum.keys)}` : ''
  const how = CONVERSIONS[readAs] ?? ''
  return diagnosis('shape', `${subjectOf(datum)} is ${is}, and is used as ${readAs}`, {
    ...originOf(datum),
    advice: [...toDeclare(datum, failed), ...(readAs === 'a number' ? ['Return it as a number.'] : [])],
    promptLine: `${subjectOf(datum)} is ${is}${keys}.${how}`,
  })
}

function notAwaited({ tool }: Datum): Diagnosis {
  return diagnosis('argument', 'A tool is called without `await`', {
    tool,
    promptLine: 'Always `await` a call to an async tool.',
  })
}

/** Nothing if the stubs already say what is there. */
function toDeclare(datum: Datum, failed: FailedSnippet): string[] {
  const isDeclared = declaredAt(datum, failed).some(({ kind, keys }) => (kind === 'dict' ? keys : true))
  if (isDeclared) return []
  const fields = (datum.keys ?? []).slice(0, 12).map((key) => `${key}: ${datum.at(key)[0]?.kind ?? 'Any'}`)
  const type = fields.length > 0 ? `, as a TypedDict with \`${fields.join(', ')}\`` : ''
  return [`Declare what \`${datum.tool}\` returns${type}. The model is not shown its shape.`]
}

/** What the tool's declared result has under that field's name, at any depth. */
function declaredAt({ tool, field }: Datum, { signatureOf }: FailedSnippet): Datum[] {
  const signature = signatureOf(tool)
  let level = signature && !saysLittle(signature) ? dataOfType(signature.returns, { tool, field: null }) : []
  const found: Datum[] = []
  for (let depth = 0; depth < 6 && level.length < 500; depth++) {
    found.push(...level.filter((each) => each.field === field && each.kind !== 'list'))
    level = level.flatMap((each) => (each.kind === 'list' ? each.items() : (each.keys ?? []).flatMap(each.at)))
  }
  return found
}

function subjectOf({ tool, field }: Datum): string {
  return field ? `\`${field}\` from \`${tool}\`` : `What \`${tool}\` returns`
}

function originOf({ tool, field }: Datum): Pick<Datum, 'tool' | 'field'> {
  return { tool, field }
}
