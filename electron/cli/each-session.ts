// `run` and `check` on one file, or on each of several.
import type { StubFinding } from '@shared/findings'
import { displayName, type Session } from '../engine/api'
import { EXIT } from './exit'
import { withToolbox } from './grants'
import { findingJson, printJson } from './json'
import { type Input, openInput, readInput, type SessionOptions, withEngine } from './options'
import { asUnreadable, filesAmong, isFolder, type UnreadableFile } from './paths'
import { say, warn } from './text'

export interface SessionOutcome {
  hasFailed: boolean
  stubFindings: StubFinding[]
  /** For the JSON. */
  snippets: object[]
}

/** @returns the exit status */
export async function eachSession(
  paths: string[],
  verb: string,
  options: SessionOptions,
  work: (session: Session, input: Input) => Promise<SessionOutcome>,
): Promise<number> {
  const [first = ''] = paths
  const only = paths.length === 1 && !(await isFolder(first)) && (await readInput(first, options))
  const files = only ? [] : await filesAmong(paths, verb)
  return withEngine(options.monty, (engine) =>
    withToolbox(options, 'person', async (toolbox) => {
      const monty = engine.runtime.version
      if (only) {
        const outcome = await work(await openInput(engine, only, toolbox), only)
        if (options.json) printJson({ monty, ...outcomeJson(outcome) })
        return outcome.hasFailed ? EXIT.failed : EXIT.ok
      }
      const workOn = async (path: string) => {
        const input = await readInput(path, options)
        const session = await openInput(engine, input, toolbox)
        if (!options.json) say(`== ${displayName(path)}`)
        return { file: displayName(path), ...(await work(session, input).finally(() => session.dispose())) }
      }
      const outcomes: ((SessionOutcome & { file: string }) | UnreadableFile)[] = []
      for (const file of files) {
        const outcome = 'path' in file ? await workOn(file.path).catch(asUnreadable(file.path)) : file
        if ('error' in outcome) warn(`error: ${outcome.error}`)
        outcomes.push(outcome)
      }
      if (options.json)
        printJson({
          monty,
          files: outcomes.map((each) => ('error' in each ? each : { file: each.file, ...outcomeJson(each) })),
        })
      if (outcomes.some((each) => 'error' in each)) return EXIT.badUsage
      return outcomes.some((each) => 'hasFailed' in each && each.hasFailed) ? EXIT.failed : EXIT.ok
    }),
  )
}

function outcomeJson({ stubFindings, snippets }: SessionOutcome): object {
  return { stubFindings: stubFindings.map((found) => ({ ...findingJson(found), module: found.module })), snippets }
}
