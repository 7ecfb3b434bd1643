export const EXIT = { ok: 0, failed: 1, badUsage: 2 } as const

/** The message is all that the user sees. */
export class UsageError extends Error {}
