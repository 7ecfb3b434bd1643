// Code Mode: a fresh sandbox for each program, whose only way out is `await call_tool(name, arguments)`.
import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { weakMemo } from '../../memo'
import type { Profile } from '../profile'
import type { Toolbox } from '../../host/tools/toolbox'
import { Bridge } from './bridge'
import { BRIDGE, Catalogue } from './tool-table'
import { declareBridge } from './declarations'
import { codeModeReply } from './reply'
import { validate } from './validation'

/** So that the checks which read the stubs know the name, and that it must be awaited. */
const BRIDGE_STUB = `async def ${BRIDGE}(name: str, arguments: dict) -> dict: return {}`

export function codeModeProfile(toolbox: Toolbox): Profile {
  const catalogueOf = weakMemo((stubs: Stubs) => new Catalogue(stubs, toolbox))
  return {
    keepsState: false,
    stubsFor: weakMemo((own: Stubs) => {
      const stubs = toolbox.addedTo(own)
      return withStubFile(stubs, null, `${stubSource(stubs, null)}\n${BRIDGE_STUB}\n`)
    }),
    declare: weakMemo((stubs: Stubs) => declareBridge(catalogueOf(stubs))),
    validate: (draft) => validate(catalogueOf(draft.stubs), draft),
    start: (setting, useTool) => new Bridge(catalogueOf(setting.catalog.stubs), setting, toolbox.caller(useTool)),
    reply: codeModeReply,
  }
}
