import type { Backend } from '../backend'
import type { ExchangeLog } from '../exchanges'
import type { Toolbox } from './toolbox'

interface ToolAccess {
  /** Otherwise only the journal answers, and a call that is not in it goes on to the tool's stub. */
  isLive: boolean
  signal?: AbortSignal
}

export function toolBackend(toolbox: Toolbox, exchanges: ExchangeLog, { isLive, signal }: ToolAccess): Backend {
  return {
    async call(call) {
      const { target, arguments: given, match, refusal } = call
      const tool = toolbox.tools.get(target.name)
      const direct = tool?.validates ? call.direct : undefined
      if (!tool || call.isScripted || (!direct && (refusal || match.misfit))) return null
      const recalled = exchanges.recall(call, 'toolReply')
      if (recalled) return { answeredBy: 'tool', served: recalled }
      if (!isLive) {
        call.isFaked = true
        return null
      }
      const served = toolbox.call(tool, given, signal, direct?.arguments).then((delivered) => {
        const toolReply = direct?.asStubAnswer?.(delivered) ?? delivered
        if (!signal?.aborted) exchanges.keep(call, { toolReply })
        return toolReply
      })
      const onSettled = async (delayMs: number) => exchanges.keep(call, { toolReply: { ...(await served), delayMs } })
      return { answeredBy: 'tool', served, onSettled }
    },
  }
}
