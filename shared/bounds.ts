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
export const MAX_TRACE_BYTES = 100_000_000
export const MAX_REPLY_CHARS = 20_000
export const MAX_LISTED_FILES = 2_000
export const MAX_READ_LINES = 2_000
export const MAX_READ_CHARS = 100_000
export const MAX_TOOL_TEXT_CHARS = 1_000_000
export const MAX_TOOL_REPLY_BYTES = 50_000_000
export const MAX_TOOLS = 2_000
export const MAX_SESSION_FILES = 2_000
/** As they are written in the session file, which must stay under its own limit. */
export const MAX_SESSION_FILES_BYTES = 15_000_000
export const MAX_MOUNTED_FILE_BYTES = 200_000_000
export const MAX_FOLDER_ENTRIES = 200_000
export const MAX_SHOWN_FILE_BYTES = 1_000_000
export const MAX_PICTURE_BYTES = 20_000_000
export const MAX_CALL_LINES = 5_000
export const MAX_CALL_ARGUMENT_CHARS = 100_000
export const MAX_ANSWER_CHARS = 5_000_000
/** Of one snippet's call lines together. */
export const MAX_CALL_LINES_CHARS = 10_000_000
export const MAX_STEPS = 50_000
/** Of the variables in one snippet's `steps` in a report. */
export const MAX_LISTED_STEP_CHARS = 50_000_000
export const MAX_TABLE_ROWS = 200_000
export const MAX_TABLE_COLUMNS = 100
export const MAX_TABLE_CHARS = 30_000_000
export const SERVER_START_SECS = 20
export const SERVER_CALL_SECS = 60
export const SERVED_AT_ONCE = 8
export const SERVED_MAX_SECS = 30
export const SERVED_MAX_MEMORY = 2 ** 29

/** What a host that sets no `max_suspensions` allows in one session. */
export const DEFAULT_HOST_SUSPENSIONS = 1_000

/** What a host that sets no `memory_usage_limit` on a mount reads at once. */
export const DEFAULT_HOST_READ_BYTES = 50_000_000

export function exceedsBytes(text: string, maxBytes: number): boolean {
  if (text.length > maxBytes) return true
  return text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes
}
