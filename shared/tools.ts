// Real tools, as the window sees them. They are granted to one tab, which remembers only where they came from.

export type ToolOrigin =
  | { kind: 'folder'; path: string }
  | { kind: 'python'; path: string; object: string; python?: string }
  /** From the config file at `path`, or else from `json`, which is null if it held a secret. */
  | { kind: 'server'; name: string; path?: string; json: string | null }

export interface GrantedTools {
  sources: {
    kind: ToolOrigin['kind']
    name: string
    detail: string
    tools: string[]
    warnings: string[]
    notes: string[]
  }[]
  /** Those by which the tools are scripted and paused at. */
  stubNames: string[]
  /** The names of the sources that the tab had before a restart, and does not have now. */
  remembered: string[]
  isReadOnly: boolean
  /** Changes whenever a tool may have. */
  revision: number
  /** A call that waits while the user reads its diff. */
  review: { tool: string; detail: string } | null
}

/** A tool in the list from which one can be called by hand. */
export interface ListedTool {
  name: string
  /** That of its stub, by which it is scripted and paused at. */
  stubName: string
  about: string
  isReadOnly: boolean
  /** A call under the session's profile, with made-up arguments. */
  code: string
}

export const NO_TOOLS: GrantedTools = {
  sources: [],
  stubNames: [],
  remembered: [],
  isReadOnly: false,
  revision: 0,
  review: null,
}
