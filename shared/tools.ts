// Real tools, as the window sees them. They are granted to one tab, and never stored.

export interface GrantedTools {
  sources: { kind: 'folder' | 'server'; name: string; detail: string; tools: string[] }[]
  isReadOnly: boolean
  /** A call that waits while the user reads its diff. */
  review: { tool: string; detail: string } | null
}

export const NO_TOOLS: GrantedTools = { sources: [], isReadOnly: false, review: null }
