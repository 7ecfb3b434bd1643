// The folder that the user last chose something in. Unless it is given one, Electron opens every dialog in Downloads.
import { existsSync, readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'

export class LastFolder {
  private readonly file: string
  private folder: string | undefined

  constructor(userDataFolder: string) {
    this.file = join(userDataFolder, 'last-folder.txt')
  }

  /** Or the nearest one above it, if it has gone. Undefined until something has been chosen. */
  get path(): string | undefined {
    let folder = this.folder ?? this.stored()
    while (folder && !existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder)
    return folder
  }

  /** @param chosen undefined if the dialog was cancelled */
  async noteChoice(chosen: string | undefined): Promise<void> {
    if (!chosen) return
    this.folder = dirname(chosen)
    // If it cannot be kept, only the next launch forgets it.
    await writeFile(this.file, this.folder).catch(() => {})
  }

  private stored(): string | undefined {
    try {
      return readFileSync(this.file, 'utf8') || undefined
    } catch {
      return undefined
    }
  }
}
