// Makes each of a snippet's calls raise in turn, and says what the snippet had already changed when it died.
import type { EdgeCase, EdgeCaseSearch } from '@shared/authoring'
import { isKind } from '../../host/declarations/catalog'
import type { HostInterface } from '../../profiles/profile'
import type { Pipeline } from '../../run/pipeline'
import { isVerb, READING, wordsIn } from '../fakes/words'
import { edgeCaseOf, failureKey } from './failures'
import { callText, type SearchOptions } from './search'
import { type SeenCall, type ToTry, Trials } from './trials'

export async function findFailingCalls(
  pipeline: Pipeline,
  toTry: ToTry,
  { signal, onProgress }: SearchOptions = {},
): Promise<EdgeCaseSearch> {
  const { host } = toTry.request
  const trials = new Trials(pipeline, toTry, signal)
  const usual = await trials.run([])
  const found = new Map<string, EdgeCase>()
  for (const call of usual.calls) {
    if (signal?.aborted) break
    const replacements = [{ call, answer: { raises: `${exceptionOf(call, host)}('${call.name} failed')` } }]
    const trial = await trials.run(replacements)
    onProgress?.(trials.count)
    const key = failureKey(trial)
    if (!key || key === failureKey(usual)) continue
    const alreadyDone = trial.calls
      .filter((each) => each.answer !== undefined && mayChangeSomething(each, host))
      .map(callText)
    // Of the failures at one place, the one that leaves the most behind is the one to see.
    if (alreadyDone.length > (found.get(key)?.alreadyDone?.length ?? -1))
      found.set(key, {
        ...edgeCaseOf(trial, trial.isEndless ? 'endless' : 'crash', replacements, `if \`${callText(call)}\` raises`),
        alreadyDone,
      })
  }
  const isCutShort = Boolean(signal?.aborted) || usual.result.callCount > usual.calls.length
  return {
    edgeCases: [...found.values()],
    ownRaises: [],
    tries: trials.count,
    calls: usual.calls.length,
    unvaried: [],
    isCutShort,
  }
}

/** The one that its docstring names. */
function exceptionOf({ name }: SeenCall, { catalog }: HostInterface): string {
  const member = catalog.membersNamed(name).at(-1)
  const docstring = (isKind(member, 'function') && member.declaration.docstring) || ''
  return /\b[Rr]aises?\b[\s:`]+(\w+Error)\b/.exec(docstring)?.[1] ?? 'RuntimeError'
}

/** A real tool says whether it only reads. Of a stub there is only its name to go by. */
function mayChangeSomething({ name, answer }: SeenCall, { toolbox }: HostInterface): boolean {
  const words = wordsIn(name.replace(/.*\./, ''))
  const verb = words.find(isVerb)
  if (toolbox.tools.get(name)?.isReadOnly || (verb && READING.has(verb))) return false
  return (
    verb !== undefined ||
    answer === null ||
    words.length === 1 ||
    /^(cancel|close|charge|refund|pay|ship|approve|reject|archive|publish|notify|reserve|mark|merge)$/.test(
      words[0] ?? '',
    )
  )
}
