// One tab: a session, the file that it came from, and the draft that keeps both safe.
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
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
  isUnchanged,
  NewestWins,
  type OpenedFile,
  openSessionFile,
  type SessionDocument,
  withFileNameInErrors,
  writeSession,
} from '../../engine/api'
import { DraftWriter } from './draft-writer'
import { EventBatch } from './event-batch'
import { Grants } from './grants'
import { hashOf, LinkedFile } from './linked-file'
import { LinkedStubs, type StoredLink } from './linked-stubs'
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

export class Tab {
  readonly id: string
  session: Session
  file: LinkedFile | null = null
  /** What the user has said that its file may hold. */
  agreedToSave: 'real data' | 'masked' | 'with secrets' | null = null
  /** Its real tools answered before a relaunch. Until they are connected again, what they answered stands in. */
  wasLive = false
  stubLink: LinkedStubs | null = null
  /** Stops the search for edge cases, if one is running. */
  search = new AbortController()
  readonly drafts: DraftWriter
  readonly stubChecks = new NewestWins()
  readonly grants = new Grants(() => this.applyGrants())
  private granted = this.grants.toolbox
  private info: TabInfo
  private prompt: Prompt
  private layout: Layout
  private untouched: string | null = null
  private saveError: string | null = null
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
      stubLink: null,
    }
    this.batch = new EventBatch((events) => emit({ type: 'session', tabId: id, events }))
    this.drafts = new DraftWriter(
      id,
      setting.storage,
      () => this.draft(),
      () => this.update({}),
    )
    this.unsubscribe = this.follow(session)
    this.drafts.touch()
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

  snapshot(): TabSnapshot {
    this.batch.flush()
    this.refresh()
    return {
      info: this.info,
      view: this.session.view,
      stubs: this.session.host.stubs,
      prompt: this.prompt,
      layout: this.layout,
    }
  }

  link(path: string, opened: OpenedFile | null, hash = opened && hashOf(opened.bytes)): void {
    this.adopt(new LinkedFile(path, opened, hash, () => void this.followDisk()))
  }

  linkStubs(stored: StoredLink | null): void {
    this.stubLink?.close()
    const changed = () => {
      this.update({ stubLink: this.stubLink?.info ?? null })
      this.drafts.touch()
    }
    this.stubLink = stored && new LinkedStubs(stored, () => this.session, changed)
    changed()
  }

  /** It is a copy of something that is kept elsewhere, so there is nothing to save until it is changed. */
  markUntouched(): void {
    this.untouched = this.isBlank ? null : this.written()
  }

  set(change: { prompt?: Prompt; layout?: Layout }): void {
    Object.assign(this, change)
    this.drafts.touch()
  }

  private draft(): Draft {
    this.refresh()
    const { title, path, isDirty } = this.info
    const { prompt, layout, grants, session } = this
    const text = writeSession(session.document)
    const isLive = this.wasLive || session.view.settings.answers === 'live'
    return {
      title,
      path,
      isDirty,
      fileHash: this.file?.hash ?? null,
      text,
      prompt,
      layout,
      tools: grants.origins,
      isLive,
      stubLink: this.stubLink?.stored,
    }
  }

  async hasChangedOnDisk(): Promise<boolean> {
    const hasConflict = (await this.file?.look()) === 'changed'
    if (hasConflict) this.update({ hasConflict })
    return hasConflict
  }

  /** Its own file, or a new one that `finishSave` may make its own. */
  fileAt(path: string): LinkedFile {
    if (path === this.file?.path) return this.file
    return this.file?.at(path) ?? new LinkedFile(path, null, null, () => void this.followDisk())
  }

  finishSave(file: LinkedFile, error: string | null): void {
    this.saveError = error
    if (!error) this.adopt(file)
    else if (file !== this.file) file.close()
    this.refresh()
  }

  /** Loads the file again if it has changed, unless that would lose something. */
  async followDisk(): Promise<void> {
    const { file } = this
    const onDisk = await file?.look()
    if (file !== this.file || this.isClosed) return
    if (this.info.isFileMissing !== (onDisk === 'missing')) this.drafts.touch()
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
    session.host.setToolbox(this.granted)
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
    this.drafts.touch()
    this.refresh()
  }

  async close(): Promise<void> {
    this.isClosed = true
    this.unsubscribe()
    this.file?.close()
    this.stubLink?.close()
    this.search.abort()
    const isWorthReopening = !this.isBlank || Boolean(this.prompt.setAside?.length)
    await Promise.all([this.drafts.close(isWorthReopening), this.session.dispose(), this.grants.close()])
  }

  private applyGrants(): void {
    const { toolbox } = this.grants
    if (toolbox !== this.granted) this.session.host.setToolbox(toolbox)
    this.granted = toolbox
    if (this.wasLive && toolbox.sources.length > 0) {
      this.wasLive = false
      this.session.setSettings({ ...this.session.view.settings, answers: 'live' })
    }
    this.showTools()
    this.drafts.touch()
  }

  private showTools(): void {
    const tools = this.grants.infoUnder(this.session.view.settings.profile)
    if (!isDeepStrictEqual(tools, this.info.tools)) this.update({ tools })
  }

  private adopt(file: LinkedFile): void {
    if (this.file !== file) this.file?.close()
    this.file = file
    this.update({ path: file.path, title: basename(file.path), hasConflict: false, isFileMissing: false })
    this.drafts.touch()
  }

  private follow(session: Session): () => void {
    return session.subscribe((event) => {
      this.batch.add(event, session.isBusy)
      if (event.type !== 'progress') this.drafts.touch()
      if (event.type === 'state' && event.state.contextRevision) this.stubLink?.touch()
      if (event.type === 'state' && event.state.stubsRevision)
        this.setting.emit({ type: 'stubs', tabId: this.id, stubs: session.host.stubs })
      if (event.type === 'state' && event.state.isBusy === false) this.grants.endRun()
      if (event.type === 'state' && event.state.settings) this.showTools()
    })
  }

  /** Works out whether the tab differs from its file. */
  private refresh(): void {
    const { file, session, info } = this
    const differsFromFile = () => info.isFileMissing || !file?.saved || !isUnchanged(session.document, file.saved)
    this.update({ isDirty: file ? differsFromFile() : !this.isBlank && !this.isUntouched })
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
    const info = {
      ...this.info,
      ...change,
      isDraftCurrent: this.drafts.isCurrent,
      writeError: this.saveError ?? this.drafts.error,
    }
    if (JSON.stringify(info) === JSON.stringify(this.info)) return
    this.info = info
    this.batch.follow(() => this.setting.emit({ type: 'tabInfo', info }))
  }
}
