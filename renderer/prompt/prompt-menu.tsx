// What can be done with the prompt's text, other than running it.
import type { CommandId } from '@shared/commands'
import { Minimize2 } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { keysOf } from '../commands/keys'
import { useTab } from '../state/store'
import type { Action } from '../ui/action'
import { IconButton } from '../ui/buttons'
import { Menu } from '../ui/menu'

function command(label: string, id: CommandId): Action {
  return { label, keys: keysOf(id), run: () => runCommand(id) }
}

export function PromptMenu() {
  const hasCode = useTab(({ live }) => live.phase === 'checked' || live.phase === 'paused')
  const isFull = useTab(({ layout }) => layout.isPromptFull)
  return (
    <>
      {isFull && (
        <IconButton
          icon={Minimize2}
          label={`Show the transcript (${keysOf('fillPane')})`}
          onClick={() => runCommand('fillPane')}
        />
      )}
      <Menu
        label="More for the prompt"
        groups={[
          [
            hasCode && command('Debug', 'debug'),
            hasCode && command('Run anyway, without the type check', 'runAnyway'),
            hasCode && command('What a model would see', 'modelView'),
          ],
          [command('Search earlier snippets', 'searchHistory'), !isFull && command('Fill the pane', 'fillPane')],
        ]}
      />
    </>
  )
}
