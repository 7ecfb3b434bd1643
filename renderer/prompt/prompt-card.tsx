import { ReviewCard } from './review-card'
import './prompt.css'
import { snippetNumbers } from '@shared/transcript'
import { runCommand } from '../commands/actions'
import { cancelEdit, editedEntry, submitPrompt } from '../commands/entries'
import { keysOf } from '../commands/keys'
import { mountPrompt } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { here, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { PauseCard } from './pause-card'
import { VerdictLine } from './verdict-line'

const mount = (element: HTMLDivElement) => mountPrompt(element, () => submitPrompt())

export function PromptCard() {
  const isBusy = useTab(({ view }) => view.isBusy)
  const undoable = useTab(({ view }) => view.undoable)
  const edited = useTab(editedEntry)
  const number = useTab(({ view }) => edited && snippetNumbers(view.entries).get(edited.id))
  const action = !edited ? 'Run' : number ? 'Replay' : 'Save note'
  return (
    <div className="prompt-area">
      <PauseCard />
      <ReviewCard />
      {undoable && !edited && !isBusy && (
        <div className="undo">
          <Link onClick={() => runCommand('undoRevision')}>Undo {undoable}</Link>
        </div>
      )}
      <div className="prompt-card">
        {edited && (
          <div className="row prompt-heading">
            <span className="grow">
              {number
                ? `Editing snippet ${number}. It and the snippets after it will run again.`
                : 'Editing a note, in Markdown.'}
            </span>
            <Button onClick={cancelEdit}>Cancel</Button>
          </div>
        )}
        <div className="prompt-editor" ref={mount} />
        <div className="row prompt-footer">
          {edited?.kind === 'note' ? <span className="grow" /> : <VerdictLine />}
          {isBusy && (
            <Button aria-label="Stop" onClick={() => send('stop', here())}>
              Stop <kbd aria-hidden>{keysOf('stop')}</kbd>
            </Button>
          )}
          <Button isPrimary aria-label={action} onClick={() => submitPrompt()}>
            {action} <kbd aria-hidden>{keysOf('run')}</kbd>
          </Button>
        </div>
      </div>
    </div>
  )
}
