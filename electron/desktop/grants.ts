// One tab's real tools. The page can ask for a grant or an approval, but only the system's own dialog gives one.
import { clip } from '@shared/text'
import type { GrantedTools } from '@shared/tools'
import { Serial } from '../engine/queues'
import type { Approver, ToolSource } from '../engine/tools/tool'
import { Toolbox } from '../engine/tools/toolbox'
import type { Dialogs } from './dialogs'

/** What fits in a dialog that cannot scroll. */
const MAX_DIALOG_LINES = 24
const MAX_DIALOG_CHARS = 1_500
const DENIED = 'the user said no'

export class Grants {
  toolbox = Toolbox.EMPTY
  private review: { request: NonNullable<GrantedTools['review']>; end(goesOn: boolean): void } | null = null
  private readonly approvals = new Serial()

  constructor(private readonly onChange: () => void) {}

  get info(): GrantedTools {
    const { sources, isReadOnly } = this.toolbox
    return {
      sources: sources.map(({ kind, name, detail, tools }) => ({
        kind,
        name,
        detail,
        tools: tools.map((tool) => tool.name),
      })),
      isReadOnly,
      review: this.review?.request ?? null,
    }
  }

  /** It replaces a source of the same kind and name. */
  add(source: ToolSource, dialogs: Dialogs): void {
    const others = this.toolbox.sources.filter(({ kind, name }) => kind !== source.kind || name !== source.name)
    this.set(source.kind === 'folder' ? [source, ...others] : [...others, source], this.toolbox.isReadOnly, dialogs)
  }

  set(sources: ToolSource[], isReadOnly: boolean, dialogs: Dialogs): void {
    for (const old of this.toolbox.sources) if (!sources.includes(old)) void old.close?.()
    this.toolbox = new Toolbox(sources, isReadOnly, (request, signal) =>
      this.approvals.run(() => this.approve(dialogs, request, signal)),
    )
    this.onChange()
  }

  endReview(goesOn: boolean): void {
    this.review?.end(goesOn)
  }

  private async approve(dialogs: Dialogs, ...[request, signal]: Parameters<Approver>): ReturnType<Approver> {
    const shown = clip(request.detail.split('\n').slice(0, MAX_DIALOG_LINES).join('\n'), MAX_DIALOG_CHARS)
    const isCut = shown.length < request.detail.trimEnd().length
    while (!signal?.aborted) {
      const choice = await dialogs.ask(
        `Allow ${request.tool}?`,
        isCut ? `${shown}\n… and more` : shown,
        ['Deny', 'Allow', ...(isCut ? ['Read All of It'] : [])],
        signal,
      )
      if (choice === 'Allow') return null
      if (choice === 'Deny' || !(await this.reviewed(request, signal))) break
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
