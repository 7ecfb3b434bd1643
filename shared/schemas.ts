// Validation for what arrives from a file or from the window.
import { z } from 'zod'
import { isTimeZone, readTime } from './clock'
import { pathProblem } from './files'
import {
  ANSWER_MODES,
  type Limits,
  MOUNT_MODES,
  POLICY_SOURCES,
  PROFILES,
  type Settings,
  type StubBehaviour,
  TYPE_CHECK_MODES,
} from './settings'
import { HOST_TABS, type Layout, PANELS, PREFERENCE_RANGES, type Preferences, type Prompt, THEMES } from './workspace'

const DAY_SECS = 86_400
const seconds = z.number().positive().max(DAY_SECS)

export const limitsSchema: z.ZodType<Limits> = z.strictObject({
  max_feed_duration_secs: seconds.optional(),
  max_turn_duration_secs: seconds.optional(),
  max_memory: z.int().positive().optional(),
  // Deeper recursion can overflow the worker's own stack.
  max_recursion_depth: z.int().positive().max(100_000).optional(),
  max_suspensions: z.int().nonnegative().optional(),
  max_total_sleep_secs: z.number().nonnegative().max(DAY_SECS).optional(),
  gc_interval: z.int().positive().optional(),
  max_tool_calls: z.int().positive().optional(),
  max_retries: z.int().nonnegative().optional(),
})

const expression = z.string('it must be a Python expression in quotes, as in "3" or "\'EU\'"').trim().min(1)

export const behavioursSchema: z.ZodType<Record<string, StubBehaviour>> = z.record(
  z.string(),
  z.strictObject({
    delay_ms: z.number().nonnegative().max(600_000).optional(),
    raises: z.string().min(1).optional(),
    fail_on_call: z.int().positive().optional(),
    replies: z.array(expression).min(1).optional(),
  }),
)

export const sandboxPathSchema = z
  .string()
  .superRefine((path, context) => {
    const problem = pathProblem(path)
    if (problem) context.addIssue(problem)
  })
  .transform((path) => path.replace(/(?<=.)\/$/, ''))

export const osPolicySchema = z.strictObject({
  datetime: z
    .string()
    .refine(
      (text) => readTime(text) || POLICY_SOURCES.some((source) => source === text),
      'it must be a time that exists, written as in 2025-03-01T09:00:00Z',
    )
    .optional(),
  timezone: z
    .string()
    .refine(isTimeZone, 'it must be a time zone such as Europe/London, or an offset such as +02:00')
    .optional(),
  sleep: z.enum([...POLICY_SOURCES, 'zero']).optional(),
  random_start: z.enum(POLICY_SOURCES).optional(),
})

/** The settings that have the same key in a header. */
export const environmentShape = {
  answers: z.enum(ANSWER_MODES).optional(),
  cwd: sandboxPathSchema.optional(),
  mask_error_details: z.boolean().optional(),
  env: z
    .record(z.string().regex(/^[^=\0]+$/, 'a name cannot be empty or hold "="'), z.string('it must be text in quotes'))
    .optional(),
  inputs: z
    .record(z.string().regex(/^[\p{ID_Start}_]\p{ID_Continue}*$/u, 'an input needs a Python name'), expression)
    .optional(),
  mounts: z.record(sandboxPathSchema, z.enum(MOUNT_MODES)).optional(),
}

/** What is wrong, without the "Invalid key in record" that zod puts around a key's own problem. */
export function reasonIn(issue: z.core.$ZodIssue): string {
  return (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message
}

export const settingsSchema: z.ZodType<Settings> = z.strictObject({
  profile: z.enum(PROFILES),
  typeCheck: z.enum(TYPE_CHECK_MODES).optional(),
  mustSucceed: z.boolean().optional(),
  limits: limitsSchema,
  behaviours: behavioursSchema,
  osPolicy: osPolicySchema.optional(),
  ...environmentShape,
})

const percent = z.number().min(0).max(100)

export const layoutSchema: z.ZodType<Layout> = z.object({
  sidePercent: percent,
  stubsPercent: percent,
  panel: z.enum(PANELS),
  hostTab: z.enum(HOST_TABS).default('stubs'),
  stubModule: z.string().nullable(),
  isSideHidden: z.boolean().default(false),
  promptHeight: z.number().positive().nullable().default(null),
  isPromptFull: z.boolean().default(false),
})

export const promptSchema: z.ZodType<Prompt> = z.object({
  text: z.string(),
  isExample: z.boolean().optional(),
  edit: z.object({ index: z.int().nonnegative(), text: z.string() }).nullable(),
  setAside: z.array(z.string()).optional(),
})

const within = ({ min, max }: { min: number; max: number }) => z.int().min(min).max(max)

/** Every key is optional, so that stored preferences outlive the addition of new ones. */
export const preferencesSchema: z.ZodType<Partial<Preferences>> = z
  .object({
    theme: z.enum(THEMES),
    showsPreviews: z.boolean(),
    comparesWithCPython: z.boolean(),
    fontSize: within(PREFERENCE_RANGES.fontSize),
    zoomPercent: within(PREFERENCE_RANGES.zoomPercent),
    checkpointBudgetMb: within(PREFERENCE_RANGES.checkpointBudgetMb),
  })
  .partial()
