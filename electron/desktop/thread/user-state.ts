// What belongs to the user and to no tab: preferences, recent files and progress in the lessons.
import { type AppEvent, DEFAULT_PREFERENCES, type Preferences } from '@shared/workspace'
import { type StoredState, withLessonTitles } from './storage'

const MAX_RECENT = 10

export class UserState {
  preferences: Preferences
  recent: string[]
  solved: string[]
  lessonFolder: string | undefined

  /** @param onChange resolves once the change is on the disk */
  constructor(
    stored: StoredState | null,
    private readonly emit: (event: AppEvent) => void,
    private readonly onChange: () => Promise<void>,
  ) {
    this.preferences = { ...DEFAULT_PREFERENCES, ...stored?.preferences }
    this.recent = stored?.recent ?? []
    this.solved = stored?.solved ?? []
    this.lessonFolder = stored?.lessonFolder
    emit({ type: 'recent', recent: this.recent })
  }

  async migrate(): Promise<void> {
    this.solved = await withLessonTitles(this.solved)
  }

  setPreferences(change: Partial<Preferences>): void {
    this.preferences = { ...this.preferences, ...change }
    void this.onChange()
  }

  noteRecent(path: string): void {
    this.recent = [path, ...this.recent.filter((other) => other !== path)].slice(0, MAX_RECENT)
    this.emit({ type: 'recent', recent: this.recent })
    void this.onChange()
  }

  async noteSolved(keys: string[]): Promise<void> {
    if (keys.every((key) => this.solved.includes(key))) return
    this.solved = [...new Set([...this.solved, ...keys])]
    this.emit({ type: 'solved', solved: this.solved })
    await this.onChange()
  }

  async setLessonFolder(folder: string): Promise<void> {
    this.lessonFolder = folder
    await this.onChange()
  }
}
