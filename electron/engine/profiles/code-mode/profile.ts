// Code Mode: a fresh sandbox for each program, whose only way out is `await call_tool(name, arguments)`.
import { stubSource, withStubFile } from '@shared/stubs'
import { Catalog } from '../../host/declarations/catalog'
import { weakMemo } from '../../memo'
import type { HostInterface, Profile } from '../profile'
import { CodeModeBridge } from './bridge'
import { declareBridge } from './declarations'
import { codeModeReply } from './reply'
import { BRIDGE, ToolTable } from './tool-table'
import { validate } from './validation'

/** So that the checks which read the stubs know the name, and that it must be awaited. */
const BRIDGE_STUB = `async def ${BRIDGE}(name: str, arguments: dict) -> dict: return {}`

const toolsOf = weakMemo(({ catalog, toolbox }: HostInterface) => new ToolTable(catalog, toolbox))

export const CODE_MODE: Profile = {
  keepsState: false,
  offer(own, toolbox) {
    const stubs = toolbox.addedTo(own)
    const catalog = Catalog.of(withStubFile(stubs, null, `${stubSource(stubs, null)}\n${BRIDGE_STUB}\n`))
    return { catalog, toolbox, declared: declareBridge(new ToolTable(catalog, toolbox)) }
  },
  validate: (snippet) => validate(toolsOf(snippet.host), snippet),
  bridge: (router, host) => new CodeModeBridge(toolsOf(host), router),
  reply: codeModeReply,
}
