// The instant at which a session's clock stands still, and its time zone.

export interface FixedTime {
  unixSeconds: number
  microsecond: number
  /** Of the time as it was written. One with no offset is UTC, as in the official client. */
  offsetSeconds: number
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,9}))?)? ?(Z|[+-]\d\d:?\d\d)?)?$/i

/** null unless it is an ISO date or time that exists. */
export function readTime(text: string): FixedTime | null {
  const [, date, clock = '00:00', seconds = ':00', fraction = '', zone = 'Z'] = ISO_TIME.exec(text) ?? []
  const wallTime = `${date}T${clock}${seconds}`
  const asUtc = new Date(`${wallTime}Z`)
  const offsetSeconds = /z/i.test(zone) ? 0 : readOffset(zone)
  // JavaScript takes 30 February for a day in March.
  if (offsetSeconds === null || asUtc.toJSON()?.slice(0, 19) !== wallTime || date?.startsWith('0000')) return null
  const microsecond = Number(fraction.padEnd(6, '0').slice(0, 6))
  return { unixSeconds: asUtc.getTime() / 1000 - offsetSeconds, microsecond, offsetSeconds }
}

/** The seconds in an offset such as `+02:00`, or null if it is not one. */
export function readOffset(text: string): number | null {
  const [, sign, hours, minutes] = /^([+-])([01]\d|2[0-3]):?([0-5]\d)$/.exec(text) ?? []
  return sign ? Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60) : null
}

export function isTimeZone(name: string): boolean {
  try {
    return readOffset(name) !== null || Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
  } catch {
    return false
  }
}

/** To the second, in UTC. */
export function formatTime(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`
}
