// The Monty that the window runs on, and the others that the user has chosen.
import type { RuntimeInfo } from '@shared/reference'
import { messageOf } from '@shared/text'
import { defaultWorkerPath, describeRuntime, Engine } from '../../engine/api'
import type { Storage, StoredState } from './storage'

export class Runtimes {
  private constructor(
    public engine: Engine,
    /** Only a path from the system's own dialog, or a fetched release, gets here, so the page cannot have any other program run. */
    private added: string[],
    private readonly cacheFolder: string,
  ) {}

  static async start(stored: StoredState | null, { cacheFolder, problems }: Storage): Promise<Runtimes> {
    const engine = await Engine.start(stored?.runtime, cacheFolder).catch((error: unknown) => {
      if (!stored?.runtime) throw error
      problems.push(`The bundled Monty is in use again. ${messageOf(error)}`)
      return Engine.start(undefined, cacheFolder)
    })
    return new Runtimes(engine, stored?.runtimes ?? [], cacheFolder)
  }

  get stored(): Pick<StoredState, 'runtime' | 'runtimes'> {
    const { path } = this.engine.runtime
    return { runtime: path === defaultWorkerPath() ? undefined : path, runtimes: this.added }
  }

  /** Those that can still be driven. */
  async known(): Promise<RuntimeInfo[]> {
    const found = await Promise.allSettled([...new Set([defaultWorkerPath(), ...this.added])].map(describeRuntime))
    return found.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
  }

  async add(chosen: string): Promise<void> {
    this.added = [...new Set([...this.added, (await describeRuntime(chosen)).path])]
  }

  refuseUnknown(path: string): void {
    if (path !== defaultWorkerPath() && !this.added.includes(path))
      throw new Error(`${path} has not been added as a runtime.`)
  }

  /** @param move puts the sessions on the new engine, before the old one closes */
  async switchTo(path: string, move: () => Promise<unknown>): Promise<void> {
    this.refuseUnknown(path)
    const old = this.engine
    this.engine = await Engine.start(path, this.cacheFolder)
    await move()
    old.close()
  }
}
