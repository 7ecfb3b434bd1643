// The settings of an agent's or a server's own code mode, as far as a session has them.
import { limitsSchema, osPolicySchema } from '@shared/schemas'
import { PROFILE_DEFAULTS, type ProfileName } from '@shared/settings'
import type { z } from 'zod'
import type { ToolOffer } from '../tool'
import type { DescribedOffer } from './python-process'

/** More than the suspensions of any session allow. */
const UNLIMITED_CALLS = 1_000_000

/** One that cannot be taken is named in a warning. */
export function hostSettingsIn(
  { limits = {}, osPolicy = {}, masksErrors }: DescribedOffer,
  profile: ProfileName,
): Required<Pick<ToolOffer, 'settings' | 'warnings'>> {
  const usual = PROFILE_DEFAULTS[profile]
  const warnings: string[] = []
  function taken<T extends object>(given: object, defaults: object, schema: z.ZodType<T>): T {
    const own = Object.entries(given).filter(([key, value]) => {
      if (value === (new Map(Object.entries(defaults)).get(key) ?? null)) return false
      const { success } = schema.safeParse({ [key]: value })
      if (!success) warnings.push(`Its code mode sets ${key} to ${value ?? 'no limit'}, which a session cannot.`)
      return success
    })
    return schema.parse(Object.fromEntries(own))
  }
  const bounded = limits.max_tool_calls === null ? { ...limits, max_tool_calls: UNLIMITED_CALLS } : limits
  const settings = {
    limits: taken(bounded, usual.limits, limitsSchema),
    osPolicy: taken(osPolicy, usual.osPolicy ?? {}, osPolicySchema),
    others: masksErrors ? { mask_error_details: true } : {},
  }
  return { settings, warnings }
}
