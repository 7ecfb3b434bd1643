// Answers one call to a stub: by the user, by its body or with a generated value, checked against its contract.
import type { Call, Place } from '@shared/results'
import type { StubBehaviour } from '@shared/settings'
import { clip } from '@shared/text'
import type { Decision } from '@shared/transcript'
import type { CallArguments } from '../monty/events'
import type { Answer } from '../monty/futures'
import { repr, reprArguments } from '../monty/repr'
import { type Outcome, raised } from '../monty/requests'
import type { Value } from '../monty/values'
import type { Bodies, Served } from './bodies/bodies'
import { type CallLog, LOGGED_CHARS } from './call-log'
import type { Catalog } from './declarations/catalog'
import { CannotGenerate } from './generate/generate'
import { generateResult, type Match, matchCall, newContract } from './declarations/signature'
import type { Target } from './declarations/targets'

export interface ToolAnswer {
  outcome: Outcome
  /** What a tool that failed had to show all the same. */
  partial?: Value
  /** How the reply was cut, if it was. */
  cut?: string
}

export interface CallSetting {
  catalog: Catalog
  bodies: Bodies
  log: CallLog
  behaviours: Record<string, StubBehaviour>
  /** Lets the user step in. `problem` says why their last expression would not do. */
  decide?(call: Call, problem: string | null): Promise<Decision> | undefined
  onGenerated?(name: string, value: Value): void
  onReturned?(name: string, value: Value): void
  /** Starts the call, if the stub stands for a real tool. */
  callTool?(name: string, callArguments: CallArguments, call: Call): Promise<ToolAnswer> | undefined
}

const MAX_BODY_OUTPUT_CHARS = 2_000
const MISTAKES = ['SyntaxError', 'NameError']

export async function answerStubCall(
  setting: CallSetting,
  target: Target,
  receiver: Value | undefined,
  callArguments: CallArguments,
  site: Place | null,
): Promise<Answer> {
  const { catalog, bodies, log, behaviours } = setting
  const { name, place, isAsync } = target
  const call = log.open({ name, arguments: reprArguments(callArguments, LOGGED_CHARS), site, stub: place })
  const match = matchCall(catalog, target.signatures, callArguments)
  for (const problem of match.breaches) log.breach({ code: 'argument-type', message: `${name}(): ${problem}`, site })
  if (match.misfit) log.breach({ code: 'argument-type', message: match.misfit, site })
  bodies.onPrint = (print) => {
    if (call.output.length >= MAX_BODY_OUTPUT_CHARS) return
    call.output = clip(
      call.output +
        print
          .read()
          .map(({ text }) => text)
          .join(''),
      MAX_BODY_OUTPUT_CHARS,
    )
  }

  const behaviour = Object.hasOwn(behaviours, name) ? behaviours[name] : undefined
  let served = setting.decide ? await askUser(setting, call, place.module) : null
  const startedAt = performance.now()
  if (!served && behaviour?.raises) served = await bodies.raise(behaviour.raises, place.module)
  const real = served || match.misfit ? undefined : setting.callTool?.(name, callArguments, call)
  if (real) {
    call.answeredBy = 'tool'
    call.stub = null
    const outcome = real.then((answer) => {
      if (answer.partial !== undefined) call.result = repr(answer.partial, LOGGED_CHARS)
      if (answer.cut) log.notices.add(`The reply from ${call.name} was cut: ${answer.cut}.`)
      log.close(call, answer.outcome, performance.now() - startedAt)
      return answer.outcome
    })
    return { outcome, isAsync }
  }
  call.answeredBy = served ? 'user' : target.hasBody ? 'body' : 'generated'
  const runsInWorker = target.hasBody || target.isConstructor
  served ??= runsInWorker ? await bodies.call(target, receiver, callArguments) : await generated(setting, target, match)

  const { outcome, original, sleptMs, raisedAt } = served
  if (outcome.kind === 'value') setting.onReturned?.(name, outcome.value)
  const mayLie = original !== undefined && call.answeredBy !== 'generated' && !match.misfit
  const breach = mayLie ? newContract(catalog).check(original, match.signature.returns) : null
  if (breach) log.breach({ code: 'result-type', message: `${name}(): result${breach.path}: ${breach.problem}`, site })
  const delayMs = (behaviour?.delay_ms ?? 0) + sleptMs
  call.stub = raisedAt ?? place
  log.close(call, outcome, performance.now() - startedAt + delayMs)
  // Calling a coroutine function with the wrong arguments fails at the call, not at the await.
  return { outcome, delayMs, isAsync: isAsync && !(match.misfit && outcome.kind === 'raise') }
}

async function askUser({ decide, bodies }: CallSetting, call: Call, module: string | null): Promise<Served | null> {
  for (let problem: string | null = null; ; ) {
    const decision: Decision | undefined = await decide?.(call, problem)
    if (!decision || decision.kind === 'continue') return null
    const { kind, expression }: { kind: string; expression: string } = decision
    const served: Served = await (kind === 'answer'
      ? bodies.evaluate(expression, module)
      : bodies.raise(expression, module))
    if (served.outcome.kind !== 'raise') return served
    const { type, message } = served.outcome
    if (kind === 'raise' && (!MISTAKES.includes(type) || expression.includes(type))) return served
    problem = `${type}: ${message}`
  }
}

async function generated({ bodies, onGenerated }: CallSetting, target: Target, match: Match): Promise<Served> {
  if (match.misfit) return { outcome: raised('TypeError', match.misfit), sleptMs: 0 }
  try {
    const value = generateResult(match, target.name)
    onGenerated?.(target.name, value)
    return await bodies.deliver(value, target.place.module)
  } catch (error) {
    if (!(error instanceof CannotGenerate)) throw error
    const type = match.signature.returns.shape().kind === 'never' ? 'RuntimeError' : 'TypeError'
    return { outcome: raised(type, `${target.name}() cannot return: ${error.message}`), sleptMs: 0 }
  }
}
