// Puts questions to a `ty server`, which it starts for the first one, and again if it has died.
import type { Cursor } from '@shared/language'
import pLimit from 'p-limit'
import type { Project } from './project'
import type { TyServer } from './ty-server'

/** A server that keeps dying is not started at every keystroke. */
const RESTART_AFTER_MS = 1_000

export class TyClient {
  server: TyServer | null = null
  private startedAt = -Infinity
  /** ty cancels a request when a file changes under it. */
  private readonly oneAtATime = pLimit(1)
  private isClosed = false

  /** @param findTypeshed without it, ty uses the typeshed that it comes with */
  constructor(
    readonly folder: string,
    private readonly findTypeshed?: () => Promise<string>,
  ) {}

  /** null if there is no answer, or no server. */
  ask<T>(method: string, project: Project, { line, column }: Cursor): Promise<T | null> {
    return this.oneAtATime(async () => {
      const server = await this.running().catch(() => null)
      if (!server) return null
      server.show(project.files)
      return server.request<T>(`textDocument/${method}`, {
        textDocument: { uri: server.uriOf(project.file) },
        position: { line: line - 1 + project.offset, character: column - 1 },
      })
    })
  }

  close(): void {
    this.isClosed = true
    this.server?.stop()
  }

  private async running(): Promise<TyServer | null> {
    if (this.server?.isAlive) return this.server
    if (performance.now() - this.startedAt < RESTART_AFTER_MS) return null
    this.startedAt = performance.now()
    const [{ TyServer }, typeshed] = await Promise.all([import('./ty-server'), this.findTypeshed?.()])
    if (this.isClosed) return null
    this.server = new TyServer(this.folder, typeshed)
    await this.server.ready
    return this.server
  }
}
