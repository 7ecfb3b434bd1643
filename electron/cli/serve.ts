// An MCP server on stdio that runs an agent's code. Standard output is the protocol's.
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { SERVED_MAX_SECS } from '@shared/bounds'
import { isFramework } from '@shared/settings'
import { snippet } from '@shared/transcript'
import { randomSeed } from '../engine/api'
import { EXIT } from './exit'
import { withToolbox } from './grants'
import { openInput, readInput, type SessionOptions, withEngine } from './options'
import type { SavingOptions } from './saving'
import { ServedFile } from './served-file'
import { serverFor } from './served-tools'

export async function serve(
  path: string | undefined,
  options: SessionOptions & SavingOptions & { record?: string },
): Promise<number> {
  const input = await readInput(path ?? null, options)
  return withEngine(options.monty, (engine) =>
    withToolbox(options, 'agent', async (toolbox) => {
      const opened = await openInput(engine, input, toolbox)
      const document = { ...input.document, settings: opened.view.settings }
      await opened.dispose()
      const seed = document.seed ?? randomSeed()
      const file = options.record
        ? await ServedFile.open(options.record, { ...document, seed }, toolbox, options)
        : null
      const serving = engine.serve(document, toolbox, file?.nextSeed ?? seed)
      const offered = { ...document, stubs: toolbox.under(document.settings.profile).addedTo(document.stubs) }
      const server = serverFor(
        offered,
        toolbox,
        engine.runtime.version,
        async ({ source, settings, title, signal, restarts }) => {
          const limits = { max_total_sleep_secs: SERVED_MAX_SECS, ...settings.limits }
          const answering = serving.answer(source, { ...settings, limits }, signal, restarts)
          const before = restarts ? [snippet('', { kind: 'restart' })] : []
          await file?.add(
            answering.then(({ cell, offered }) => ({ cells: [...before, { ...cell, title }], offered })),
            settings.profile,
          )
          const { reply } = await answering
          const text = typeof reply.text === 'string' ? reply.text : JSON.stringify(reply)
          // A client would hand its model the structured content, where the framework's model gets only the text.
          const structured = !isFramework(settings.profile) && { structuredContent: reply }
          return { content: [{ type: 'text', text }], ...structured, isError: !reply.ok }
        },
      )
      await server.connect(new StdioServerTransport())
      await new Promise((ended) => {
        process.stdin.once('end', ended)
        // A client may follow the one with the other at once.
        if (file) process.once('SIGTERM', ended)
      })
      await server.close()
      await file?.close(engine)
      return EXIT.ok
    }),
  )
}
