// The stubs without their bodies: as a .pyi, and inside a prompt that tells a model what this Monty can do.
import { readTime } from '@shared/clock'
import { limitsOf, osPolicyOf, type ProfileName, type Settings, typeCheckOf } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { formatBytes } from '@shared/text'
import type { GrantedDocument, SessionDocument } from '../files/document'
import { fenced } from '../files/markdown'
import { Catalog } from '../host/declarations/catalog'
import { type DeclaredStubs, declaredStubs } from '../host/declarations/declared-text'
import { mountFiles } from '../host/os/mounted-files'
import { Toolbox } from '../host/tools/toolbox'
import { cpython } from '../learn/cpython'
import { measureReference, namesIn } from '../learn/reference'
import type { Pool } from '../monty/pool'
import { reprString } from '../monty/repr'
import { hostFor } from '../profiles'
import { ToolTable } from '../profiles/tool-table'
import { applyEdits, replace } from '../python/edits'
import { IMPORT_STATEMENTS, readImports, topLevelName } from '../python/imports'
import { literalOf } from '../python/literals'
import { wordsOf } from '../python/statements'
import { parse } from '../python/syntax'
import { RULES } from '../rules'

const CODE_MODE_RULES = `Call a tool only with a top-level \`await call_tool(name, arguments)\`, where \`arguments\` is a dict: tools are not Python functions. It returns \`{'ok', 'output', 'error', 'truncated'}\`, and \`output\` has the type that the tool declares. A failed tool raises, and no later call runs. No variable survives the program.`

const OFTEN_WANTED =
  `asyncio.create_task asyncio.wait_for asyncio.wait asyncio.as_completed asyncio.timeout asyncio.Queue
  asyncio.Semaphore asyncio.TaskGroup collections.OrderedDict datetime.UTC functools.wraps functools.lru_cache functools.cache
  functools.cmp_to_key dataclasses.asdict dataclasses.replace typing.TypeVar typing.Generic typing.Protocol typing.TypedDict
  typing.NamedTuple typing.cast re.VERBOSE sys.exit sys.path str.translate str.maketrans str.format_map`.split(/\s+/)
const MOUNT_MEANINGS = { ro: 'read-only', rw: 'writable', overlay: 'writes last for one snippet' }

const HOST_EXCEPTIONS =
  "A host's own exception class cannot be caught by name. It arrives as a builtin one, so catch that or `Exception`, and read its message."
const TOOL_NAMES =
  "Each function below is a tool, and its parameters are the keys of `arguments`. Where a docstring gives a tool's or a key's own name, use that."
const HOST_RULES: Record<ProfileName, string> = {
  repl: 'Variables persist between snippets. The host supplies these. Global ones need no import; await the async ones.',
  python_repl: 'Each snippet runs in a fresh sandbox, with no host functions.',
  'code-mode': `${CODE_MODE_RULES} ${TOOL_NAMES}`,
  'pydantic-ai':
    'Variables persist between snippets, until a restart. The functions below need no import. Give every argument by keyword, and await the async ones. Results are JSON data: index them, as in `order["id"]`.',
  fastmcp: `Call a tool with \`await call_tool(name, arguments)\`, where \`arguments\` is a dict. A result that is no dict arrives as \`{'result': value}\`. \`return\` your answer: what you print does not come back, and no variable survives the program. ${TOOL_NAMES}`,
}

/** How a model is to call the tools under the document's profile, and what they are. */
export function describeTools({ stubs, settings }: SessionDocument, listsThem = true): string {
  if (!listsThem) return HOST_RULES[settings.profile].replace(` ${TOOL_NAMES}`, '')
  const declared = shownStubs(stubs, settings)
  return declared
    ? `${HOST_RULES[settings.profile]}\n\n${declared}`
    : `${HOST_RULES[settings.profile]} There are no tools.`
}

