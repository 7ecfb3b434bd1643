// Leads whoever opens a recording from one failure to the next, each with its finding and its fix.
import { headlineOf } from '@shared/findings'
import { clip } from '@shared/text'
import { type CellView, snippetNumbers } from '@shared/transcript'
import { X } from 'lucide-react'
import { useEffect, useEffectEvent } from 'react'
import { runCommand } from '../commands/actions'
import { editCell } from '../commands/cells'
import { applyFix } from '../porting/actions'
import { ask } from '../state/bridge'
import { revealCell } from '../state/changes'
import { firstFailure } from '../state/events'
import { activeTab, activeTabId, updateTab, useStore, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { IconButton, Link } from '../ui/buttons'
import { NextSteps } from '../ui/menu'
import { Message, ToneIcon } from '../ui/text'

const MAX_ERROR_CHARS = 200

export function FirstFailure() {
  const tabId = useTab(({ info }) => info.id)
  const cells = useTab(({ view }) => view.cells)
  const isShown = useTab(({ failureBanner }) => failureBanner === 'shown')
  const cell = isShown && firstFailure(cells)
  if (!cell) return null
  const number = snippetNumbers(cells).get(cell.id)
  const dismiss = () => updateTab(tabId, { failureBanner: 'dismissed' })
  // A recording that grows is loaded again with new ids, and its failure is still the same one.
  return <Failure key={`${tabId} ${number} ${cell.source}`} cell={cell} number={number} onDismiss={dismiss} />
}

function Failure({
  cell: { id, recorded },
  number,
  onDismiss,
}: {
  cell: CellView
  number?: number
  onDismiss(): void
}) {
  const { answer } = useAnswer('once', () => ask('explainFailure', { ...activeTabId(), cellId: id }))
  const reveal = useEffectEvent(
    () =>
      !useStore.getState().reveal &&
      activeTab().view.cells.every(({ phase }) => phase === 'recorded') &&
      revealCell(id),
  )
  // By then the notes above it have been drawn, and have their heights.
  useEffect(() => void (answer && reveal()), [answer])
  const mustSucceed = useTab(({ view }) => view.settings.mustSucceed)
  const [found] = answer ?? []
  const fix = found?.fix
  const error = recorded?.error?.split('\n')[0] ?? ''
  const isSaid = found && (found.source === 'preview' || error.startsWith('refused')) && !found.help
  return (
    <section className="row banner error" aria-label="First failure">
      <ToneIcon tone="error" />
      <div className="grow">
        <p>
          <strong>Snippet {number} is the first that failed.</strong> <Message text={clip(error, MAX_ERROR_CHARS)} />{' '}
          <Link onClick={() => revealCell(id)}>Show</Link>
        </p>
        {found && !isSaid && (
          <p>
            Line {found.line}: <Message text={headlineOf(found)} />{' '}
            <span className="muted">
              <Message text={found.help ?? ''} />
            </span>
          </p>
        )}
      </div>
      <NextSteps
        actions={[
          !!fix && { label: fix.title, run: () => applyFix(fix, id) },
          { label: 'Edit it', run: () => editCell(id) },
          !mustSucceed && { label: 'Make it a red test', run: () => runCommand('mustSucceed') },
        ]}
      />
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </section>
  )
}
