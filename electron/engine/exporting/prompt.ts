// A prompt that tells a model what this Monty can do, and what its host offers.

import { limitsOf, typeCheckOf } from '@shared/settings'
import { formatBytes } from '@shared/text'
import type { GrantedDocument } from '../files/document'
import { fenced } from '../files/markdown'
import { cpython } from '../learn/cpython'
import { measureReference, namesIn } from '../learn/reference'
import type { Pool } from '../monty/pool'
import { reprString } from '../monty/repr'
import { applyEdits, replace } from '../python/edits'
import { IMPORT_STATEMENTS, readImports, topLevelName } from '../python/imports'
import { literalOf } from '../python/literals'
import { parse } from '../python/syntax'
import { RULES } from '../rules'
import { describeEnvironment, HOST_RULES, shownStubs } from './host-text'

const OFTEN_WANTED =
  `asyncio.create_task asyncio.wait_for asyncio.wait asyncio.as_completed asyncio.timeout asyncio.Queue
  asyncio.Semaphore asyncio.TaskGroup collections.OrderedDict datetime.UTC functools.wraps functools.lru_cache functools.cache
  functools.cmp_to_key dataclasses.asdict dataclasses.replace typing.TypeVar typing.Generic typing.Protocol typing.TypedDict
  typing.NamedTuple typing.cast re.VERBOSE sys.exit sys.path str.translate str.maketrans str.format_map`.split(/\s+/)
const HOST_EXCEPTIONS =
  "A host's own exception class cannot be caught by name. It arrives as a builtin one, so catch that or `Exception`, and read its message."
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
