// The text that was run leaves the prompt as its cell joins the transcript, so that one frame draws both. Emptying the
// prompt first would take a frame of its own, and the result would wait behind that.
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

export function startHandover(): void {
  const model = documentsOf()?.prompt
  const version = model?.getVersionId()
  emptyThePrompt = () => {
    if (model && !model.isDisposed() && model.getVersionId() === version) replaceText(model, '')
  }
  timer = window.setTimeout(finishHandover, MAX_WAIT_MS)
  focusPrompt()
}

export function finishHandover(): void {
  clearTimeout(timer)
  emptyThePrompt?.()
  emptyThePrompt = null
}
