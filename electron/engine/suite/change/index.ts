export { ChangedHost, type HostChange } from './changed-host'
export { tryChange } from './try-change'