/** Each tool with its docstring, and its declaration after those of the classes that it names. */
export function listTools(stubs: Stubs, toolbox: Toolbox): { name: string; about: string; declaration: string }[] {
  const catalog = Catalog.of(stubs)
  const definitions = parse(cleanStubs(catalog)).root.children.flatMap((node) => {
    const name = (node.get('definition') ?? node).get('name')?.text
    return name ? [{ name, text: node.text }] : []
  })
  return [...new ToolTable(catalog, toolbox).tools.values()].map(({ name, declared: { declaration } }) => {
    const needed = new Set(definitions.filter((each) => each.name === declaration.name))
    for (const { text } of needed) {
      const words = new Set(wordsOf(text))
      for (const other of definitions) if (words.has(other.name) && /^(class |@)/.test(other.text)) needed.add(other)
    }
    const texts = definitions.filter((each) => needed.has(each)).map(({ text }) => text)
    return { name, about: declaration.docstring ?? '', declaration: texts.join('\n') }
  })
}

function shownStubs(stubs: Stubs, settings: Settings): string {
  if (settings.profile === 'python_repl') return ''
  if (settings.profile !== 'pydantic-ai') return cleanStubs(Catalog.of(stubs)).trim()
  const { declared } = hostFor({ ...settings, inputs: {} }, stubs, Toolbox.EMPTY)
  return declaredText({
    ...declared,
    globals: declared.globals.replaceAll('raise NotImplementedError()', '...'),
  }).trim()
}

/** A model takes the stubs for code that it could write, so they must not use what the prompt forbids. */
function withinSubset(declared: string, modules: Map<string, boolean>): string {
  const edits = parse(declared).root.children.flatMap((node) => {
    const isLacking =
      IMPORT_STATEMENTS.includes(node.type) &&
      readImports(node).some(({ module }) => modules.get(topLevelName(module)) === false)
    if (isLacking) return { start: node.start, end: node.end + 1, text: '' }
    const bases = node.get('superclasses')
    if (!bases || !/Enum\b/.test(bases.text)) return bases?.text === '(BaseModel)' ? replace(bases, '') : []
    const members = node
      .find('assignment')
      .map((each) =>
        literalOf(each.get('right')) === undefined
          ? reprString(each.get('left')?.text.toLowerCase() ?? '')
          : each.get('right')?.text,
      )
    return replace(node, `${node.get('name')?.text} = Literal[${members.join(', ')}]`)
  })
  return applyEdits(declared, edits).trim()
}

/** Those of the members that models reach for which this worker lacks, in modules that it has. */
async function lackingMembers(pool: Pool, modules: Map<string, boolean>): Promise<string[]> {
  const lacking: string[] = []
  for (const name of OFTEN_WANTED) {
    const [group = '', member = ''] = name.split('.')
    if (modules.get(group) !== false && (await namesIn(pool, group)).get(member) === false) lacking.push(name)
  }
  return lacking
}

