// What a model is told of its host: the stubs without their bodies, how to call them, and the files and the clock.
import { readTime } from '@shared/clock'
import { osPolicyOf, type ProfileName, type Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { GrantedDocument, SessionDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import { type DeclaredStubs, declaredStubs } from '../host/declarations/declared-text'
import { mountFiles } from '../host/os/mounted-files'
import { Toolbox } from '../host/tools/toolbox'
import { hostFor } from '../profiles'
import { ToolTable } from '../profiles/tool-table'
import { applyEdits, replace } from '../python/edits'
import { wordsOf } from '../python/statements'
import { parse } from '../python/syntax'

const CODE_MODE_RULES = `Call a tool only with a top-level \`await call_tool(name, arguments)\`, where \`arguments\` is a dict: tools are not Python functions. It returns \`{'ok', 'output', 'error', 'truncated'}\`, and \`output\` has the type that the tool declares. A failed tool raises, and no later call runs. No variable survives the program.`

const MOUNT_MEANINGS = { ro: 'read-only', rw: 'writable', overlay: 'writes last for one snippet' }

const TOOL_NAMES =
  "Each function below is a tool, and its parameters are the keys of `arguments`. Where a docstring gives a tool's or a key's own name, use that."
export const HOST_RULES: Record<ProfileName, string> = {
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

export function shownStubs(stubs: Stubs, settings: Settings): string {
  if (settings.profile === 'python_repl') return ''
  if (settings.profile !== 'pydantic-ai') return cleanStubs(Catalog.of(stubs)).trim()
  const { declared } = hostFor({ ...settings, inputs: {} }, stubs, Toolbox.EMPTY)
  return declaredText({
    ...declared,
    globals: declared.globals.replaceAll('raise NotImplementedError()', '...'),
  }).trim()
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
