// The page handles every shortcut itself, so that an editor's own widgets can come first where they should.
import { COMMAND_LIST, COMMANDS, type CommandId, type CommandInfo } from '@shared/commands'
import { hasSelection } from '../editor/create-editor'
import { isInLongPrompt } from '../editor/prompt-editor'
import { stubsHaveFocus } from '../editor/stub-editor'
import { send } from '../state/bridge'
import { activeTab, activeTabId, closeDialog, useStore } from '../state/store'
import { runCommand } from './actions'

const IS_MAC = navigator.userAgent.includes('Mac')

export function listenForKeys(): void {
  const handle = (event: KeyboardEvent, isBeforeEditors: boolean) => {
    const { activeId, dialog } = useStore.getState()
    const id = COMMAND_LIST.find(([, { keys }]) => keys && matches(event, keys))?.[0]
    if (!id || !activeId || dialog || event.isComposing || event.defaultPrevented) return
    // Esc first closes a suggestion list, and the editors have a find of their own.
    if (isBeforeEditors && (id === 'stop' || (id === 'find' && (stubsHaveFocus() || isInLongPrompt())))) return
    event.preventDefault()
    event.stopPropagation()
    runCommand(id)
  }
  addEventListener('keydown', (event) => handle(event, true), true)
  addEventListener('keydown', (event) => handle(event, false))
  addEventListener('keydown', interrupt, true)
  keepTypingForDialogs()
}

/** A dialog takes a moment to load the first time. What is typed meanwhile goes to it, and does not change a snippet. */
function keepTypingForDialogs(): void {
  let typed = ''
  const keep = (event: KeyboardEvent) => {
    if (!useStore.getState().dialog || document.querySelector('[role=dialog]')) return
    const { key, ctrlKey, metaKey } = event
    if (key === 'Escape') closeDialog()
    else if (key === 'Backspace') typed = typed.slice(0, -1)
    else if (key.length === 1 && !ctrlKey && !metaKey) typed += key
    event.preventDefault()
    event.stopPropagation()
  }
  const handOver = ({ target }: FocusEvent) => {
    const text = typed
    typed = ''
    // Unlike setting the field's value, this is seen by React. It waits until the dialog has selected the field's text.
    if (text && target instanceof HTMLInputElement)
      queueMicrotask(() => document.execCommand('insertText', false, text))
  }
  addEventListener('keydown', keep, true)
  addEventListener('focusin', handOver)
  useStore.subscribe(({ dialog }) => {
    if (!dialog) typed = ''
  })
}

/** As in a terminal, unless there is something to copy. */
function interrupt(event: KeyboardEvent): void {
  if (!matches(event, 'Ctrl+C') || !activeTabId().tabId || !activeTab().view.isBusy || hasSelection()) return
  event.preventDefault()
  event.stopPropagation()
  void send('stop', activeTabId())
}

export function labelWithKeys(id: CommandId): string {
  return `${COMMANDS[id].label} (${keysOf(id)})`
}

/** A command's keys as people write them. */
export function keysOf(id: CommandId): string {
  const { keys = '' }: CommandInfo = COMMANDS[id]
  return keys.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl').replace('Escape', 'Esc')
}

function matches(event: KeyboardEvent, accelerator: string): boolean {
  const parts = accelerator.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl').split('+')
  const key = parts.at(-1) ?? ''
  const held = { Ctrl: event.ctrlKey, Cmd: event.metaKey, Alt: event.altKey, Shift: event.shiftKey }
  if (Object.entries(held).some(([name, isHeld]) => isHeld !== parts.includes(name))) return false
  // Where the layout gives no Latin letter or digit, the key's place counts.
  const byPlace = /^[a-z]$/i.test(event.key) ? '' : event.code.replace(/^(Key|Digit)/, '')
  return event.key.toLowerCase() === key.toLowerCase() || byPlace === key
}
