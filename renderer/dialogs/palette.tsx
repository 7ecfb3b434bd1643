import { COMMAND_LIST } from '@shared/commands'
import { clip } from '@shared/text'
import { isReset, snippetNumbers } from '@shared/transcript'
import { Command } from 'cmdk'
import { useState } from 'react'
import { flushSync } from 'react-dom'
import { appliesNow, runCommand } from '../commands/actions'
import { act, editCell, insertCell, moveCell } from '../commands/cells'
import { keysOf } from '../commands/keys'
import { documentsOf, promptText } from '../editor/documents'
import { setPromptText } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { closeDialog, type Dialog, tabLabel, useStore, useTab } from '../state/store'
import { Modal } from '../ui/modal'

interface Choice {
  label: string
  /** More text that a search finds it by. */
  words?: string
  detail?: string
  run(): unknown
}

const MAX_SHOWN = 100
const MAX_LABEL_CHARS = 200

type SnippetAction = Extract<Dialog, { kind: 'chooseSnippet' }>['action']

const SNIPPET_ACTIONS: Record<SnippetAction, [verb: string, run: (cellId: string) => unknown]> = {
  rewind: ['Rewind to', (id) => act('rewind', id)],
  branch: ['Branch from', (id) => act('branch', id)],
  edit: ['Edit', editCell],
  delete: ['Delete', (id) => act('deleteCell', id)],
  moveUp: ['Move up', (id) => moveCell(id, -1)],
  moveDown: ['Move down', (id) => moveCell(id, 1)],
  insert: ['Insert below', (id) => insertCell('snippet', id)],
}

export function Palette() {
  const recent = useStore((state) => state.recent)
  const commands = COMMAND_LIST.filter(([id]) => id !== 'palette' && appliesNow(id)).map(
    ([id, { label, words = '', menu }]) => ({
      label,
      words: menu?.[0] === 'Help' ? `help ${words}` : words,
      detail: keysOf(id),
      run: () => runCommand(id),
    }),
  )
  const files = recent.map((path) => ({ label: `Open Recent: ${path}`, run: () => send('openRecent', { path }) }))
  return <Picker title="Commands" placeholder="Type a command" choices={[...commands, ...files]} />
}

export function History() {
  const [history] = useState(() => [...new Set(documentsOf()?.history.toReversed())])
  const choices = history.map((source) => ({
    label: clip(source, MAX_LABEL_CHARS),
    words: source,
    run() {
      documentsOf()?.setAside(promptText())
      setPromptText(source)
    },
  }))
  return <Picker title="Earlier snippets" placeholder="Search the earlier snippets" choices={choices} />
}

export function ChooseTab() {
  const state = useStore.getState()
  const choices = state.order.map((tabId) => ({
    label: tabLabel(state, tabId)?.title ?? '',
    detail: tabLabel(state, tabId)?.path ?? '',
    run: () => send('activateTab', { tabId }),
  }))
  return <Picker title="Tabs" placeholder="Go to which tab?" choices={choices} />
}

export function ChooseSnippet({ action }: { action: SnippetAction }) {
  const [verb, run] = SNIPPET_ACTIONS[action]
  const cells = useTab(({ view }) => view.cells)
  const numbers = snippetNumbers(cells)
  const choices = cells
    .filter(({ kind }) => !isReset(kind))
    .toReversed()
    .map(({ id, source }) => ({
      label: `${numbers.get(id) ?? 'Note'}: ${clip(source, MAX_LABEL_CHARS)}`,
      run: () => run(id),
    }))
  return <Picker title={`${verb} snippet`} placeholder={`${verb} which snippet?`} choices={choices} />
}

function Picker({ title, placeholder, choices }: { title: string; placeholder: string; choices: Choice[] }) {
  const [query, setQuery] = useState('')
  const wanted = query.toLowerCase().trim()
  const rank = ({ label }: Choice) =>
    label.toLowerCase() === wanted ? 0 : label.toLowerCase().startsWith(wanted) ? 1 : 2
  const shown = choices
    .map((choice, at) => ({ ...choice, key: String(at), text: `${choice.label} ${choice.words ?? ''}`.toLowerCase() }))
    .filter(({ text }) => wanted.split(/\s+/).every((word) => text.includes(word)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_SHOWN)
  const choose = ({ run }: Choice) => {
    // An open dialog holds on to the focus.
    flushSync(closeDialog)
    run()
  }
  return (
    <Modal title={title} shape="bare">
      <Command label={title} shouldFilter={false} loop>
        <Command.Input placeholder={placeholder} value={query} onValueChange={setQuery} />
        <Command.List>
          <Command.Empty className="empty">Nothing matches.</Command.Empty>
          {shown.map((choice) => (
            <Command.Item key={choice.key} value={choice.key} onSelect={() => choose(choice)}>
              <span>{choice.label}</span>
              <kbd className="muted">{choice.detail}</kbd>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Modal>
  )
}
