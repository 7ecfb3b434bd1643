// Every size that the playground refuses or cuts at. docs/limits.md lists them for users.

export const MAX_SOURCE_BYTES = 1_000_000
export const MAX_LIVE_CHECK_BYTES = 200_000
export const MAX_FILE_BYTES = 20_000_000
export const MAX_OUTPUT_CHARS = 200_000
export const MAX_OUTPUT_SEGMENTS = 2_000
export const MAX_VALUE_CHARS = 100_000
export const MAX_MESSAGE_CHARS = 10_000
export const MAX_FINDINGS = 200
export const FIRST_LOGGED_CALLS = 400
export const LAST_LOGGED_CALLS = 100
export const PAGE_SIZE = 100
export const MAX_IMPORT_BYTES = 5_000_000
export const MAX_REPLY_CHARS = 20_000
export const MAX_LISTED_FILES = 2_000
export const MAX_READ_LINES = 2_000
export const MAX_READ_CHARS = 100_000
export const MAX_TOOL_TEXT_CHARS = 1_000_000
export const MAX_TOOL_REPLY_BYTES = 50_000_000
export const MAX_TOOLS = 2_000
export const SERVER_START_SECS = 20
export const SERVER_CALL_SECS = 60
export const SERVED_AT_ONCE = 8
export const SERVED_MAX_SECS = 30
export const SERVED_MAX_MEMORY = 2 ** 29

/** What a host that sets no `max_suspensions` allows in one session. */
export const DEFAULT_HOST_SUSPENSIONS = 1_000

export function exceedsBytes(text: string, maxBytes: number): boolean {
  if (text.length > maxBytes) return true
  return text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes
}
