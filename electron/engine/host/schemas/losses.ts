// What an import could not carry over, so that it can be named.
import { clip } from '@shared/text'
import { oneLine } from './python-text'

const MAX_NAMED = 12
const MAX_NAME_CHARS = 100

export class Losses {
  private readonly byReason = new Map<string, Set<string>>()

  /** One for each reason. */
  get sentences(): string[] {
    return [...this.byReason].map(([reason, all]) => {
      const more = all.size > MAX_NAMED ? ` and ${all.size - MAX_NAMED} more` : ''
      return `${reason}: ${[...all].slice(0, MAX_NAMED).join(', ')}${more}.`
    })
  }

  /** @param reason the start of a sentence, as in "Left out, because …" */
  add(reason: string, what: string): void {
    this.byReason.set(reason, (this.byReason.get(reason) ?? new Set<string>()).add(clip(oneLine(what), MAX_NAME_CHARS)))
  }
}
