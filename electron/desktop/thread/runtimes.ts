// The Monty that the window runs on, the others that the user has chosen, and what belongs to the one in use.
import type { Reference, RuntimeInfo } from '@shared/reference'
import { messageOf } from '@shared/text'
import type { AppEvent } from '@shared/workspace'
import { Language } from '../../engine/language/language'
import { identifyRuntime } from '../../engine/monty/runtime'
import { startEngine } from '../../engine/profiles'
import { loadReference } from '../../engine/learn/reference'
import { findRuntime, runtimeInfo } from '../../engine/runtimes/find'
import { defaultWorkerPath, type Services } from '../../engine/session/services'
import type { Storage, StoredState } from './storage'

export class Engine {
  language: Language
  private measuring: Promise<Reference> | null = null

  private constructor(
    public services: Services,
    /** Only a path from the system's own dialog gets here, so the page cannot have any other program run. */
    private added: string[],
    private readonly cacheFolder: string,
    private readonly emit: (event: AppEvent) => void,
  ) {
    this.language = new Language(services.pool, cacheFolder)
  }

  static async start(stored: StoredState | null, storage: Storage, emit: (event: AppEvent) => void): Promise<Engine> {
    const services = await startEngine(stored?.runtime).catch((error: unknown) => {
      if (!stored?.runtime) throw error
      storage.problems.push(`The bundled Monty is in use again. ${messageOf(error)}`)
      return startEngine()
    })
    return new Engine(services, stored?.runtimes ?? [], storage.cacheFolder, emit)
  }

  get info(): RuntimeInfo {
    return runtimeInfo(this.services.pool.runtime)
  }

  get stored(): Pick<StoredState, 'runtime' | 'runtimes'> {
    const { path } = this.services.pool.runtime
    return { runtime: path === defaultWorkerPath() ? undefined : path, runtimes: this.added }
  }

  /** Those that can still be driven. */
  async known(): Promise<RuntimeInfo[]> {
    const found = await Promise.allSettled([...new Set([defaultWorkerPath(), ...this.added])].map(identifyRuntime))
    return found.flatMap((each) => (each.status === 'fulfilled' ? runtimeInfo(each.value) : []))
  }

  async add(chosen: string): Promise<void> {
    this.added = [...new Set([...this.added, (await findRuntime(chosen)).path])]
  }

  refuseUnknown(path: string): void {
    if (path !== defaultWorkerPath() && !this.added.includes(path))
      throw new Error(`${path} has not been added as a runtime.`)
  }

  /** @param move puts the sessions on the new services, before the old ones close */
  async switchTo(path: string, move: () => Promise<unknown>): Promise<void> {
    this.refuseUnknown(path)
    const services = await startEngine(path)
    const old = this.services
    services.checkpoints.budgetBytes = old.checkpoints.budgetBytes
    this.language.close()
    this.services = services
    this.language = new Language(services.pool, this.cacheFolder)
    this.measuring = null
    await move()
    old.pool.close()
    this.emit({ type: 'runtime', runtime: this.info })
  }

  reference(): Promise<Reference> {
    this.measuring ??= loadReference(this.services.pool, this.cacheFolder, (share) =>
      this.emit({ type: 'referenceProgress', share }),
    )
    return this.measuring
  }

  close(): void {
    this.language.close()
    this.services.pool.close()
  }
}
