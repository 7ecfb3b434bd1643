// All that a snippet gave: output, calls, findings, its value or its error.
import { type Finding, isRefusal } from '@shared/findings'
import { type Recorded, type Result, replyText, wasStopped } from '@shared/results'
import { counted } from '@shared/text'
import type { CellView } from '@shared/transcript'
import { CallList } from '../calls/call-row'
import { act, editCell } from '../commands/cells'
import { Code } from '../editor/code'
import { fixAll } from '../porting/actions'
import { send } from '../state/bridge'
import { activeTabId, useStore } from '../state/store'
import type { Action } from '../ui/action'
import { Button, Disclosure } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { NextSteps } from '../ui/menu'
import { onFirstUse } from '../ui/on-first-use'
import { Message, unkeyed } from '../ui/text'
import { Value } from '../values/value'
import { HostOffers } from './host-offers'
import { Output } from './output'
import { Traceback } from './traceback'

const CellAgreement = onFirstUse(async () => (await import('../porting/cell-agreement')).CellAgreement)

const FIRST_FINDINGS = 5
const MAX_OPEN_CALLS = 10

export function Outcome({ cell }: { cell: CellView }) {
  const { result, recorded, previous, nowRefused } = cell
  const comparesRuns = useStore(({ preferences }) => preferences.comparesWithCPython)
  if (!result && cell.phase === 'recorded' && wasStopped(recorded)) return <Skipped cell={cell} />
  if (!result) return recorded && cell.phase !== 'running' && <RecordedOutcome recorded={recorded} cell={cell} />
  return (
    <>
      <Output segments={result.output} />
      {result.truncated && <p className="notice">{cutText(result)}</p>}
      {result.callCount > 0 && (
        <Disclosure label={callsLabel(result)} startsOpen={Boolean(result.reply) && result.callCount <= MAX_OPEN_CALLS}>
          <div>
            <CallList calls={result.calls} />
          </div>
        </Disclosure>
      )}
      {result.value !== null && <Value text={result.value} cell={cell} />}
      {result.error && showsError(result) && <Traceback cellId={cell.id} error={result.error} />}
      <Findings cell={cell} result={result} />
      <HostOffers cell={cell} result={result} />

      {comparesRuns && cell.phase === 'done' && (result.status === 'ok' || result.status === 'error') && (
        <CellAgreement cellId={cell.id} result={result} />
      )}

      {unkeyed(result.notices, (notice) => (
        <p className="notice">{notice}</p>
      ))}
      {result.reply && (
        <Disclosure label="Reply to the model">
          <Code source={replyText(result.reply) || '(empty)'} tone="plain" foldAfter={30} />
        </Disclosure>
      )}
      {nowRefused && (
        <p className="callout warning">
          <span className="toned">The stubs would now refuse this.</span> <Message text={nowRefused} />
        </p>
      )}
      {previous && (
        <Disclosure label="The result before">
          <div className="stack callout">
            <RecordedOutcome recorded={previous} />
          </div>
        </Disclosure>
      )}
    </>
  )
}

function cutText({ value, checksums }: Result): string {
  const isValueCut = checksums?.value !== undefined || (!checksums?.output && value?.includes('…'))
  if (isValueCut && checksums?.output) return 'The output and the value are cut at their limits.'
  return `The ${isValueCut ? 'value' : 'output'} is cut at the limit.`
}

/** An answer that is not fresh from a real tool must not look it, even while the list is closed. */
function callsLabel({ calls, callCount, reply }: Result): string {
  const noun = reply && calls.every(({ answeredBy }) => answeredBy !== 'os') ? 'tool call' : 'host call'
  const share = (count: number, what: string) => (count === 0 ? [] : count === calls.length ? what : `${count} ${what}`)
  return [
    counted(callCount, noun),
    share(calls.filter(({ answeredBy }) => answeredBy === 'recording').length, 'from the recording'),
    share(calls.filter(({ isMadeUp }) => isMadeUp).length, 'made up'),
  ]
    .flat()
    .join(', ')
}

/** What the parser objects to is better told by its finding. */
function showsError({ findings }: Result): boolean {
  return !findings.some(({ source }) => source === 'parser')
}

function Skipped({ cell: { id, source, skipCheck, recorded } }: { cell: CellView }) {
  return (
    <>
      <Output segments={recorded?.output ?? []} />
      <div className="row wrap">
        <span className="warning toned">This snippet was stopped, so Run All and replays skip it.</span>
        <Button onClick={() => send('editCell', { ...activeTabId(), cellId: id, source, skipCheck })}>Run it</Button>
      </div>
    </>
  )
}

export function RecordedOutcome({ recorded, cell }: { recorded: Recorded; cell?: CellView }) {
  const { output, value, error, calls } = recorded
  return (
    <>
      <Output segments={output} />
      {calls && calls.length > 0 && (
        <Disclosure label="Recorded host calls">
          <Code source={calls.join('\n')} />
        </Disclosure>
      )}
      {value !== null && <Value text={value} cell={cell} />}
      {error !== null && <Code source={error} foldAfter={12} tone="error" />}
    </>
  )
}

function Findings({ cell, result }: { cell: CellView; result: Result }) {
  const { status, error } = result
  const isRepeat = ({ message, code }: Finding) =>
    error !== null &&
    showsError(result) &&
    (code === error.type || (error.message !== '' && message.includes(error.message)))
  const findings = result.findings.filter((found) => !isRepeat(found) || found.help || found.fix)
  const draw = (found: Finding) => (
    <p className={`callout ${found.severity}`}>
      <FindingText finding={found} isRepeat={isRepeat(found)} />
    </p>
  )
  const rest = findings.slice(FIRST_FINDINGS)
  return (
    <>
      {unkeyed(findings.slice(0, FIRST_FINDINGS), draw)}
      {rest.length > 0 && <Disclosure label={counted(rest.length, 'more finding')}>{unkeyed(rest, draw)}</Disclosure>}
      <NextSteps actions={stepsAfter(cell, status === 'refused', findings)} />
    </>
  )
}

function stepsAfter({ id, skipCheck }: CellView, isRefused: boolean, findings: Finding[]): (Action | false)[] {
  const fixing = findings.some(({ fix }) => fix) && { label: 'Fix all', run: () => fixAll(id) }
  if (!isRefused) return [fixing]
  const editing = { label: 'Edit', run: () => editCell(id) }
  const cannotRun = skipCheck || findings.some(({ refuses, code }) => refuses || code === 'invalid-syntax')
  const running = !cannotRun && { label: 'Run anyway', run: () => act('runAnyway', id) }
  const isOnlyTheChecker = findings.filter(isRefusal).every(({ nameExists }) => nameExists)
  return isOnlyTheChecker ? [running, fixing, editing] : [fixing, editing, running]
}
