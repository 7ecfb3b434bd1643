// Code Mode: a fresh sandbox for each program, whose only way out is `await call_tool(name, arguments)`.
import { PROFILE_DEFAULTS } from '@shared/settings'
import type { Profile } from '../profile'
import { catalogWithBridge, ToolTable, toolsOf } from '../tool-table'
import { CodeModeBridge } from './bridge'
import { declareBridge } from './declarations'
import { codeModeReply } from './reply'
import { validate } from './validation'

export const CODE_MODE: Profile = {
  keepsState: PROFILE_DEFAULTS['code-mode'].keepsState,
  offer(own, toolbox) {
    const catalog = catalogWithBridge(toolbox.addedTo(own))
    return { catalog, toolbox, declared: declareBridge(new ToolTable(catalog, toolbox)) }
  },
  validate: (snippet) => validate(toolsOf(snippet.host), snippet),
  bridge: (router, host) => new CodeModeBridge(toolsOf(host), router),
  reply: codeModeReply,
}
