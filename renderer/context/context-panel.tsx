import { PAGE_SIZE } from '@shared/bounds'
import type { ContextPage } from '@shared/inspection'
import { PROFILE_DEFAULTS } from '@shared/settings'
import { formatCount } from '@shared/text'
import { snippetNumbers } from '@shared/transcript'
import { mayBeTable, mayHoldData } from '@shared/values/charts/data'
import { memo, useState } from 'react'
import { StepVariables } from '../debugger/step-variables'
import { ask } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTabId, type Debugging, openDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Link } from '../ui/buttons'
import { Empty } from '../ui/text'
import { ValueRow } from '../values/value-tree'
import { StubState } from './stub-state'
import './context.css'

/** The result is drawn first, and a burst of stub edits is one request. */
export const PANEL_DELAY_MS = 60

/** These are read at a glance, and an offer to chart them would only be in the way. */
const FEW_NUMBERS = 4

export function ContextPanel() {
  const atPause = useTab(({ debugging }) => (debugging?.isAtPause ? debugging : null))
  return (
    <>
      {atPause ? <PausedVariables debugging={atPause} /> : <Variables />}
      <StubState delayMs={PANEL_DELAY_MS} />
    </>
  )
}

function PausedVariables({ debugging: { run, view, problem } }: { debugging: Debugging }) {
  if (run && view) return <StepVariables run={run} view={view} />
  return <Empty title={problem ? 'The variables cannot be shown' : 'Reading the variables…'}>{problem}</Empty>
}

function Variables() {
  const keepsState = useTab(({ view }) => PROFILE_DEFAULTS[view.settings.profile].keepsState)
  const revision = useTab(({ view }) => (view.isBusy ? null : view.contextRevision))
  const [count, setCount] = useState(PAGE_SIZE)
  const fetch = async () => {
    const page = await ask('context', { ...activeTabId(), count })
    return page && { ...page, revision: revision ?? 0 }
  }
  const { answer: page, error } = useAnswer(revision === null ? null : `${revision} ${count}`, fetch, PANEL_DELAY_MS)
  if (error || page?.notice) return <Empty title="The variables cannot be shown">{error ?? page?.notice}</Empty>
  if (!keepsState) return <Empty title="No variables">Under this profile each snippet gets a fresh sandbox.</Empty>
  if (!page) return null
  if (page.total + page.checkerOnly.length === 0)
    return (
      <Empty title="No variables yet">
        The variables that your snippets set appear here, and stay for the next snippet.
      </Empty>
    )
  return <VariableTable page={page} setCount={setCount} />
}

interface TableProps {
  page: ContextPage & { revision: number }
  setCount(count: number): void
}

/** A run ends some time before its variables have been read, and need not wait for the old rows to be drawn again. */
const VariableTable = memo(function VariableTable({ page, setCount }: TableProps) {
  return (
    <>
      <table className="table values">
        <thead>
          <tr>
            {['Name', 'Type', 'Value', 'From'].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.items.map((variable) => (
            <ValueRow
              key={variable.label}
              node={variable}
              path={{ root: { variable: variable.label }, steps: [] }}
              revision={page.revision}
              note={
                <>
                  {(mayBeTable(variable.text) ||
                    (mayHoldData(variable.text) && (variable.size ?? 0) > FEW_NUMBERS)) && (
                    <Link onClick={() => openDialog({ kind: 'table', variable: variable.label })}>
                      {mayBeTable(variable.text) ? 'Show as a table' : 'Show as a chart'}
                    </Link>
                  )}
                  {variable.unknownToChecker && (
                    <Mismatch label="Unknown to the checker" reason={variable.unknownToChecker} />
                  )}
                </>
              }
              last={<Origin cellId={variable.origin} />}
            />
          ))}
          {page.checkerOnly.map(({ name, origin, reason }) => (
            <ValueRow
              key={name}
              node={{ label: name, type: '', text: '' }}
              path={{ root: { variable: name }, steps: [] }}
              note={<Mismatch label="Does not exist" reason={reason} />}
              last={<Origin cellId={origin} />}
            />
          ))}
        </tbody>
      </table>
      {page.items.length < page.total && (
        <p className="panel-note">
          <Link onClick={() => setCount(page.items.length + 5 * PAGE_SIZE)}>
            Show more ({formatCount(page.total - page.items.length)} left)
          </Link>
        </p>
      )}
    </>
  )
})

function Mismatch({ label, reason }: { label: string; reason: string }) {
  return (
    <span className="mismatch">
      <span className="warning toned">⚠ {label}.</span> {reason}
    </span>
  )
}

function Origin({ cellId }: { cellId: string | null }) {
  const number = useTab(({ view }) => snippetNumbers(view.cells).get(cellId ?? ''))
  if (!cellId || !number) return <span className="muted">host</span>
  return (
    <Link aria-label={`Snippet ${number}`} onClick={() => revealCell(cellId)}>
      {number}
    </Link>
  )
}
