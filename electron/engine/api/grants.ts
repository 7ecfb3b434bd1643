// What a user can let a session reach outside its sandbox: folders, MCP servers and Python tools.
import type { ServerConfig } from '../host/tools/mcp/server-config'
import type { ToolSource } from '../host/tools/tool'

export { type FrameworkOffer, frameworkOffer } from '../exporting/framework-prompt'
export { describeEnvironment, describeTools, listTools } from '../exporting/prompt'
export { grantFolder } from '../host/os/grant-folder'
export { withLackedTools } from '../host/tools/absent-tools'
export { describeServer, readServers, type Servers, serversFromText } from '../host/tools/mcp/server-config'
export { interpreterFor, pythonOrigin } from '../host/tools/python/python-origin'
export { openPythonTools } from '../host/tools/python/python-tools'
export { withSavedTools } from '../host/tools/saved-tools'
export type { Approver, ToolSource } from '../host/tools/tool'
export { Toolbox } from '../host/tools/toolbox'
export { openWorkspace } from '../host/tools/workspace-tools'

/** The MCP SDK is slow to load, so that waits until a server is wanted. */
export async function connectServer(config: ServerConfig): Promise<ToolSource> {
  const client = await import('../host/tools/mcp/mcp-client')
  return client.connectServer(config)
}
