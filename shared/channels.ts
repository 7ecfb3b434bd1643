export const CHANNELS = { request: 'request', event: 'event', dropped: 'dropped' } as const
