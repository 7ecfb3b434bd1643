// What a user can let a session reach outside its sandbox: folders, MCP servers and Python tools.
import { onFirstUse } from './on-first-use'

export { type FrameworkOffer, frameworkOffer } from '../exporting/framework-prompt'
export { describeEnvironment, describeTools, listTools } from '../exporting/host-text'
export { grantFolder } from '../host/os/grant-folder'
export { withLackedTools } from '../host/tools/absent-tools'
export { describeServer, readServers, type Servers, serversFromText } from '../host/tools/mcp/server-config'
export { interpreterFor, pythonOrigin } from '../host/tools/python/python-origin'

export { withSavedTools } from '../host/tools/saved-tools'
export type { Approver, ToolSource } from '../host/tools/tool'
export { Toolbox } from '../host/tools/toolbox'
export const connectServer = onFirstUse(async () => (await import('../host/tools/mcp/mcp-client')).connectServer)
export const openPythonTools = onFirstUse(
  async () => (await import('../host/tools/python/python-tools')).openPythonTools,
)
export const openWorkspace = onFirstUse(async () => (await import('../host/tools/workspace-tools')).openWorkspace)
