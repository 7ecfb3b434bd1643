// The open tabs, and bringing them back at the next launch.
import { randomUUID } from 'node:crypto'
import { realpath, stat } from 'node:fs/promises'
import { parse } from 'node:path'
import { messageOf } from '@shared/text'
import { type AppEvent, DEFAULT_LAYOUT, EMPTY_PROMPT, type WorkspaceSnapshot } from '@shared/workspace'
import {
  type Engine,
  firstSession,
  isJsonFile,
  openSessionFile,
  type Session,
  withFileNameInErrors,
} from '../../engine/api'
import type { Dialogs } from '../dialogs'
import { fileWarnings } from './file-warnings'
import { FolderTab } from './folder-tab'
import { restoreTab } from './restore-tab'
import type { Runtimes } from './runtimes'
import type { Storage, StoredState, StoredTab } from './storage'
import { Tab, type TabSetting } from './tab'
import { UserState } from './user-state'

export class Workspace {
  readonly user: UserState
  private all: (Tab | FolderTab)[] = []
  /** The session in front or, if a folder is, the one that was last. There always is one. */
  activeId = ''
  private frontId = ''

  constructor(
    readonly runtimes: Runtimes,
    private readonly storage: Storage,
    private readonly stored: StoredState | null,
    private readonly emit: (event: AppEvent) => void,
  ) {
    this.user = new UserState(stored, emit, () => {
      this.applyBudget()
      return this.remember()
    })
    this.applyBudget()
  }

  get engine(): Engine {
    return this.runtimes.engine
  }

  private get tabs(): Tab[] {
    return this.all.filter((tab) => tab instanceof Tab)
  }

  private get folders(): FolderTab[] {
    return this.all.filter((tab) => tab instanceof FolderTab)
  }

  /** The session in front, if it is empty, and so may make way for one that is opened. */
  private get blankTab(): Tab | undefined {
    return this.tabs.find((tab) => tab.id === this.activeId && tab.isBlank)
  }

  /** @param paths files and folders to open as well */
  async restore(paths: string[]): Promise<void> {
    await this.user.migrate()
    const order = this.stored?.order ?? []
    const rank = (id: string) => (order.includes(id) ? order.indexOf(id) : order.length)
    for (const stored of this.storage.readDrafts()) await this.addStored(stored)
    for (const { id, path, lesson } of this.stored?.folders ?? []) this.addFolder(path, lesson, id)
    this.all.sort((a, b) => rank(a.id) - rank(b.id))
    const active = this.tabs.find(({ id }) => id === this.stored?.activeId) ?? this.tabs[0]
    if (active) this.activate(active.id)
    const front = this.folders.find(({ id }) => id === this.stored?.frontId)
    if (front) this.activate(front.id)
    // The page is not listening yet.
    const keep = (message: string) => void this.storage.problems.push(message)
    for (const path of paths) await this.open(path, keep).catch((error: unknown) => keep(messageOf(error)))
    const { frontId } = this
    if (this.tabs.length === 0) await (this.stored ? this.show(this.engine.open()) : this.showExample())
    if (frontId) this.activate(frontId)
  }

  snapshot(): WorkspaceSnapshot {
    const { activeId, frontId } = this
    const { preferences, recent, solved } = this.user
    const tabs = this.tabs.map((tab) => tab.snapshot())
    return {
      runtime: this.engine.runtime,
      solved,
      tabs,
      folders: this.folders.map(({ view }) => view),
      order: this.all.map(({ id }) => id),
      activeId,
      frontId,
      preferences,
      recent,
      problems: this.storage.problems.splice(0),
    }
  }

  tab(id: string): Tab {
    const tab = this.tabs.find((other) => other.id === id)
    if (!tab) throw new Error('That tab has been closed.')
    return tab
  }

  folder(id: string): FolderTab {
    const tab = this.folders.find((other) => other.id === id)
    if (!tab) throw new Error('That tab has been closed.')
    return tab
  }

  /** Whether it is an open session's. */
  has(id: string): boolean {
    return this.tabs.some((tab) => tab.id === id)
  }

  titled(title: string): Tab[] {
    return this.tabs.filter((tab) => tab.title === title)
  }

  /** Adds a tab and brings it to the front. */
  show(session: Session, setting: Partial<TabSetting> = {}, prepare: (tab: Tab) => void = () => {}): Tab {
    const tab = this.add(session, setting)
    prepare(tab)
    this.emit({ type: 'tabLoaded', tab: tab.snapshot() })
    this.activate(tab.id)
    return tab
  }

  /** The branch has the same real tools, since its snippets were run with them. */
  branch(id: string, cellId: string, dialogs: Dialogs): void {
    const { session, grants } = this.tab(id)
    const { sources, isReadOnly } = grants.toolbox
    this.show(session.branch(cellId), {}, (tab) => sources.length > 0 && tab.grants.set(sources, isReadOnly, dialogs))
  }

  activate(id: string): void {
    this.frontId = (this.has(id) ? this.tab(id) : this.folder(id)).id
    if (this.has(id)) this.activeId = id
    for (const tab of this.tabs) tab.session.setInUse(tab.id === id)
    for (const tab of this.folders) tab.setInFront(tab.id === id)
    this.emit({ type: 'tabs', order: this.all.map((tab) => tab.id), activeId: this.activeId, frontId: id })
    this.remember()
  }

