// A connected agent's or server's own limits and clock become the session's settings, so that they are shown, can be
// changed, and are saved with the results that rest on them.
import { isDeepStrictEqual } from 'node:util'
import type { ProfileName, Settings } from '@shared/settings'
import type { HostSettings } from '../host/tools/tool'
import type { Toolbox } from '../host/tools/toolbox'

export interface TakenSettings extends HostSettings {
  profile: ProfileName
}

/**
 * null if there is nothing new. They stay when the tools go, and make way when the file or the profile changes.
 * @param before those that were last taken
 */
export function takeSettings(settings: Settings, toolbox: Toolbox, before: TakenSettings | null) {
  const { profile } = settings
  const stating = toolbox.under(profile).sources.filter((source) => source.settings)
  const merged = <K extends keyof HostSettings>(key: K): HostSettings[K] =>
    Object.assign({}, ...stating.map((source) => source.settings?.[key]))
  const taken: TakenSettings = { profile, limits: merged('limits'), osPolicy: merged('osPolicy') }
  if (isDeepStrictEqual(taken, before) || (stating.length === 0 && profile === (before?.profile ?? profile)))
    return null
  const changed = withTaken(
    {
      ...settings,
      limits: without(settings.limits, before?.limits),
      osPolicy: without(settings.osPolicy, before?.osPolicy),
    },
    taken,
  )
  const named = Object.entries({ ...taken.limits, ...taken.osPolicy }).map((pair) => pair.join(' = '))
  const isNews = !isDeepStrictEqual(changed, withTaken(settings, null))
  const from = stating.map(({ name }) => name).join(' and ')
  const notice = isNews && named.length > 0 ? `Taken from the code mode of ${from}: ${named.join(', ')}.` : null
  return { taken, settings: isNews ? changed : settings, notice }
}

/** Those of the taken settings that the user has not changed since. */
export function stillInForce(taken: TakenSettings | null, { limits, osPolicy = {} }: Settings): HostSettings | null {
  return (
    taken && {
      limits: without(taken.limits, without(taken.limits, limits)),
      osPolicy: without(taken.osPolicy, without(taken.osPolicy, osPolicy)),
    }
  )
}

export function withTaken({ osPolicy: own, ...settings }: Settings, taken: HostSettings | null): Settings {
  const osPolicy = { ...own, ...taken?.osPolicy }
  return {
    ...settings,
    limits: { ...settings.limits, ...taken?.limits },
    ...(Object.keys(osPolicy).length > 0 && { osPolicy }),
  }
}

/** Without the keys that `other` has with the same value. */
function without<T extends object>(table: T | undefined, other: T | undefined): Partial<T> {
  const kept: Partial<T> = { ...table }
  for (const key in other) if (kept[key] === other[key]) delete kept[key]
  return kept
}
