// The file on disk that a tab stands for.
import { createHash } from 'node:crypto'
import { unwatchFile, watchFile } from 'node:fs'
import pLimit from 'p-limit'
import type { SessionDocument } from '../../engine/api'
import { type OpenedFile, PLAIN_STYLE, readBytes, saveSessionFile } from '../../engine/api'

/** Polling survives editors that save by replacing the file, and works on network drives. */
const POLL_MS = 500

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex')
}

export class LinkedFile {
  /** The session as it was when the tab read or wrote the file, with its secrets. null if that is not known. */
  saved: SessionDocument | null
  /** A recording may still grow. That need not hold up a save, since `record` then writes all of it to another file. */
  private isOverruled = false
  private readonly oneAtATime = pLimit(1)

  constructor(
    readonly path: string,
    private opened: OpenedFile | null,
    /** Of the bytes that the tab last read or wrote. */
    public hash: string | null,
    private readonly onTouched: () => void,
  ) {
    this.saved = opened?.document ?? null
    watchFile(path, { interval: POLL_MS, persistent: false }, onTouched)
  }

  get isNotebook(): boolean {
    return this.opened?.isNotebook ?? /\.ipynb$/i.test(this.path)
  }

  /** What the file holds. */
  get document(): SessionDocument | undefined {
    return this.opened?.document
  }

  /** How the file compares with what the tab last read or wrote. */
  look(): Promise<'same' | 'changed' | 'missing'> {
    return this.oneAtATime(async () => {
      const hash = await this.hashOnDisk()
      if (hash === null) return 'missing'
      return hash === this.hash || this.isOverruled ? 'same' : 'changed'
    })
  }

  /** The tab's version stands, and will replace what is on the disk. */
  async ignoreChange(): Promise<void> {
    this.hash = await this.hashOnDisk()
    this.saved = null
    this.isOverruled = this.document?.settings.answers === 'recorded'
  }

  /** @param clear the same with its secrets @returns a warning, if the file does not hold all of it */
  save(document: SessionDocument, clear: SessionDocument): Promise<string | null> {
    return this.oneAtATime(async () => {
      const { bytes, written, warning } = await saveSessionFile(this.path, document, this.opened)
      const located = { ...written, cellLines: [], stubLines: new Map() }
      this.opened = { document: located, bytes, style: this.opened?.style ?? PLAIN_STYLE, isNotebook: false }
      this.hash = hashOf(bytes)
      this.isOverruled = false
      this.saved = clear
      return warning
    })
  }

  /** The same content at another path, so that an untouched session is copied byte for byte. */
  at(path: string): LinkedFile {
    return new LinkedFile(path, this.opened, null, () => this.onTouched())
  }

  close(): void {
    unwatchFile(this.path, this.onTouched)
  }

  private hashOnDisk(): Promise<string | null> {
    return readBytes(this.path).then(hashOf, () => null)
  }
}
