// The stubs without their bodies: as a .pyi, and inside a prompt that tells a model what this Monty can do.
import { limitsOf, typeCheckOf } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { formatBytes } from '@shared/text'
import { RULES } from '../analysis/advice'
import type { GrantedDocument } from '../files/document'
import { fenced } from '../files/markdown'
import { Catalog } from '../host/declarations/catalog'
import { declaredStubs } from '../host/declarations/declared-text'
import { worldOf } from '../host/os/world'
import { cpython } from '../learn/cpython'
import { measureReference, namesIn } from '../learn/reference'
import type { Pool } from '../monty/pool'
import { applyEdits, replace } from '../python/edits'
import { parse } from '../python/syntax'

const CODE_MODE_RULES = `Call a tool only with a top-level \`await call_tool(name, arguments)\`, where \`arguments\` is a dict: tools are not Python functions. It returns \`{'ok', 'output', 'error', 'truncated'}\`, and \`output\` has the type that the tool declares. A failed tool raises, and no later call runs. No variable survives the program.`

const MOUNT_MEANINGS = { ro: 'read-only', rw: 'writable', overlay: 'writes last for one snippet' }

/** What `serve` tells an agent of Code Mode and its tools. */
export function describeTools(stubs: Stubs): string {
  const declared = cleanStubs(Catalog.of(stubs)).trim()
  if (!declared) return `${CODE_MODE_RULES} There are no tools.`
  return `${CODE_MODE_RULES} Each function below is a tool, and its parameters are the keys of \`arguments\`. Where a docstring gives a tool's or a key's own name, use that.\n\n${declared}`
}

/** What a model is told of the files, the variables, the inputs and the clock that its host gives it. */
export function describeWorld({ settings, files, folders = [] }: GrantedDocument): string {
  const { mounts } = worldOf(settings, files, folders)
  const { env, inputs = {}, cwd = mounts[0]?.path, osPolicy } = settings
  const mounted = mounts.map(({ path, mode }) => `${path} (${MOUNT_MEANINGS[mode]})`)
  return [
    mounts.length > 0
      ? `Use open() and pathlib for the files under ${mounted.join(', ')}. The working directory is ${cwd}.`
      : 'This host mounts no files.',
    env ? `os.environ holds: ${Object.keys(env).join(', ') || 'nothing'}.` : 'It sets no environment variables.',
    Object.keys(inputs).length > 0 && `Every snippet is given these globals: ${Object.keys(inputs).join(', ')}.`,
    osPolicy?.datetime && `The clock stands at ${osPolicy.datetime}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function cleanStubs(catalog: Catalog): string {
  const { globals, modules } = declaredStubs(catalog)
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
    cpython().rows.filter(
      ({ id }) => id === 'inheritance' || (id !== 'missing-await' && RULES.some((rule) => rule.id === id)),
    ),
  )
  const isChecked = typeCheckOf(settings) === 'block'
  const named = async (group: string, wanted: boolean) =>
    [...(await namesIn(pool, group))]
      .flatMap(([name, exists]) => (exists === wanted && /^[a-z]/.test(name) ? name : []))
      .join(', ')
  const bullets = (chosen: typeof rows) =>
    chosen.map(({ title, substitute }) => `- ${title}${substitute ? `. ${substitute}` : ''}`).join('\n')
  const { max_feed_duration_secs, max_memory = 0, max_suspensions } = limitsOf(settings)
  const declared = settings.profile === 'python_repl' ? '' : cleanStubs(Catalog.of(stubs)).trim()
  const host = {
    repl: 'Variables persist between snippets. The host supplies these. Global ones need no import; await the async ones.',
    python_repl: 'Each snippet runs in a fresh sandbox, with no host functions.',
    'code-mode': `${CODE_MODE_RULES} Each function below is a tool, and its parameters are the keys of \`arguments\`.`,
  }
  return `${[
    `You write Python for Monty ${montyVersion}, a sandboxed interpreter for a subset of Python. Printed output and the value of the last expression come back to you. There is no network, and there are no third-party packages.`,
    describeWorld(document),
    `Limits: ${max_feed_duration_secs} s and ${formatBytes(max_memory)} a snippet${max_suspensions === undefined ? '' : `; ${max_suspensions} host calls a session`}.${isChecked ? ' Code is type-checked first, and any error refuses it.' : ''}`,
    `Only these modules exist, some of them in part: ${await named('modules', true)}.`,
    `These builtins do not exist: ${await named('builtins', false)}.`,
    `Do not use:\n${bullets(rows.filter((row) => !row.runs || (isChecked && !row.isAccepted)))}`,
    `These run, but not as in CPython:\n${bullets(rows.filter((row) => row.agrees === false && row.isAccepted))}`,
    host[settings.profile],
    ...(declared ? [fenced(declared, 'python')] : []),
  ].join('\n\n')}\n`
}
