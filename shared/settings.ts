// What a session's author chooses: the header of a session file.

export const PROFILES = ['repl', 'python_repl', 'code-mode', 'pydantic-ai', 'fastmcp'] as const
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

const SHARE_TARGETS = ['html', 'markdown', 'ipynb'] as const
export type ShareTarget = (typeof SHARE_TARGETS)[number]
export const EXPORT_TARGETS = ['python', 'typescript', 'pyi', 'prompt', ...SHARE_TARGETS, 'handout'] as const
export type ExportTarget = (typeof EXPORT_TARGETS)[number]

export interface Export {
  text: string
  /** What it leaves out. */
  note: string | null
  /** How many secrets were masked in it, and where. */
  masked: string | null
  /** It holds all that real tools answered. */
  holdsRealData: boolean
}

export const MOUNT_MODES = ['ro', 'rw', 'overlay'] as const
export type MountMode = (typeof MOUNT_MODES)[number]

export const ANSWER_MODES = ['live', 'recorded'] as const
export type AnswerMode = (typeof ANSWER_MODES)[number]

/** Monty's own key names. */
export interface OsPolicy {
  /** An ISO time at which the clock stands still, or one of `POLICY_SOURCES`. */
  datetime?: string
  /** An IANA name, or an offset such as `+02:00`. */
  timezone?: string
  sleep?: PolicySource | 'zero'
  random_start?: PolicySource
}

/** `call_host` leaves it to the host. This one does such a sleep, and refuses the time and a start for `random`. */
export const POLICY_SOURCES = ['system', 'call_host'] as const
type PolicySource = (typeof POLICY_SOURCES)[number]

/** Monty's own key names. */
export interface Limits {
  max_feed_duration_secs?: number
  max_turn_duration_secs?: number
  max_memory?: number
  max_recursion_depth?: number
  max_suspensions?: number
  max_total_sleep_secs?: number
  gc_interval?: number
  /** For one snippet. It is a framework's limit, and not Monty's. */
  max_tool_calls?: number
  /** How many snippets in a row may fail before pydantic-ai ends the run. Here the session goes on, with a notice. */
  max_retries?: number
}

export interface StubBehaviour {
  delay_ms?: number
  /** A Python expression for the exception that every call raises or, with `fail_on_call`, that one. */
  raises?: string
  /** From 1, counted over the session. */
  fail_on_call?: number
  /** Python expressions, or `raise` statements, for the first calls. The stub answers those after them. */
  replies?: string[]
}

/** A key that is absent takes the profile's default. */
export interface Settings {
  profile: ProfileName
  typeCheck?: TypeCheckMode
  /** `test` fails if any snippet does, even as it is recorded. */
  mustSucceed?: boolean
  limits: Limits
  /** By qualified name: `send`, `tools.mail.send`, `Notebook.add`. */
  behaviours: Record<string, StubBehaviour>
  /** With `recorded`, the file's call lines answer before any stub or tool does. */
  answers?: AnswerMode
  osPolicy?: OsPolicy
  /** Without it the host refuses `os.environ`, as one with no OS handler does. */
  env?: Record<string, string>
  /** Python expressions, given with every snippet. */
  inputs?: Record<string, string>
  /** By their path in the sandbox. The first is the default working directory. */
  mounts?: Record<string, MountMode>
  cwd?: string
  /** FastMCP's option of that name: the model learns only that its program failed. */
  mask_error_details?: boolean
}

/** A setting that has the right form, and cannot be used all the same. */
export interface SettingProblem {
  /** As in the header: `['inputs', 'limit']`. */
  key: string[]
  message: string
}

export const DEFAULT_SETTINGS: Settings = { profile: 'repl', limits: {}, behaviours: {} }

const ROOMY: Limits = { max_feed_duration_secs: 10, max_memory: 2 ** 30 }

interface ProfileDefaults {
  label: string
  /** Which host it copies. */
  about: string
  /** Otherwise each snippet gets a fresh sandbox. */
  keepsState: boolean
  osPolicy?: OsPolicy
  typeCheck: TypeCheckMode
  limits: Limits
  /** How a snippet reaches the stubs, where that is not by calling them. */
  stubsNote?: string
}

export const PROFILE_DEFAULTS: Record<ProfileName, ProfileDefaults> = {
  repl: {
    label: 'REPL',
    about: 'a host of your own, where variables stay from one snippet to the next',
    keepsState: true,
    typeCheck: 'block',
    limits: ROOMY,
  },
  python_repl: {
    label: 'python_repl',
    about: 'a tool that runs each snippet alone, with no functions',
    keepsState: false,
    typeCheck: 'off',
    limits: { max_feed_duration_secs: 2, max_memory: 2 ** 25 },
    stubsNote: 'This profile has no host functions, so the stubs are not used.',
  },
  'code-mode': {
    label: 'Code Mode',
    about: "a coding agent's own call_tool host, which is neither framework",
    keepsState: false,
    typeCheck: 'block',
    limits: ROOMY,
    stubsNote: 'Each function is a tool: `await call_tool(name, arguments)`.',
  },
  'pydantic-ai': {
    label: 'pydantic-ai',
    about: "run_code in pydantic-ai's CodeMode",
    keepsState: true,
    typeCheck: 'block',
    limits: {
      max_feed_duration_secs: 30,
      max_memory: 2 ** 28,
      max_suspensions: 1_000,
      max_tool_calls: 100,
      max_retries: 3,
    },
    osPolicy: { datetime: 'call_host', sleep: 'call_host', random_start: 'call_host' },
    stubsNote: 'Each function is a tool: `await name(key=value)`. Its result arrives as JSON data.',
  },
  fastmcp: {
    label: 'FastMCP',
    about: "execute in FastMCP's CodeMode",
    keepsState: false,
    typeCheck: 'off',
    limits: { max_feed_duration_secs: 30, max_memory: 100_000_000, max_suspensions: 1_000, max_tool_calls: 50 },
    stubsNote:
      "Each function is a tool: `await call_tool(name, params)`. A list or a scalar arrives as `{'result': …}`.",
  },
}

export function isFramework(profile: ProfileName): boolean {
  return profile === 'pydantic-ai' || profile === 'fastmcp'
}

export function typeCheckOf(settings: Settings): TypeCheckMode {
  return settings.typeCheck ?? PROFILE_DEFAULTS[settings.profile].typeCheck
}

export function behaviourOf({ behaviours }: Settings, stubName: string): StubBehaviour {
  return (Object.hasOwn(behaviours, stubName) && behaviours[stubName]) || {}
}

/** Whether what it answers depends on how often it has been called. */
export function isScripted({ fail_on_call, replies }: StubBehaviour): boolean {
  return fail_on_call !== undefined || replies !== undefined
}

export function osPolicyOf(settings: Settings): OsPolicy {
  return { ...PROFILE_DEFAULTS[settings.profile].osPolicy, ...settings.osPolicy }
}

/** Whether a snippet that reads the clock gets the real time. */
export function hasRunningClock(settings: Settings): boolean {
  return (osPolicyOf(settings).datetime ?? 'system') === 'system'
}

export function limitsOf(settings: Settings): Limits {
  return { ...PROFILE_DEFAULTS[settings.profile].limits, ...settings.limits }
}
