// Runs things in the host worker on a snippet's behalf, and turns what comes back into what the snippet receives.
import type { OsPolicy } from '@shared/settings'
import type { StubPlace } from '@shared/stubs'
import { countNewlines } from '@shared/text'
import type { CallArguments, MontyException, Print } from '../../monty/events'
import { raised, returned } from '../../monty/requests'
import { itemsOf, list, type Pair, type Value } from '../../monty/values'
import { readValue } from '../../python/read-value'
import type { CallResult } from '../backend'
import type { Catalog } from '../declarations/catalog'
import { FRAMEWORK_EXCEPTIONS } from '../declarations/class-info'
import type { Target } from '../declarations/targets'
import { Fakes } from './fakes'
import type { HostWorker, Operation, OperationContext } from './host-worker'
import { CannotCross, type HostObjects } from './objects'
import type { Piece } from './piece'
import { programOf } from './program'

interface BodyOptions {
  /** Where `random` starts, if the host worker has yet to be used. */
  seed: number
  osPolicy?: OsPolicy
  signal?: AbortSignal
  /** Called with each value that is generated, also for a call from a body. */
  onGenerated?(name: string, value: Value): void
}

/** Stub bodies read the clock directly; they have no host to ask. */
function withOwnClock(policy: OsPolicy): OsPolicy {
  return Object.fromEntries(Object.entries(policy).filter(([, source]) => source !== 'call_host'))
}

export class Bodies {
  /** Receives what bodies print. */
  onPrint: (print: Print) => void = () => {}
  private readonly fakes: Fakes

  constructor(
    private readonly worker: HostWorker,
    private readonly objects: HostObjects,
    private readonly catalog: Catalog,
    private readonly options: BodyOptions,
  ) {
    this.fakes = new Fakes(catalog, options.onGenerated)
  }

  async call(target: Target, receiver: Value | undefined, { args, kwargs }: CallArguments): Promise<CallResult> {
    const { place, path, pieceName, isAsync } = target
    const crossed = itemsOf(this.objects.toHost(list([...args, ...kwargs.map(([, value]) => value)])))
    const operation: Operation = {
      operation: isAsync ? 'await' : 'call',
      holder: receiver ?? place.module ?? '',
      subject: list(receiver ? path.slice(-1) : path),
      args: crossed.slice(0, args.length),
      kwargs: kwargs.map(([name], at): Pair => [name, crossed[args.length + at] ?? null]),
    }
    return (await this.unservable(place.module, pieceName)) ?? this.perform(operation, place.module, pieceName)
  }

  /** A constant or, with a longer path, a class attribute. */
  async constant(module: string | null, path: string[]): Promise<CallResult> {
    const operation: Operation = { operation: 'get', holder: module ?? '', subject: list(path) }
    return (await this.unservable(module, path.join('.'))) ?? this.perform(operation, module)
  }

  attribute(object: Value, name: string): Promise<CallResult> {
    return this.perform({ operation: 'get', holder: object, subject: list([name]) }, null)
  }

  /** Plain data needs no worker. */
  async evaluate(expression: string, module: string | null): Promise<CallResult> {
    const plain = readValue(expression)
    if (plain !== undefined) return { outcome: returned(plain), original: plain }
    return this.perform({ operation: 'eval', holder: module ?? '', subject: `(${expression}\n)` }, module)
  }

  raise(expression: string, module: string | null): Promise<CallResult> {
    return this.perform(
      { operation: 'exec', holder: module ?? '', subject: `raise __raised__(${expression}\n)` },
      module,
    )
  }

  deliver(target: Target, generated: Value): Promise<CallResult> {
    this.options.onGenerated?.(target.name, generated)
    return this.materialize(target.place.module, generated)
  }

  /** Makes the objects that a value only has blueprints for. One with none needs no worker. */
  async materialize(module: string | null, planned: Value): Promise<CallResult> {
    if (this.fakes.plan(planned).length === 0) return { outcome: returned(planned) }
    await this.failures()
    const classes = list(this.fakes.plan(this.objects.toHost(planned)))
    return this.perform({ operation: 'materialize', subject: classes }, module)
  }

  /** The pieces of the stubs that Monty could not run. */
  async failures(): Promise<{ piece: Piece; exception: MontyException; place: StubPlace }[]> {
    await this.worker.sync(this.context())
    if (this.worker.failures.size === 0) return []
    return programOf(this.catalog).flatMap((piece) => {
      const exception = this.worker.failures.get(piece.key)
      return exception ? [{ piece, exception, place: this.locate(exception, piece) }] : []
    })
  }

  private async unservable(module: string | null, name: string): Promise<CallResult | null> {
    const failure = (await this.failures()).find(({ piece }) => piece.place.module === module && piece.name === name)
    if (!failure) return null
    const { type, message } = failure.exception
    const outcome = raised('RuntimeError', `the stub '${name}' cannot be served: ${type}: ${message}`)
    return { outcome, raisedAt: failure.place }
  }

  private context(): OperationContext {
    return {
      catalog: this.catalog,
      host: this.fakes.host,
      seed: this.options.seed,
      osPolicy: this.options.osPolicy && withOwnClock(this.options.osPolicy),
      signal: this.options.signal,
      onPrint: (print: Print) => this.onPrint(print),
    }
  }

  private async perform(operation: Operation, module: string | null, pieceName?: string): Promise<CallResult> {
    const done = await this.worker.perform(operation, this.context())
    const delayMs = done.sleptMs
    if ('exception' in done) {
      const piece = programOf(this.catalog).find(({ name, place }) => name === pieceName && place.module === module)
      const { type, message } = done.exception
      const raisedAt = piece && this.locate(done.exception, piece)
      const asking: Operation = { operation: 'kind raised', holder: message, subject: list(FRAMEWORK_EXCEPTIONS) }
      const kind = type === 'Exception' ? await this.worker.perform(asking, this.context()) : null
      const exceptionName = kind && 'value' in kind && typeof kind.value === 'string' ? kind.value : undefined
      return { outcome: raised(type, message), delayMs, raisedAt, exceptionName }
    }
    try {
      const { value, fresh } = this.objects.toSnippet(done.value, this.catalog, module)
      if (fresh.length > 0) await this.worker.perform({ operation: 'pin', subject: list(fresh) }, this.context())
      return { outcome: returned(value), original: done.value, delayMs }
    } catch (error) {
      if (error instanceof CannotCross) return { outcome: raised('TypeError', error.message), delayMs }
      throw error
    }
  }

  /** Every piece runs as `<string>`, so the frames' function names tell which piece each is in. */
  private locate({ frames }: MontyException, entry: Piece): StubPlace {
    let piece = entry
    let place = entry.place
    for (const frame of frames.filter(({ file }) => file === '<string>')) {
      const fits = ({ name, code }: Piece) =>
        name.split('.').at(-1) === frame.name && frame.line <= countNewlines(code) + 1
      const named = programOf(this.catalog).filter(fits)
      const { module } = piece.place
      if (!fits(piece)) piece = named.find((other) => other.place.module === module) ?? named[0] ?? piece
      place = { module: piece.place.module, line: Math.max(piece.firstLine + frame.line - 1, piece.place.line) }
    }
    return place
  }
}
