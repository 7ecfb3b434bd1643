// The `# /// monty-playground` block: TOML in comments, as in PEP 723.
import { behavioursSchema, environmentShape, limitsSchema, osPolicySchema, reasonIn } from '@shared/schemas'
import { isScripted, PROFILES, type Settings, TYPE_CHECK_MODES } from '@shared/settings'
import { parse, stringify, TomlError } from 'smol-toml'
import { z } from 'zod'
import { FileError, type SessionDocument } from './document'
import { nearestWord } from './typos'

export type Format = 1 | 2

const NEWEST_FORMAT = 2
export const HEADER_START = /^#\s*\/\/\/\s*monty-playground\s*$/i
export const HEADER_END = /^#\s*\/\/\/\s*$/

const headerSchema = z.strictObject({
  format: z.literal([1, NEWEST_FORMAT]).optional(),
  profile: z.enum(PROFILES).optional(),
  'type-check': z.enum(TYPE_CHECK_MODES).optional(),
  'must-succeed': z.boolean().optional(),
  seed: z.int().nonnegative().optional(),
  limits: limitsSchema.optional(),
  stubs: behavioursSchema.optional(),
  os_policy: osPolicySchema.optional(),
  ...environmentShape,
})

const KNOWN_KEYS = [
  ...[headerSchema, limitsSchema as z.ZodObject, osPolicySchema].flatMap(({ shape }) => Object.keys(shape)),
  ...['delay_ms', 'raises', 'fail_on_call', 'replies'],
]
/** Read as text, because a JavaScript date would lose its microseconds and accept 30 February. */
const BARE_TIME = /^(\s*(?:os_policy(?:\.|\s*=\s*\{[^"]*?))?datetime\s*=\s*)(\d[\w:.+-]*(?: \d[\w:.+-]*)?)/
/** The times that TOML can hold without quotes. */
const QUOTED_TIME = /^datetime = "(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)"$/

/**
 * @param lines those between the two `# ///`
 * @param firstLine the first one's number in the file
 * @returns a null format if the header neither names one nor needs one
 */
export function readHeader(
  lines: string[],
  firstLine: number,
): Pick<SessionDocument, 'settings' | 'seed'> & { format: Format | null } {
  const toml = lines.map((line) => line.replace(/^# ?/, '').replace(BARE_TIME, '$1"$2"'))
  const table = parseToml(toml.join('\n'), firstLine)
  const lineOf = (key: PropertyKey[]) => firstLine + indexOfKey(lines, key)
  if (typeof table.format === 'number' && table.format > NEWEST_FORMAT) {
    const message = `the file has the newer format ${table.format}, and this Monty Playground reads up to ${NEWEST_FORMAT}. Update it to open the file`
    throw new FileError(message, lineOf(['format']))
  }
  const parsed = headerSchema.safeParse(table, { reportInput: true })
  if (!parsed.success) throw errorFor(parsed.error.issues[0] as z.core.$ZodIssue, lineOf)
  const {
    format,
    seed = null,
    'type-check': typeCheck,
    'must-succeed': mustSucceed,
    stubs,
    os_policy: osPolicy,
    ...rest
  } = parsed.data
  const settings: Settings = {
    profile: 'repl',
    limits: {},
    ...rest,
    behaviours: stubs ?? {},
    ...(typeCheck && { typeCheck }),
    ...(mustSucceed && { mustSucceed }),
    ...(osPolicy && { osPolicy }),
  }
  const newer = newerSetting(settings)
  if (newer && format === 1) throw new FileError(`"${newer.join('.')}" as it is here needs format = 2`, lineOf(newer))
  return { settings, seed, format: format ?? (newer ? 2 : null) }
}

/** The first of these settings that format 1 cannot hold, as its key in the header. */
function newerSetting({
  behaviours,
  answers,
  cwd,
  osPolicy,
  env,
  inputs,
  mounts,
  mustSucceed,
}: Settings): string[] | null {
  const [key] =
    Object.entries({ answers, cwd, os_policy: osPolicy, env, inputs, mounts, 'must-succeed': mustSucceed }).find(
      ([, set]) => set,
    ) ?? []
  const [scripted] = Object.entries(behaviours).find(([, behaviour]) => isScripted(behaviour)) ?? []
  return key ? [key] : scripted ? ['stubs', scripted] : null
}

/** Which of the header's lines sets this key or, failing that, starts its table. */
export function indexOfKey(lines: string[], key: PropertyKey[]): number {
  const namesIn = (line: string) =>
    [...(line.split('=')[0] ?? '').matchAll(/"([^"]*)"|'([^']*)'|[^\s#"'[\].]+/g)].map(
      ([bare, quoted, literal]) => quoted ?? literal ?? bare,
    )
  return key.reduce<number>((from, name) => {
    const found = lines.findIndex((line, at) => at >= from && namesIn(line).includes(String(name)))
    return Math.max(found, from)
  }, 0)
}

export function writeHeader({ settings, seed }: Pick<SessionDocument, 'settings' | 'seed'>): string {
  const unlessEmpty = (table: object = {}) => (Object.keys(table).length > 0 ? table : undefined)
  const table = {
    format: NEWEST_FORMAT,
    profile: settings.profile === 'repl' ? undefined : settings.profile,
    'type-check': settings.typeCheck,
    'must-succeed': settings.mustSucceed || undefined,
    seed: seed ?? undefined,
    answers: settings.answers,
    cwd: settings.cwd,
    mask_error_details: settings.mask_error_details,
    limits: unlessEmpty(settings.limits),
    stubs: unlessEmpty(settings.behaviours),
    env: settings.env,
    inputs: unlessEmpty(settings.inputs),
    mounts: unlessEmpty(settings.mounts),
  }
  const linesOf = (part: object) => stringify(part).split('\n').filter(Boolean)
  const policy = linesOf({ os_policy: unlessEmpty(settings.osPolicy) })
  const lines = [...linesOf(table), ...policy.map((line) => line.replace(QUOTED_TIME, 'datetime = $1'))]
  return ['# /// monty-playground', ...lines.map((line) => `# ${line}`), '# ///'].join('\n')
}

function errorFor(issue: z.core.$ZodIssue, lineOf: (key: PropertyKey[]) => number): FileError {
  const { code, path, input } = issue
  if (code === 'invalid_key')
    return new FileError(`bad key "${String(input)}" in [${String(path[0])}]: ${reasonIn(issue)}`, lineOf(path))
  if (code !== 'unrecognized_keys')
    return new FileError(`bad value ${JSON.stringify(input)} for "${path.join('.')}": ${issue.message}`, lineOf(path))
  const [key = ''] = issue.keys
  const meant = nearestWord(key, KNOWN_KEYS)
  const hint = meant === key ? '; it belongs in another table' : meant ? `; did you mean "${meant}"?` : ''
  return new FileError(`unknown key "${[...path, key].join('.')}" in the header${hint}`, lineOf([...path, key]))
}

function parseToml(toml: string, firstLine: number) {
  try {
    return parse(toml)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const reason = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')
    throw new FileError(`the header is not valid TOML: ${reason}`, firstLine + error.line - 1)
  }
}
