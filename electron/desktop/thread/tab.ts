// One tab: a session, the file that it came from, and the draft that keeps both safe.
import { basename } from 'node:path'
import { wasStopped } from '@shared/results'
import { messageOf } from '@shared/text'
import { NO_TOOLS } from '@shared/tools'
import {
  type AppEvent,
  type Layout,
  type Prompt,
  type TabInfo,
  type TabSnapshot,
  withSetAside,
} from '@shared/workspace'
import type { Session } from '../../engine/api'
import {
  FileError,
  NewestWins,
  type OpenedFile,
  openSessionFile,
  type SessionDocument,
  withFileNameInErrors,
  writeSession,
} from '../../engine/api'
import { EventBatch } from './event-batch'
import { Grants } from './grants'
import { hashOf, LinkedFile } from './linked-file'
import type { Draft, Storage } from './storage'

export interface TabSetting {
  id: string
  title: string
  session: Session
  prompt: Prompt
  layout: Layout
  storage: Storage
  emit(event: AppEvent): void
  openSession(document: SessionDocument): Session
}

/** With the write itself, well inside the second of typing that a crash may cost. */
const DRAFT_DELAY_MS = 300

const MIXED_RESULTS =
  'Saved. Some snippets ran without the ones above them, so `test` may get other results. Run All brings them into line.'

export class Tab {
  readonly id: string
  session: Session
  file: LinkedFile | null = null
  /** The user has agreed to that. */
  mayHoldRealData = false
  readonly stubChecks = new NewestWins()
  readonly grants = new Grants(() => this.applyGrants())
  private granted = this.grants.toolbox
  private info: TabInfo
  private prompt: Prompt
  private layout: Layout
  private untouched: string | null = null
  private changes = 0
  private draftError: string | null = null
  private saveError: string | null = null
  private draftTimer: NodeJS.Timeout | undefined
  private unsubscribe: () => void
  private isClosed = false
  private readonly batch: EventBatch

  constructor(private readonly setting: TabSetting) {
    const { id, title, session, prompt, layout, emit } = setting
    this.id = id
    this.session = session
    this.prompt = prompt
    this.layout = layout
    this.info = {
      id,
      title,
      path: null,
      isDirty: false,
      isDraftCurrent: false,
      writeError: null,
      hasConflict: false,
      isFileMissing: false,
      tools: NO_TOOLS,
    }
    this.batch = new EventBatch((events) => emit({ type: 'session', tabId: id, events }))
    this.unsubscribe = this.follow(session)
    this.touch()
  }

  get title(): string {
    return this.info.title
  }

  /** Nothing in it would be missed. */
  get isBlank(): boolean {
    const { cells, stubs, files, settings } = this.session.document
    const hasHost =
      stubs.some(({ source }) => source.trim()) ||
      files.length > 0 ||
      settings.env ||
      settings.inputs ||
      settings.mounts ||
      this.grants.origins.length > 0
    return !this.file && cells.length === 0 && !this.prompt.text.trim() && !hasHost
  }

  /** A recording that was imported, or came back from a draft, has been in no session file either. */
  get wouldFirstSaveRealData(): boolean {
    const { holdsRealAnswers, startedAsRecording } = this.session
    return !this.mayHoldRealData && (holdsRealAnswers || (startedAsRecording && !this.file?.holdsRecording))
  }

  snapshot(): TabSnapshot {
    this.batch.flush()
    this.refresh()
    return {
      info: this.info,
      view: this.session.view,
      stubs: this.session.stubs,
      prompt: this.prompt,
      layout: this.layout,
    }
  }

  /** Does the first checks while the page is still loading, so that it finds them done. */
  async warmUp(): Promise<void> {
    await Promise.all([
      this.session.drafts.check({ source: this.prompt.text, editing: null }),
      this.session.checkStubs(),
    ])
  }

  link(path: string, opened: OpenedFile | null, hash = opened && hashOf(opened.bytes)): void {
    this.adopt(new LinkedFile(path, opened, hash, () => void this.followDisk()))
  }

  /** It is a copy of something that is kept elsewhere, so there is nothing to save until it is changed. */
  markUntouched(): void {
    this.untouched = this.isBlank ? null : this.written()
  }

  set(change: { prompt?: Prompt; layout?: Layout }): void {
    Object.assign(this, change)
    this.touch()
  }

  /** Something that the draft holds has changed. */
  touch(): void {
    this.changes++
    this.update({ isDraftCurrent: false })
    this.draftTimer ??= setTimeout(() => void this.writeDraft(), DRAFT_DELAY_MS)
  }

  async writeDraft(): Promise<void> {
    clearTimeout(this.draftTimer)
    this.draftTimer = undefined
    if (this.isClosed || this.info.isDraftCurrent) return
    const { changes } = this
    const writing = this.setting.storage.writeDraft(this.id, this.draft())
    this.draftError = await writing.then(
      () => null,
      (error: unknown) => `The draft ${messageOf(error)}.`,
    )
    this.update({ isDraftCurrent: !this.draftError && changes === this.changes })
  }

