// `run_code` in pydantic-ai's CodeMode: one session that is kept, in which the tools are functions.
import { PROFILE_DEFAULTS } from '@shared/settings'
import { Catalog } from '../../host/declarations/catalog'
import type { Profile } from '../profile'
import { toolsOf } from '../tool-table'
import { PydanticAiBridge } from './bridge'
import { declare } from './declarations'
import { concludeSnippet, pydanticAiReply } from './reply'
import { allowWholeModels } from './tools'

export const PYDANTIC_AI: Profile = {
  keepsState: PROFILE_DEFAULTS['pydantic-ai'].keepsState,
  offer(own, toolbox) {
    const catalog = Catalog.of(toolbox.addedTo(own))
    return { catalog, toolbox, declared: declare(catalog, toolbox) }
  },
  isChecked: (isFirst, host) => isFirst && toolsOf(host).tools.size + host.catalog.moduleNames.length > 0,
  after: { time: 'restart', memory: 'restart', death: 'restart', suspensions: 'carry on' },
  bridge: (router, host) => new PydanticAiBridge(toolsOf(host), router),
  validate: allowWholeModels,
  reply: pydanticAiReply,
  conclude: concludeSnippet,
}
