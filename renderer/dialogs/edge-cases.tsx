// The answers that break a snippet, each at its line, to debug or to keep as a test.
import { describeSearch, type EdgeCase } from '@shared/authoring'
import { lineAt } from '@shared/positions'
import { describeError } from '@shared/results'
import { snippetNumbers } from '@shared/transcript'
import { useEffect, useState } from 'react'
import { debug } from '../debugger/actions'
import { Code } from '../editor/code'
import { ask, askQuietly, send } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTabId, closeDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, Disclosure, Segmented } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message, unkeyed } from '../ui/text'

const SEARCHES = ['odd answers', 'calls that raise'] as const

export function EdgeCasesDialog({ cellId }: { cellId: string }) {
  const number = useTab(({ view }) => snippetNumbers(view.cells).get(cellId))
  const [kind, setKind] = useState<(typeof SEARCHES)[number]>('odd answers')
  return (
    <Modal title={`Edge cases of snippet ${number}`} shape="wide">
      <div className="row">
        <Segmented label="What to try" value={kind} options={SEARCHES} onChange={(chosen) => setKind(chosen)} />
      </div>
      <Search key={kind} cellId={cellId} makesCallsRaise={kind === 'calls that raise'} />
    </Modal>
  )
}

function Search({ cellId, makesCallsRaise }: { cellId: string; makesCallsRaise: boolean }) {
  const [tab] = useState(activeTabId)
  const { answer: search, error } = useAnswer('once', () => ask('findEdgeCases', { ...tab, cellId, makesCallsRaise }))
  useEffect(() => () => void askQuietly('stopSearch', tab), [tab])
  return (
    <>
      <div className="row" role="status" aria-label="Search">
        <span className="grow">
          {search ? describeSearch(search) : !error && 'Trying answers on copies of the session…'}
        </span>
        {!search && !error && <Button onClick={() => send('stopSearch', tab)}>Stop</Button>}
      </div>
      {(error || (search && search.edgeCases.length + search.ownRaises.length > 0)) && (
        <Sheet label="Edge cases" error={error}>
          <ul className="plain-list edge-cases">
            {unkeyed([...(search?.edgeCases ?? []), ...(search?.ownRaises ?? [])], (found) => (
              <Found cellId={cellId} found={found} />
            ))}
          </ul>
        </Sheet>
      )}
    </>
  )
}

function Found({
  cellId,
  found: { kind, title, error, callLines, answers, alreadyDone },
}: {
  cellId: string
  found: EdgeCase
}) {
  const source = useTab(({ view }) => view.cells.find(({ id }) => id === cellId)?.source ?? '')
  const leave = (action: () => unknown) => () => {
    closeDialog()
    void action()
  }
  const keep = () => send('keepEdgeCase', { ...activeTabId(), cellId, title, callLines }).then(() => revealCell('end'))
  return (
    <li className={`stack callout ${kind === 'raise' ? 'info' : 'error'}`}>
      <div className="row">
        <p className="grow">
          <Message text={kind === 'raise' ? `On purpose: ${title}` : title} />
        </p>
        <Button onClick={leave(() => debug({ cellId, answers: callLines }))}>Debug</Button>
        {kind !== 'endless' && <Button onClick={leave(keep)}>Keep as a test</Button>}
      </div>
      {error.line && (
        <div className="row edge-line">
          <span className="muted">Line {error.line}</span>
          <Code source={lineAt(source, error.line).trim()} />
        </div>
      )}
      {kind !== 'endless' && <p className="muted">{describeError(error)}</p>}
      {alreadyDone && (
        <p>
          <Message
            text={
              alreadyDone.length > 0
                ? `Already done: ${alreadyDone.map((call) => `\`${call}\``).join(', ')}`
                : 'Nothing had been changed yet.'
            }
          />
        </p>
      )}
      {!alreadyDone && (
        <Disclosure label="The answers">
          <Code
            source={answers.map(({ name, arguments: given, result }) => `${name}(${given}) => ${result}`).join('\n')}
          />
        </Disclosure>
      )}
    </li>
  )
}
