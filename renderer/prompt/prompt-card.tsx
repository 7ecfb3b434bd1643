import './prompt.css'
import { isUnrun, snippetNumbers } from '@shared/transcript'
import { runCommand } from '../commands/actions'
import { cancelEdit, editedCell, submitPrompt } from '../commands/cells'
import { keysOf } from '../commands/keys'
import { mountPrompt } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { activeTabId, useStore, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { onFirstUse } from '../ui/on-first-use'
import { PauseCard } from './pause-card'
import { PromptMenu } from './prompt-menu'
import { ResizeHandle } from './resize-handle'
import { ReviewCard } from './review-card'
import { VerdictLine } from './verdict-line'

const AnswerCard = onFirstUse(async () => (await import('./answer-card')).AnswerCard)

const PortCard = onFirstUse(async () => (await import('../porting/port-card')).PortCard)

const ALL_WILL_RUN = 'The whole session will run, since some snippets above it have not.'

const mount = (element: HTMLDivElement) => mountPrompt(element, () => submitPrompt())

export function PromptCard() {
  const isBusy = useTab(({ view }) => view.isBusy)
  const isPaused = useTab(({ view }) => Boolean(view.paused))
  const isComparing = useStore(({ cpythonJobs }) => cpythonJobs > 0)
  const porting = useTab((tab) => tab.porting)
  const undoable = useTab(({ view }) => view.offersUndo && view.undoable)
  const edited = useTab(editedCell)
  const number = useTab(({ view }) => edited && snippetNumbers(view.cells).get(edited.id))
  const runsAll = useTab(
    ({ view }) => edited?.phase === 'recorded' && view.cells.slice(0, view.cells.indexOf(edited)).some(isUnrun),
  )
  const askedAbout = useTab((tab) => tab.askedAbout)
  const { isPromptFull, promptHeight } = useTab(({ layout }) => layout)
  const action = !edited ? 'Run' : !number ? 'Save note' : edited.source ? 'Replay' : 'Insert'
  return (
    <div className={`prompt-area ${isPromptFull ? 'full' : ''}`}>
      {askedAbout && <AnswerCard key={askedAbout} name={askedAbout} />}
      {porting && <PortCard {...porting} />}
      <PauseCard />
      <ReviewCard />
      {undoable && !edited && !isBusy && (
        <div className="undo">
          <Link onClick={() => runCommand('undoRevision')}>Undo {undoable}</Link>
        </div>
      )}
      <div className="prompt-card">
        {!isPromptFull && <ResizeHandle />}
        {edited && (
          <div className="row prompt-heading">
            <span className="grow">
              {number
                ? edited.source
                  ? `Editing snippet ${number}. ${runsAll ? ALL_WILL_RUN : 'It and the snippets after it will run again.'}`
                  : `A new snippet ${number}. ${runsAll ? ALL_WILL_RUN : 'The snippets after it will run again.'}`
                : 'Editing a note, in Markdown.'}
            </span>
            <Button onClick={cancelEdit}>Cancel</Button>
          </div>
        )}
        <div
          className={`prompt-editor ${promptHeight ? 'resized' : ''}`}
          style={{ height: promptHeight ?? undefined }}
          ref={mount}
        />
        <div className="row prompt-footer">
          {edited?.kind === 'note' ? <span className="grow" /> : <VerdictLine />}
          <PromptMenu />
          {(isBusy || isComparing) && (
            <Button aria-label="Stop" onClick={() => send('stop', activeTabId())}>
              Stop <kbd aria-hidden>{keysOf('stop')}</kbd>
            </Button>
          )}
          <Button isPrimary={!isPaused} aria-label={action} onClick={() => submitPrompt()}>
            {action} <kbd aria-hidden>{keysOf('run')}</kbd>
          </Button>
        </div>
      </div>
    </div>
  )
}