  private draft(): Draft {
    const text = this.refresh()
    const { title, path, isDirty } = this.info
    const { prompt, layout, grants } = this
    return { title, path, isDirty, fileHash: this.file?.hash ?? null, text, prompt, layout, tools: grants.origins }
  }

  /** @param path null for the tab's own file @returns whether it was written */
  async save(path: string | null): Promise<boolean> {
    const isOwn = path === null || path === this.file?.path
    if (path === null && (await this.file?.look()) === 'changed') {
      this.update({ hasConflict: true })
      this.setting.emit({
        type: 'problem',
        message: `Not saved: ${this.title} changed on disk. Choose Keep mine first, or Save As.`,
      })
      return false
    }
    const onChanged = () => void this.followDisk()
    const file = isOwn ? this.file : (this.file?.at(path) ?? new LinkedFile(path, null, null, onChanged))
    if (!file) return false
    try {
      const warning = await withFileNameInErrors(file.path, () => file.save(this.session.document))
      const phases = this.session.view.cells.flatMap(({ kind, phase, recorded }) =>
        kind === 'snippet' && !wasStopped(recorded) ? phase : [],
      )
      const isMixed = phases.includes('recorded') && phases.indexOf('recorded') < phases.lastIndexOf('done')
      if (warning || isMixed) this.session.setNotice(warning ?? MIXED_RESULTS)
      this.saveError = null
      this.adopt(file)
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      this.saveError = `Not saved. ${error.message}.`
      if (!isOwn) file.close()
    }
    this.refresh()
    return !this.saveError
  }

  /** Loads the file again if it has changed, unless that would lose something. */
  async followDisk(): Promise<void> {
    const { file } = this
    const onDisk = await file?.look()
    if (file !== this.file || this.isClosed) return
    if (this.info.isFileMissing !== (onDisk === 'missing')) this.touch()
    this.update({ isFileMissing: onDisk === 'missing', ...(onDisk !== 'changed' && { hasConflict: false }) })
    this.refresh()
    if (onDisk !== 'changed') return
    if (this.info.isDirty || this.session.isBusy || this.prompt.edit) this.update({ hasConflict: true })
    else await this.reload()
  }

  async reload(): Promise<void> {
    const path = this.file?.path
    if (!path) return
    try {
      const opened = await withFileNameInErrors(path, () => openSessionFile(path))
      await this.replaceSession(this.setting.openSession(opened.document), () => this.link(path, opened))
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      this.update({ hasConflict: true })
      this.setting.emit({ type: 'problem', message: error.message })
    }
  }

  async replaceSession(session: Session, beforeShown = () => {}): Promise<void> {
    const old = this.session
    this.unsubscribe()
    this.batch.flush()
    this.session = session
    session.setInUse(old.isInUse)
    session.setToolbox(this.granted)
    session.files.setFolders(old.files.folders)
    this.unsubscribe = this.follow(session)
    this.prompt = { ...this.prompt, edit: null, setAside: withSetAside(this.prompt.setAside, this.prompt.edit?.text) }
    beforeShown()
    this.setting.emit({ type: 'tabLoaded', tab: this.snapshot() })
    await old.dispose()
  }

  async keepMine(): Promise<void> {
    await this.file?.ignoreChange()
    this.update({ hasConflict: false })
    this.touch()
    this.refresh()
  }

  async close(): Promise<void> {
    this.isClosed = true
    this.unsubscribe()
    this.file?.close()
    const draft = this.isBlank && !this.prompt.setAside?.length ? null : this.draft()
    await Promise.all([this.setting.storage.closeDraft(this.id, draft), this.session.dispose(), this.grants.close()])
  }

  private applyGrants(): void {
    const { toolbox, info } = this.grants
    if (toolbox !== this.granted) this.session.setToolbox(toolbox)
    this.granted = toolbox
    this.update({ tools: info })
    this.touch()
  }

  private adopt(file: LinkedFile): void {
    if (this.file !== file) this.file?.close()
    this.file = file
    this.update({ path: file.path, title: basename(file.path), hasConflict: false, isFileMissing: false })
    this.touch()
  }

  private follow(session: Session): () => void {
    return session.subscribe((event) => {
      this.batch.add(event, session.isBusy)
      if (event.type !== 'progress') this.touch()
      if (event.type === 'state' && event.state.isBusy === false) this.grants.endRun()
    })
  }

  /** Works out whether the tab differs from its file. @returns the session's text */
  private refresh(): string {
    const text = writeSession(this.session.document)
    this.update({
      isDirty: this.file ? text !== this.file.text || this.info.isFileMissing : !this.isBlank && !this.isUntouched,
    })
    return text
  }

  private get isUntouched(): boolean {
    return this.untouched !== null && this.untouched === this.written()
  }

  /** What someone has written in it, as opposed to what running it gives. */
  private written(): string {
    const { document } = this.session
    return writeSession({ ...document, seed: null, cells: document.cells.map((cell) => ({ ...cell, recorded: null })) })
  }

  private update(change: Partial<TabInfo>): void {
    const info = { ...this.info, ...change, writeError: this.saveError ?? this.draftError }
    if (JSON.stringify(info) === JSON.stringify(this.info)) return
    this.info = info
    this.setting.emit({ type: 'tabInfo', info })
  }
}
