// Reads what another client has asked of `monty subprocess`: the way back from requests.ts.
import type { Limits, OsPolicy } from '@shared/settings'
import * as wire from './generated/protocol'
import { readValues, ValueTooLarge } from './read-values'
import { MISSING, type Outcome, type Request, raised, returned } from './requests'
import type { Value } from './values'
import { decode, NO_BYTES } from './wire'

export interface Configuration {
  limits: Limits
  isChecked: boolean
  stubs: string
  osPolicy: OsPolicy
  /** Where `random` starts, if the playground can start it there too. */
  seed: number | null
}

/** A `Configure` may bring the session's first request along. One that we have no use for is left out. */
export function decodeRequest(frame: Uint8Array): { configuration?: Configuration; request?: Request } {
  const message = decode(wire.readRequest, frame)
  const { configure } = message
  if (!configure) return { request: requestOf(message) }
  return { configuration: configurationOf(configure), request: requestOf(configure) }
}

function requestOf(message: Partial<wire.Request>): Request | undefined {
  const { feed, resumeCall, resumeLookup, resumeFutures, load, dump, reset } = message
  if (feed) {
    const at = valuesIn(feed.values)
    const inputs = Object.fromEntries(feed.inputs.map(({ name, value }) => [name, at(value)]))
    return { kind: 'feed', code: feed.code, inputs, skipTypeCheck: feed.skipTypeCheck, cwd: feed.cwd }
  }
  if (resumeCall) {
    const { callId, result, values } = resumeCall
    const outcome = result?.kind === 'future' ? ({ kind: 'future' } as const) : outcomeOf(result, valuesIn(values))
    return { kind: 'resumeCall', callId, outcome }
  }
  if (resumeLookup) return { kind: 'resumeLookup', outcome: outcomeOf(resumeLookup, valuesIn(resumeLookup.values)) }
  if (resumeFutures) {
    const at = valuesIn(resumeFutures.values)
    const settled = resumeFutures.results.map(({ callId, result }) => ({ callId, outcome: outcomeOf(result, at) }))
    return { kind: 'resumeFutures', settled }
  }
  if (load) return { kind: 'load', state: load.state ?? NO_BYTES }
  return dump ? { kind: 'dump' } : reset && { kind: 'reset' }
}

/** A value that is too large to take in becomes one that cannot be written, so that no file claims to hold it. */
function valuesIn(arena: Uint8Array | undefined): (index: number) => Value {
  try {
    return readValues(arena)
  } catch (error) {
    if (error instanceof ValueTooLarge) return () => ({ kind: 'repr', text: '<too large>' })
    throw error
  }
}

function outcomeOf(result: wire.CallResult | wire.ResumeLookup | undefined, at: (index: number) => Value): Outcome {
  if (result?.kind === 'value') return returned(at(result.value))
  if (result?.exception) return raised(result.exception.type, result.exception.text)
  return result && 'moduleFile' in result && result.moduleFile ? { ...result.moduleFile, kind: 'moduleFile' } : MISSING
}

function configurationOf({ limits, typeCheck, stubs, osPolicy }: wire.Configure): Configuration {
  const secs = (micros = 0) => micros / 1e6
  const all: Limits = {
    max_feed_duration_secs: secs(limits?.feedMicros),
    max_turn_duration_secs: secs(limits?.turnMicros),
    max_memory: limits?.memoryBytes,
    max_recursion_depth: limits?.recursionDepth,
    max_suspensions: limits?.suspensions,
    max_total_sleep_secs: secs(limits?.sleepMicros),
    gc_interval: limits?.gcInterval,
  }
  const seed = osPolicy?.seed?.str ?? ''
  return {
    limits: Object.fromEntries(Object.entries(all).filter(([, amount]) => amount)),
    isChecked: typeCheck,
    stubs,
    osPolicy: osPolicy ? policyOf(osPolicy) : {},
    seed: /^[1-9]\d{0,14}$/.test(seed) ? Number(seed) : null,
  }
}

function policyOf({ fixedClock, hostClock, zone, sleep, hostRandom }: wire.OsPolicy): OsPolicy {
  const timezone = zone?.named || (zone?.fixed?.offsetSeconds && formatOffset(zone.fixed.offsetSeconds))
  const fraction = fixedClock?.microsecond ? `.${String(fixedClock.microsecond).padStart(6, '0')}` : ''
  return {
    ...(hostClock && { datetime: 'call_host' }),
    ...(fixedClock && {
      datetime: `${new Date(fixedClock.unixSeconds * 1000).toISOString().slice(0, 19)}${fraction}Z`,
    }),
    ...(timezone && { timezone }),
    ...(sleep?.host && { sleep: 'call_host' }),
    ...(sleep?.zero && { sleep: 'zero' }),
    ...(hostRandom && { random_start: 'call_host' }),
  }
}

function formatOffset(seconds: number): string {
  return `${seconds < 0 ? '-' : '+'}${new Date(Math.abs(seconds) * 1000).toISOString().slice(11, 16)}`
}
