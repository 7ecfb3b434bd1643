// The files that a user's tools were imported from, and whether one has been saved since.
import { statSync, unwatchFile, watchFile } from 'node:fs'

const POLL_MS = 500

/** As loading.py writes it. */
function versionOf(path: string): string {
  const { mtimeNs, size } = statSync(path, { bigint: true, throwIfNoEntry: false }) ?? {}
  return `${mtimeNs} ${size}`
}

export class WatchedFiles {
  private readonly versions = new Map<string, string>()

  constructor(private readonly onTouched: () => void) {}

  get haveChanged(): boolean {
    return [...this.versions].some(([path, version]) => versionOf(path) !== version)
  }

  /** @param files each with the version that was read */
  add(files: Record<string, string>): void {
    for (const [path, version] of Object.entries(files)) {
      if (!this.versions.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, this.onTouched)
      this.versions.set(path, version)
    }
  }

  /** For a new import. The earlier files stay, since one that fails may not get to them. */
  takeAsRead(path: string): void {
    this.add(Object.fromEntries([path, ...this.versions.keys()].map((each) => [each, versionOf(each)])))
  }

  close(): void {
    for (const path of this.versions.keys()) unwatchFile(path, this.onTouched)
    this.versions.clear()
  }
}
