// What a session's author chooses: the header of a session file.

export const PROFILES = ['repl', 'python_repl', 'code-mode'] as const
export type ProfileName = (typeof PROFILES)[number]

export const TYPE_CHECK_MODES = ['block', 'warn', 'off'] as const
export type TypeCheckMode = (typeof TYPE_CHECK_MODES)[number]

export const DIAGNOSTIC_FORMATS = [
  'full',
  'concise',
  'azure',
  'json',
  'jsonlines',
  'rdjson',
  'pylint',
  'gitlab',
  'github',
] as const
export type DiagnosticFormat = (typeof DIAGNOSTIC_FORMATS)[number]

export const EXPORT_TARGETS = ['python', 'typescript', 'pyi', 'prompt'] as const
export type ExportTarget = (typeof EXPORT_TARGETS)[number]

/** Monty's own key names. */
export interface Limits {
  max_feed_duration_secs?: number
  max_turn_duration_secs?: number
  max_memory?: number
  max_recursion_depth?: number
  max_suspensions?: number
  max_total_sleep_secs?: number
  gc_interval?: number
}

export interface StubBehaviour {
  delay_ms?: number
  /** A Python expression for the exception that every call raises. */
  raises?: string
}

/** A key that is absent takes the profile's default. */
export interface Settings {
  profile: ProfileName
  typeCheck?: TypeCheckMode
  limits: Limits
  /** By qualified name: `send`, `tools.mail.send`, `Notebook.add`. */
  behaviours: Record<string, StubBehaviour>
}

export const DEFAULT_SETTINGS: Settings = { profile: 'repl', limits: {}, behaviours: {} }

const ROOMY: Limits = { max_feed_duration_secs: 10, max_memory: 2 ** 30 }

export const PROFILE_DEFAULTS: Record<ProfileName, { label: string; typeCheck: TypeCheckMode; limits: Limits }> = {
  repl: { label: 'REPL', typeCheck: 'block', limits: ROOMY },
  python_repl: { label: 'python_repl', typeCheck: 'off', limits: { max_feed_duration_secs: 2, max_memory: 2 ** 25 } },
  'code-mode': { label: 'Code Mode', typeCheck: 'block', limits: ROOMY },
}

export function typeCheckOf(settings: Settings): TypeCheckMode {
  return settings.typeCheck ?? PROFILE_DEFAULTS[settings.profile].typeCheck
}

export function behaviourOf({ behaviours }: Settings, stubName: string): StubBehaviour {
  return (Object.hasOwn(behaviours, stubName) && behaviours[stubName]) || {}
}

export function limitsOf(settings: Settings): Limits {
  return { ...PROFILE_DEFAULTS[settings.profile].limits, ...settings.limits }
}
