// Each tab's text, in Monaco models. Every edit goes to the main process at once, which keeps the draft.
import { nameAskedAbout } from '@shared/magics'
import type { Stubs } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import type { SessionEvent } from '@shared/transcript'
import { type TabSnapshot, withSetAside } from '@shared/workspace'
import { send } from '../state/bridge'
import { type TabState, updateTab, useStore } from '../state/store'
import { type Model, monaco } from './monaco'
import { PYTHON } from './python'
import { replaceText } from './ranges'

/** Whose text a model is: a stub file's (null for the global one) or, without `module`, the prompt's. */
export interface Owner {
  documents: Documents
  module?: string | null
}

const byTab = new Map<string, Documents>()
const owners = new WeakMap<Model, Owner>()
const listeners = new Set<(owner: Owner) => void>()

export class Documents {
  readonly tabId: string
  private readonly startsWithExample: boolean
  readonly stubs = new Map<string | null, Model>()
  /** Text that left the prompt without being run, oldest first. */
  private unrun: string[]
  /** Snippets that have been run, and whose cells have not yet arrived. */
  private onTheirWay: string[] = []
  private readonly unsent: Model
  /** Stands in for the unsent text while a cell is rewritten. */
  private rewritten: Model | null = null

  constructor({ info, stubs, prompt, view }: TabSnapshot) {
    this.tabId = info.id
    this.startsWithExample = prompt.isExample ?? false
    this.unrun = prompt.setAside ?? []
    byTab.get(info.id)?.dispose()
    byTab.set(info.id, this)
    this.unsent = this.create(prompt.text, { documents: this })
    const edited = prompt.edit && view.cells[prompt.edit.index]
    if (edited) this.rewritten = this.create(prompt.edit?.text ?? '', { documents: this }, edited.kind === 'note')
    for (const { module, source } of stubs) this.stubs.set(module, this.create(source, { documents: this, module }))
  }

  get prompt(): Model {
    return this.rewritten ?? this.unsent
  }

  /** The prompt still holds the example that it started with. */
  get showsExample(): boolean {
    return this.startsWithExample && this.prompt === this.unsent && this.unsent.getVersionId() === 1
  }

  get tab(): TabState | undefined {
    return useStore.getState().tabs[this.tabId]
  }

  /** Puts a cell in the prompt or, with null, brings the unsent text back. */
  setEditing(cellId: string | null, { isSent = false } = {}): void {
    const before = this.tab?.view.cells.find(({ id }) => id === this.tab?.editing)
    if (before && !isSent && this.prompt.getValue() !== before.source) this.setAside(this.prompt.getValue())
    const cell = this.tab?.view.cells.find(({ id }) => id === cellId)
    const old = this.rewritten
    this.rewritten = cell ? this.create(cell.source, { documents: this }, cell.kind === 'note') : null
    updateTab(this.tabId, { editing: cell?.id ?? null })
    old?.dispose()
    this.changed({ documents: this })
  }

  /** What Up and the search of earlier snippets offer, oldest first. */
  get history(): string[] {
    const shown = this.tab?.view.cells.flatMap(({ kind, source }) => (kind === 'snippet' && source ? [source] : []))
    const sources = [...(shown ?? []), ...this.onTheirWay]
    const unrun = this.unrun.filter((text) => !sources.includes(text))
    return [...sources.filter((source, at) => source !== sources[at + 1]), ...unrun]
  }

  /** The name in a prompt that holds `name?` or `help(name)`, unless the session has a `help` of its own. */
  get question(): string | null {
    const text = this.rewritten || this.unsent.getLineCount() > 2 ? '' : this.unsent.getValue()
    const name = nameAskedAbout(text)
    if (!name || text.includes('?')) return name
    const sources = [this.stubs.get(null)?.getValue() ?? '', ...this.history]
    return sources.some((source) => /^((async )?def help\(|help *=)/m.test(source)) ? null : name
  }

  noteRun(source: string): void {
    this.onTheirWay.push(normalizeSource(source))
  }

  noteArrivals(events: SessionEvent[]): void {
    for (const event of events)
      if (event.type === 'cell') this.onTheirWay = this.onTheirWay.filter((source) => source !== event.cell.source)
  }

  setAside(text: string): void {
    this.unrun = withSetAside(this.unrun, text)
  }

  /** The cell being rewritten has left the transcript. Its text joins the unsent text, so that no typing is lost. */
  stopEditingVanished(): void {
    const text = this.rewritten?.getValue() ?? ''
    this.setEditing(null)
    replaceText(this.unsent, [this.unsent.getValue(), text].filter(Boolean).join('\n'))
  }

  /** Text that the main process has already. */
  showStubs(stubs: Stubs): void {
    for (const { module, source } of stubs) {
      const model = this.stubs.get(module)
      if (model && model.getValue() !== source) replaceText(model, source)
    }
  }

  addModule(module: string): void {
    this.stubs.set(module, this.create('', { documents: this, module }))
    this.listModules()
  }

  removeModule(module: string): void {
    const model = this.stubs.get(module)
    this.stubs.delete(module)
    this.listModules()
    model?.dispose()
  }

  dispose(): void {
    byTab.delete(this.tabId)
    for (const model of [this.unsent, this.rewritten, ...this.stubs.values()]) model?.dispose()
  }

  private listModules(): void {
    updateTab(this.tabId, { modules: [...this.stubs.keys()].filter((module) => module !== null) })
    for (const listener of listeners) listener({ documents: this, module: null })
  }

  private create(text: string, owner: Owner, isProse = false): Model {
    const model = monaco.editor.createModel(text, isProse ? 'plaintext' : PYTHON)
    model.setEOL(monaco.editor.EndOfLineSequence.LF)
    model.updateOptions({ tabSize: 4, insertSpaces: true })
    model.onDidChangeContent(() => this.changed(owner))
    owners.set(model, owner)
    return model
  }

  private changed(owner: Owner): void {
    const { tabId, tab, rewritten } = this
    const { module } = owner
    if (module !== undefined)
      void send('setStubFile', { tabId, module, source: this.stubs.get(module)?.getValue() ?? '' })
    // Listeners first: a check should not queue behind the draft.
    for (const listener of listeners) listener(owner)
    if (module !== undefined) return
    const index = rewritten && tab ? tab.view.cells.findIndex(({ id }) => id === tab.editing) : -1
    const edit = rewritten && index >= 0 ? { index, text: rewritten.getValue() } : null
    void send('setPrompt', { tabId, prompt: { text: this.unsent.getValue(), edit, setAside: this.unrun } })
  }
}

export function documentsOf(tabId: string = useStore.getState().activeId): Documents | undefined {
  return byTab.get(tabId)
}

export function promptText(tabId?: string): string {
  return documentsOf(tabId)?.prompt.getValue() ?? ''
}

export function ownerOf(model: Model): Owner | undefined {
  return owners.get(model)
}

export function onEdited(listener: (owner: Owner) => void): void {
  listeners.add(listener)
}
