// Validation for what arrives from a file or from the window.
import { z } from 'zod'
import { type Limits, PROFILES, type Settings, type StubBehaviour, TYPE_CHECK_MODES } from './settings'
import { type Layout, PANELS, PREFERENCE_RANGES, type Preferences, type Prompt, THEMES } from './workspace'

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
})

export const behavioursSchema: z.ZodType<Record<string, StubBehaviour>> = z.record(
  z.string(),
  z.strictObject({
    delay_ms: z.number().nonnegative().max(600_000).optional(),
    raises: z.string().min(1).optional(),
  }),
)

export const settingsSchema: z.ZodType<Settings> = z.strictObject({
  profile: z.enum(PROFILES),
  typeCheck: z.enum(TYPE_CHECK_MODES).optional(),
  limits: limitsSchema,
  behaviours: behavioursSchema,
})

const percent = z.number().min(0).max(100)

export const layoutSchema: z.ZodType<Layout> = z.object({
  sidePercent: percent,
  stubsPercent: percent,
  panel: z.enum(PANELS),
  stubModule: z.string().nullable(),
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
    fontSize: within(PREFERENCE_RANGES.fontSize),
    zoomPercent: within(PREFERENCE_RANGES.zoomPercent),
    checkpointBudgetMb: within(PREFERENCE_RANGES.checkpointBudgetMb),
  })
  .partial()
