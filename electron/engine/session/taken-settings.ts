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
  const taken: TakenSettings = {
    profile,
    limits: merged('limits'),
    osPolicy: merged('osPolicy'),
    others: merged('others'),
  }
  if (isDeepStrictEqual(taken, before) || (stating.length === 0 && profile === (before?.profile ?? profile)))
    return null
  const changed = withParts(
    settings,
    combined(partsOf(settings), (own, key) => ({ ...without(own, before?.[key]), ...taken[key] })),
  )
  const named = Object.entries({ ...taken.limits, ...taken.osPolicy, ...taken.others }).map((pair) => pair.join(' = '))
  const isNews = !isDeepStrictEqual(partsOf(changed), partsOf(settings))
  const from = stating.map(({ name }) => name).join(' and ')
  const notice = isNews && named.length > 0 ? `Taken from the code mode of ${from}: ${named.join(', ')}.` : null
  return { taken, settings: isNews ? changed : settings, notice }
}

/** With those of the taken settings that the user has not changed since. @param now the session's own */
export function withTaken(settings: Settings, taken: TakenSettings, now: Settings): Settings {
  const inForce = combined(taken, (part, key) => without(part, without(part, partsOf(now)[key])))
  return withParts(
    settings,
    combined(partsOf(settings), (own, key) => ({ ...own, ...inForce[key] })),
  )
}

function partsOf({ limits, osPolicy = {}, mask_error_details }: Settings): HostSettings {
  return { limits, osPolicy, others: mask_error_details === undefined ? {} : { mask_error_details } }
}

function withParts(
  { osPolicy: _policy, mask_error_details: _masks, ...rest }: Settings,
  { limits, osPolicy, others }: HostSettings,
): Settings {
  return { ...rest, ...others, limits, ...(Object.keys(osPolicy).length > 0 && { osPolicy }) }
}

function combined(parts: HostSettings, change: (part: object, key: keyof HostSettings) => object): HostSettings {
  return {
    limits: change(parts.limits, 'limits'),
    osPolicy: change(parts.osPolicy, 'osPolicy'),
    others: change(parts.others, 'others'),
  }
}

/** Without the keys that `other` has with the same value. */
function without(table: object, other: object = {}): object {
  const others = new Map(Object.entries(other))
  return Object.fromEntries(Object.entries(table).filter(([key, value]) => others.get(key) !== value))
}
