export const CHANNELS = { start: 'start', request: 'request', event: 'event', dropped: 'dropped' } as const

/** Starts the app with no window, as the command line's CPython. */
export const CPYTHON_SERVER_FLAG = '--serve-cpython'
