// The text that was run leaves the prompt as its cell joins the transcript, so that one frame draws both. Emptying the
// prompt first would take a frame of its own, and the result would wait behind that.
import type { SessionEvent } from '@shared/transcript'
import { documentsOf } from './documents'
import { focusPrompt } from './prompt-editor'
import { replaceText } from './ranges'

const MAX_WAIT_MS = 50

let emptyThePrompt: (() => void) | null = null
let timer: number | undefined

/** What the user does next is meant for an empty prompt, so these listeners come before any other. */
export function finishHandoverOnInput(): void {
  for (const type of ['keydown', 'pointerdown', 'paste']) addEventListener(type, finishHandover, true)
}

export function startHandover(source: string): void {
  documentsOf()?.onTheirWay.push(source)
  const model = documentsOf()?.prompt
  const version = model?.getVersionId()
  emptyThePrompt = () => {
    if (model && !model.isDisposed() && model.getVersionId() === version) replaceText(model, '')
  }
  timer = window.setTimeout(finishHandover, MAX_WAIT_MS)
  focusPrompt()
}

export function receiveCells(tabId: string, events: SessionEvent[]): void {
  finishHandover()
  const arrived = events.filter((event) => event.type === 'cell' && event.cell.phase === 'queued')
  documentsOf(tabId)?.onTheirWay.splice(0, arrived.length)
}

export function finishHandover(): void {
  clearTimeout(timer)
  emptyThePrompt?.()
  emptyThePrompt = null
}
