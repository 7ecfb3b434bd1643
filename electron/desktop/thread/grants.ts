// One tab's real tools. The page can ask for a grant or an approval, but only the system's own dialog gives one.
import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import type { ProfileName } from '@shared/settings'
import { clip } from '@shared/text'
import type { GrantedTools, ToolOrigin } from '@shared/tools'
import pLimit from 'p-limit'
import type { Approver, ToolSource } from '../../engine/api'
import { Toolbox } from '../../engine/api'
import type { Dialogs } from '../dialogs'

/** What fits in a dialog that cannot scroll. */
const MAX_DIALOG_LINES = 24
const MAX_DIALOG_CHARS = 1_500
const DENIED = 'the user said no'
const ALLOWING = { Allow: 'once', 'Allow for This Run': 'run', 'Allow for This Tab': 'tab' } as const
const READ_ALL = 'Read All of It'

/** How many tabs use each source. A branch shares those of the tab that it came from. */
const users = new Map<ToolSource, number>()

function nameOf(origin: ToolOrigin): string {
  return origin.kind === 'server' ? origin.name : basename(origin.path)
}

export class Grants {
  toolbox = Toolbox.EMPTY
  /** Those that the tab had before a restart, and does not have now. */
  remembered: ToolOrigin[] = []
  private revision = 0
  private stopWatching = () => {}
  private review: { request: NonNullable<GrantedTools['review']>; end(goesOn: boolean): void } | null = null
  private readonly approvals = pLimit(1)
  /** The tools that need no more approval, and for how long. */
  private readonly allowed = new Map<string, 'run' | 'tab'>()

  constructor(private readonly onChange: () => void) {}

  /** A framework may offer other tools, and have more to say about them. */
  infoUnder(profile: ProfileName): GrantedTools {
    const offered = this.toolbox.under(profile)
    const { sources, isReadOnly } = offered
    return {
      sources: sources.map(({ origin, name, detail, tools, warnings, notes = [] }) => ({
        kind: origin.kind,
        name,
        detail,
        tools: tools.map((tool) => tool.name),
        warnings,
        notes,
      })),
      stubNames: [...offered.tools.keys()],
      remembered: this.remembered.map(nameOf),
      revision: this.revision,
      isReadOnly,
      review: this.review?.request ?? null,
    }
  }

  get origins(): ToolOrigin[] {
    return [...this.toolbox.sources.map(({ origin }) => origin), ...this.remembered]
  }

  remember(origins: ToolOrigin[]): void {
    this.remembered = origins
    this.onChange()
  }

  /** It replaces a source of the same kind and name. */
  add(source: ToolSource, dialogs: Dialogs): void {
    const { kind } = source.origin
    const isOther = (other: ToolOrigin) =>
      other.kind !== kind || (kind !== 'folder' && nameOf(other) !== nameOf(source.origin))
    const others = this.toolbox.sources.filter(({ origin }) => isOther(origin))
    this.remembered = this.remembered.filter(isOther)
    this.set(kind === 'folder' ? [source, ...others] : [...others, source], this.toolbox.isReadOnly, dialogs)
  }

  set(sources: ToolSource[], isReadOnly: boolean, dialogs: Dialogs): void {
    for (const source of sources) users.set(source, (users.get(source) ?? 0) + 1)
    void this.close()
    // A name may now mean another server's tool.
    this.allowed.clear()
    const take = (toolbox: Toolbox) => {
      this.toolbox = toolbox
      this.revision++
      this.onChange()
    }
    take(
      new Toolbox(sources, isReadOnly, (request, signal) =>
        this.approvals(() => this.approve(dialogs, request, signal)),
      ),
    )
    this.stopWatching = this.toolbox.watch(take)
  }

  /** Closes the sources that no other tab uses. */
  async close(): Promise<void> {
    this.stopWatching()
    const unused = this.toolbox.sources.filter((source) => {
      const left = (users.get(source) ?? 1) - 1
      return left > 0 ? !users.set(source, left) : users.delete(source)
    })
    await Promise.all(unused.map((source) => source.close?.()))
  }

  endRun(): void {
    for (const [tool, until] of this.allowed) if (until === 'run') this.allowed.delete(tool)
  }

  endReview(goesOn: boolean): void {
    this.review?.end(goesOn)
  }

  private async approve(dialogs: Dialogs, ...[request, signal]: Parameters<Approver>): ReturnType<Approver> {
    if (this.allowed.has(request.tool)) return null
    const shown = clip(request.detail.split('\n').slice(0, MAX_DIALOG_LINES).join('\n'), MAX_DIALOG_CHARS)
    const isCut = shown.length < request.detail.trimEnd().length
    const why = request.isUnannotated && 'This tool does not say that it is read-only, so it may change things.'
    const id = randomUUID()
    signal?.addEventListener('abort', () => dialogs.withdraw(id), { once: true })
    while (!signal?.aborted) {
      const choice = await dialogs.ask(
        `Allow ${request.tool}?`,
        [why, isCut ? `${shown}\n… and more` : shown].filter(Boolean).join('\n\n'),
        ['Deny', ...Object.keys(ALLOWING), ...(isCut ? [READ_ALL] : [])],
        id,
      )
      const until = Object.entries(ALLOWING).find(([label]) => label === choice)?.[1]
      if (until && until !== 'once') this.allowed.set(request.tool, until)
      if (until) return null
      if (choice !== READ_ALL || !(await this.reviewed(request, signal))) break
    }
    return DENIED
  }

  private async reviewed(request: NonNullable<GrantedTools['review']>, signal?: AbortSignal): Promise<boolean> {
    const goesOn = await new Promise<boolean>((end) => {
      signal?.addEventListener('abort', () => end(false))
      this.review = { request, end }
      this.onChange()
    })
    this.review = null
    this.onChange()
    return goesOn
  }
}