/** What a model is told of the files, the variables, the inputs and the clock that its host gives it. */
export function describeEnvironment({ settings, files, folders = [] }: GrantedDocument): string {
  const { mounts } = mountFiles(settings, files, folders)
  const { env, inputs = {}, cwd = mounts[0]?.path } = settings
  const { datetime = '', random_start } = osPolicyOf(settings)
  const mounted = mounts.map(({ path, mode }) => `${path} (${MOUNT_MEANINGS[mode]})`)
  return [
    mounts.length > 0
      ? `Use open() and pathlib for the files under ${mounted.join(', ')}. The working directory is ${cwd}.`
      : 'This host mounts no files.',
    env ? `os.environ holds: ${Object.keys(env).join(', ') || 'nothing'}.` : 'It sets no environment variables.',
    Object.keys(inputs).length > 0 && `Every snippet is given these globals: ${Object.keys(inputs).join(', ')}.`,
    datetime === 'call_host' ? 'There is no clock.' : readTime(datetime) && `The clock stands at ${datetime}.`,
    random_start === 'call_host' && 'Call random.seed() with a value before you use random.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function cleanStubs(catalog: Catalog): string {
  return declaredText(declaredStubs(catalog))
}

function declaredText({ globals, modules }: DeclaredStubs): string {
  const files = [tidy(globals), ...[...modules].map(([name, text]) => `# %% [module ${name}]\n${tidy(text)}`)].filter(
    Boolean,
  )
  return `${files.length > 1 && globals.trim() ? '# %% [stubs]\n' : ''}${files.join('\n\n')}\n`
}

/** The declared text keeps every line in place, and so has gaps where bodies were. */
function tidy(declared: string): string {
  const bodies = parse(declared)
    .root.find('function_definition')
    .flatMap((definition) => {
      const body = definition.get('body')
      const [only, other] = body?.children ?? []
      if (!body || other || only?.text !== '...') return []
      const start = declared.slice(0, body.start).trimEnd().length
      return declared[start - 1] === ':' ? [{ start, end: only.end, text: ' ...' }] : []
    })
  const placeholders = parse(declared).root.children.filter(({ type, margin }) => type === 'pass_statement' && !margin)
  const text = applyEdits(declared, [...bodies, ...placeholders.map((node) => replace(node, ''))])
  const strings = parse(text).root.find('string')
  const gaps = [...text.matchAll(/\n\s*\n/g)]
    .map((gap) => ({ start: gap.index, end: gap.index + gap[0].length, text: '\n\n' }))
    .filter(({ start }) => !strings.some((string) => string.start < start && start < string.end))
  return applyEdits(text, gaps).trim()
}

export async function modelPrompt(pool: Pool, document: GrantedDocument): Promise<string> {
  const { stubs, settings } = document
  const { rows, montyVersion } = await measureReference(
    pool,
    undefined,
    cpython().rows.filter(({ id }) => RULES.some((rule) => rule.id === id)),
  )
  const isChecked = typeCheckOf(settings) === 'block'
  const named = async (group: string, wanted: boolean) =>
    [...(await namesIn(pool, group))]
      .flatMap(([name, exists]) => (exists === wanted && /^[a-z]/.test(name) ? name : []))
      .join(', ')
  const bullets = (chosen: typeof rows) =>
    chosen.map(({ title, substitute }) => `- ${title}${substitute ? `. ${substitute}` : ''}`).join('\n')
  const { max_feed_duration_secs, max_memory = 0, max_suspensions } = limitsOf(settings)
  const modules = await namesIn(pool, 'modules')
  const declared = withinSubset(shownStubs(stubs, settings), modules)
  const { max_tool_calls } = limitsOf(settings)
  const checked = settings.profile === 'pydantic-ai' ? "A session's first snippet" : 'Code'
  return `${[
    `You write Python for Monty ${montyVersion}, a sandboxed interpreter for a subset of Python. ${settings.profile === 'fastmcp' ? 'The value of the last expression comes' : 'Printed output and the value of the last expression come'} back to you. There is no network, and there are no third-party packages.`,
    describeEnvironment(document),
    `Limits: ${max_feed_duration_secs} s and ${formatBytes(max_memory)} a snippet${max_suspensions === undefined ? '' : `; ${max_suspensions} host calls a session`}${max_tool_calls ? `; ${max_tool_calls} tool calls a snippet` : ''}.${isChecked ? ` ${checked} is type-checked first, and any error refuses it.` : ''}`,
    `Only these modules exist, some of them in part: ${await named('modules', true)}.`,
    `These builtins do not exist: ${await named('builtins', false)}.`,
    `These members do not exist: ${(await lackingMembers(pool, modules)).join(', ')}.`,
    `Do not use:\n${bullets(rows.filter((row) => !row.runs || (isChecked && !row.isAccepted)))}`,
    `These run, but not as in CPython:\n${bullets(rows.filter((row) => row.agrees === false && row.isAccepted))}`,
    HOST_RULES[settings.profile],
    ...(declared ? [HOST_EXCEPTIONS, fenced(declared, 'python')] : []),
  ].join('\n\n')}\n`
}
