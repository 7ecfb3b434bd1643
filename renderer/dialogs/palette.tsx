import { COMMAND_LIST } from '@shared/commands'
import { clip } from '@shared/text'
import { isReset, snippetNumbers } from '@shared/transcript'
import { Command } from 'cmdk'
import { useState } from 'react'
import { flushSync } from 'react-dom'
import { runCommand } from '../commands/actions'
import { act, editEntry } from '../commands/entries'
import { keysOf } from '../commands/keys'
import { send } from '../state/bridge'
import { closeDialog, type Dialog, useStore, useTab } from '../state/store'
import { Modal } from '../ui/modal'

interface Choice {
  label: string
  detail?: string
  run(): unknown
}

const MAX_SHOWN = 100
const VERBS = { rewind: 'Rewind to', branch: 'Branch from', edit: 'Edit', deleteEntry: 'Delete' }

export function Palette() {
  const recent = useStore((state) => state.recent)
  const commands = COMMAND_LIST.filter(([id]) => id !== 'palette').map(([id, { label }]) => ({
    label,
    detail: keysOf(id),
    run: () => runCommand(id),
  }))
  const files = recent.map((path) => ({ label: `Open Recent: ${path}`, run: () => send('openRecent', { path }) }))
  return <Picker title="Commands" placeholder="Type a command" choices={[...commands, ...files]} />
}

export function ChooseSnippet({ action }: Omit<Extract<Dialog, { kind: 'chooseSnippet' }>, 'kind'>) {
  const entries = useTab(({ view }) => view.entries)
  const numbers = snippetNumbers(entries)
  const choices = entries
    .filter(({ kind }) => !isReset(kind))
    .toReversed()
    .map(({ id, source }) => ({
      label: `${numbers.get(id) ?? 'Note'}: ${clip(source, 200)}`,
      run: () => (action === 'edit' ? editEntry(id) : act(action, id)),
    }))
  return <Picker title={`${VERBS[action]} snippet`} placeholder={`${VERBS[action]} which snippet?`} choices={choices} />
}

function Picker({ title, placeholder, choices }: { title: string; placeholder: string; choices: Choice[] }) {
  const [query, setQuery] = useState('')
  const wanted = query.toLowerCase().trim()
  const rank = ({ label }: Choice) =>
    label.toLowerCase() === wanted ? 0 : label.toLowerCase().startsWith(wanted) ? 1 : 2
  const shown = choices
    .filter(({ label }) => wanted.split(/\s+/).every((word) => label.toLowerCase().includes(word)))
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
            <Command.Item key={choice.label} value={choice.label} onSelect={() => choose(choice)}>
              <span>{choice.label}</span>
              <kbd className="muted">{choice.detail}</kbd>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Modal>
  )
}