  async open(given: string, warn = (message: string) => this.emit({ type: 'problem', message })): Promise<void> {
    const path = await realpath(given).catch(() => given)
    if ((await stat(path).catch(() => null))?.isDirectory()) {
      this.user.noteRecent(path)
      return this.openFolder(path)
    }
    if (isJsonFile(path)) return this.importTrace(path)
    const opened = await withFileNameInErrors(path, () => openSessionFile(path))
    this.user.noteRecent(path)
    const existing = this.tabs.find((tab) => tab.file?.path === path)
    if (existing) return this.activate(existing.id)
    const blank = this.blankTab
    const { session } = this.show(this.engine.open(opened.document), {}, (tab) => tab.link(path, opened))
    for (const warning of await fileWarnings(path, opened, session)) warn(warning)
    if (blank) await this.close(blank.id)
  }

  /** @param lesson the file to mark its files against. With none, it is a folder of runs */
  openFolder(path: string, lesson?: string): void {
    const open = this.folders.find((tab) => tab.path === path && tab.lesson === lesson)
    this.activate((open ?? this.addFolder(path, lesson)).id)
  }

  async close(id: string): Promise<void> {
    const tab = this.has(id) ? this.tab(id) : this.folder(id)
    const index = this.all.indexOf(tab)
    this.all.splice(index, 1)
    const next = id === this.frontId ? (this.all[index] ?? this.all.at(-1))?.id : this.frontId
    if (this.tabs.length === 0) this.show(this.engine.open())
    if (id === this.activeId) this.activeId = this.tabs.at(-1)?.id ?? ''
    if (next) this.activate(next)
    await tab.close()
  }

  /** @returns whether any tab has been closed */
  async reopen(): Promise<boolean> {
    const stored = await this.storage.reopenDraft()
    for (const message of this.storage.problems.splice(0)) this.emit({ type: 'problem', message })
    if (!stored) return false
    const blank = this.blankTab
    // Two tabs must not stand for one file.
    const isOpen = this.tabs.some(({ file }) => file && file.path === stored.draft.path)
    const tab = await this.addStored(isOpen ? { ...stored, draft: { ...stored.draft, path: null } } : stored)
    this.emit({ type: 'tabLoaded', tab: tab.snapshot() })
    this.activate(tab.id)
    if (blank) await this.close(blank.id)
    return true
  }

  async addRuntime(path: string): Promise<void> {
    await this.runtimes.add(path)
    await this.remember()
  }

  async useRuntime(path: string): Promise<void> {
    await this.runtimes.switchTo(path, () =>
      Promise.all(
        this.tabs.map((tab) => {
          const { document, view } = tab.session
          return tab.replaceSession(this.engine.open({ ...document, settings: view.settings }))
        }),
      ),
    )
    this.applyBudget()
    this.emit({ type: 'runtime', runtime: this.engine.runtime })
    await this.remember()
  }

  /** Resolves once everything is on the disk. */
  async flush(): Promise<void> {
    await Promise.all(this.tabs.map((tab) => tab.drafts.write()))
    await this.remember()
  }

  /** The tab has no file, so that Save never writes over the trace. */
  private async importTrace(path: string): Promise<void> {
    const { document, masked } = await withFileNameInErrors(path, () => this.engine.importTrace(path))
    const blank = this.blankTab
    this.show(this.engine.open(document), { title: parse(path).name }).session.setNotice(masked)
    this.user.noteRecent(path)
    if (blank) await this.close(blank.id)
  }

  private addStored(stored: StoredTab): Promise<Tab> {
    return restoreTab(stored, (document, setting) => this.add(this.engine.open(document), setting))
  }

  private add(session: Session, setting: Partial<TabSetting>): Tab {
    const titles = this.tabs.map(({ title }) => title)
    let number = 1
    while (titles.includes(`Untitled ${number}`)) number++
    const defaults = { id: randomUUID(), title: `Untitled ${number}`, prompt: EMPTY_PROMPT, layout: DEFAULT_LAYOUT }
    const tab = new Tab({
      ...defaults,
      ...setting,
      session,
      storage: this.storage,
      emit: this.emit,
      openSession: (document) => this.engine.open(document),
    })
    this.all.push(tab)
    return tab
  }

  private addFolder(path: string, lesson?: string, id: string = randomUUID()): FolderTab {
    const tab = new FolderTab(id, path, lesson, () => this.engine, this.emit)
    this.all.push(tab)
    this.emit({ type: 'folder', view: tab.view })
    return tab
  }

  private async showExample(): Promise<void> {
    const document = await firstSession()
    const prompt = { text: document.cells[0]?.source ?? '', isExample: true, edit: null }
    this.show(this.engine.open({ ...document, cells: [] }), { prompt })
  }

  private applyBudget(): void {
    this.engine.setCheckpointBudget(this.user.preferences.checkpointBudgetMb * 1e6)
  }

  private remember(): Promise<void> {
    const { activeId } = this
    const { recent, preferences, solved, lessonFolder } = this.user
    return this.storage
      .writeState({
        order: this.all.map(({ id }) => id),
        activeId,
        folders: this.folders.map(({ id, path, lesson }) => ({ id, path, lesson })),
        frontId: this.frontId,
        recent,
        preferences,
        solved,
        lessonFolder,
        ...this.runtimes.stored,
      })
      .catch((error: unknown) =>
        this.emit({ type: 'problem', message: `The list of tabs and the preferences ${messageOf(error)}.` }),
      )
  }
}
