// The `# /// monty-playground` block: TOML in comments, as in PEP 723.
import { behavioursSchema, limitsSchema } from '@shared/schemas'
import { PROFILES, TYPE_CHECK_MODES } from '@shared/settings'
import { parse, stringify, TomlError } from 'smol-toml'
import { z } from 'zod'
import { FileError, FORMAT, type SessionDocument } from './document'
import { nearestWord } from './spelling'

export type Header = Pick<SessionDocument, 'settings' | 'seed'>

export const HEADER_START = /^#\s*\/\/\/\s*monty-playground\s*$/i
export const HEADER_END = /^#\s*\/\/\/\s*$/

const headerSchema = z.strictObject({
  format: z.literal(FORMAT).optional(),
  profile: z.enum(PROFILES).optional(),
  'type-check': z.enum(TYPE_CHECK_MODES).optional(),
  seed: z.int().nonnegative().optional(),
  limits: limitsSchema.optional(),
  stubs: behavioursSchema.optional(),
})

const KNOWN_KEYS = [
  ...Object.keys(headerSchema.shape),
  ...Object.keys((limitsSchema as z.ZodObject).shape),
  'delay_ms',
  'raises',
]

/** @param lines those between the two `# ///` @param firstLine the first one's number in the file */
export function readHeader(lines: string[], firstLine: number): Header {
  const toml = lines.map((line) => line.replace(/^# ?/, ''))
  const table = parseToml(toml.join('\n'), firstLine)
  const lineOf = (key: PropertyKey | undefined) =>
    firstLine +
    Math.max(
      toml.findIndex((line) =>
        line
          .split('=')[0]
          ?.split(/[\s"'[\].]+/)
          .includes(String(key)),
      ),
      0,
    )
  if (typeof table.format === 'number' && table.format > FORMAT) {
    const message = `the file has the newer format ${table.format}, and this Monty Playground reads up to ${FORMAT}. Update it to open the file`
    throw new FileError(message, lineOf('format'))
  }
  const parsed = headerSchema.safeParse(table, { reportInput: true })
  if (parsed.success) {
    const { profile = 'repl', 'type-check': typeCheck, limits = {}, stubs: behaviours = {}, seed = null } = parsed.data
    return { settings: { profile, ...(typeCheck && { typeCheck }), limits, behaviours }, seed }
  }
  const [issue] = parsed.error.issues
  if (issue?.code !== 'unrecognized_keys') {
    throw new FileError(
      `bad value ${JSON.stringify(issue?.input)} for "${issue?.path.join('.')}": ${issue?.message}`,
      lineOf(issue?.path.at(-1)),
    )
  }
  const [key = ''] = issue.keys
  const meant = nearestWord(key, KNOWN_KEYS)
  const hint = meant === key ? '; it belongs in another table' : meant ? `; did you mean "${meant}"?` : ''
  throw new FileError(`unknown key "${[...issue.path, key].join('.')}" in the header${hint}`, lineOf(key))
}

export function writeHeader({ settings: { profile, typeCheck, limits, behaviours }, seed }: Header): string {
  const table = {
    format: FORMAT,
    profile: profile === 'repl' ? undefined : profile,
    'type-check': typeCheck,
    seed: seed ?? undefined,
    limits: Object.keys(limits).length > 0 ? limits : undefined,
    stubs: Object.keys(behaviours).length > 0 ? behaviours : undefined,
  }
  const lines = stringify(table).split('\n').filter(Boolean)
  return ['# /// monty-playground', ...lines.map((line) => `# ${line}`), '# ///'].join('\n')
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
