// The session file to which `serve --record` adds each call.
import { existsSync } from 'node:fs'
import type { ProfileName } from '@shared/settings'
import { messageOf } from '@shared/text'
import type { Cell } from '@shared/transcript'
import { openSessionFile, saveSessionFile } from '../engine/files/disk'
import { naming, type SessionDocument } from '../engine/files/document'
import { NewestWins } from '../engine/queues'
import { warn } from './text'

export class Recording {
  written: Promise<unknown> = Promise.resolve()
  private readonly writes = new NewestWins()

  private constructor(
    private readonly path: string,
    private document: SessionDocument,
  ) {}

  /** Goes on after what the file holds. It is written at once, so that a bad path fails before an agent is served. */
  static open(path: string, served: SessionDocument): Promise<Recording> {
    return naming(path, async () => {
      if (existsSync(path)) return new Recording(path, (await openSessionFile(path)).document)
      const document: SessionDocument = {
        ...served,
        cells: [],
        settings: { ...served.settings, profile: 'python_repl' },
      }
      await saveSessionFile(path, document, null)
      return new Recording(path, document)
    })
  }

  /** A file has one profile. Code Mode can replay the calls of both tools, so it wins. */
  async add({ kind, source, title, skipCheck, recorded }: Cell, profile: ProfileName): Promise<void> {
    const { cells, settings } = this.document
    this.document = {
      ...this.document,
      cells: [...cells, { kind, source, title, skipCheck, recorded }],
      settings: profile === 'code-mode' ? { ...settings, profile } : settings,
    }
    this.written = this.writes
      .run(() => saveSessionFile(this.path, this.document, null))
      .catch((error: unknown) => warn(`${this.path}: ${messageOf(error)}`))
    await this.written
  }
}
