// All that a snippet gave: output, calls, findings, its value or its error.
import type { Finding } from '@shared/findings'
import { type Recorded, type Result, replyText, wasStopped } from '@shared/results'
import { counted } from '@shared/text'
import type { Entry } from '@shared/transcript'
import { lazy, Suspense } from 'react'
import { CallList } from '../calls/call-row'
import { act, editEntry } from '../commands/entries'
import { Code } from '../editor/code'
import { fixAll } from '../porting/actions'
import { FixButton } from '../porting/fix-button'
import { send } from '../state/bridge'
import { here, openDialog, useStore } from '../state/store'
import { Button, Disclosure } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { Message, unkeyed } from '../ui/text'
import { Value } from '../values/value'
import { HostOffers } from './host-offers'
import { Output } from './output'
import { Traceback } from './traceback'

const EntryAgreement = lazy(() => import('../porting/entry-agreement'))

const FIRST_FINDINGS = 5
const MAX_OPEN_CALLS = 10

export function Outcome({ entry }: { entry: Entry }) {
  const { result, recorded, previous, nowRefused } = entry
  const comparesRuns = useStore(({ preferences }) => preferences.comparesWithCPython)
  if (!result && entry.phase === 'recorded' && wasStopped(recorded)) return <Skipped entry={entry} />
  if (!result) return recorded && entry.phase !== 'running' && <RecordedOutcome recorded={recorded} />
  return (
    <>
      <Output segments={result.output} />
      {result.truncated && (
        <p className="notice">
          {result.value?.includes('…') ? 'The output or the value is cut.' : 'The output is cut at the limit.'}
        </p>
      )}
      {result.callCount > 0 && (
        <Disclosure
          label={counted(
            result.callCount,
            result.reply && result.calls.every(({ answeredBy }) => answeredBy !== 'os') ? 'tool call' : 'host call',
          )}
          startsOpen={Boolean(result.reply) && result.callCount <= MAX_OPEN_CALLS}
        >
          <div>
            <CallList calls={result.calls} />
          </div>
        </Disclosure>
      )}
      {result.value !== null && <Value text={result.value} heldBy={result.expandable ? entry.id : null} />}
      {result.error && showsError(result) && <Traceback entryId={entry.id} error={result.error} />}
      <Findings entry={entry} result={result} />
      <HostOffers entry={entry} result={result} />
      <Suspense>
        {comparesRuns && entry.phase === 'done' && (result.status === 'ok' || result.status === 'error') && (
          <EntryAgreement entryId={entry.id} result={result} />
        )}
      </Suspense>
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

/** What the parser objects to is better told by its finding. */
function showsError({ findings }: Result): boolean {
  return !findings.some(({ source }) => source === 'parser')
}

function Skipped({ entry: { id, source, skipCheck, recorded } }: { entry: Entry }) {
  return (
    <>
      <Output segments={recorded?.output ?? []} />
      <div className="row wrap">
        <span className="warning toned">This snippet was stopped, so Run All and replays skip it.</span>
        <Button onClick={() => send('editEntry', { ...here(), entryId: id, source, skipCheck })}>Run it</Button>
      </div>
    </>
  )
}

export function RecordedOutcome({ recorded: { output, value, error, calls } }: { recorded: Recorded }) {
  return (
    <>
      <Output segments={output} />
      {calls && calls.length > 0 && (
        <Disclosure label="Recorded host calls">
          <Code source={calls.join('\n')} />
        </Disclosure>
      )}
      {value !== null && <Value text={value} heldBy={null} />}
      {error !== null && <Code source={error} foldAfter={12} tone="error" />}
    </>
  )
}

function Findings({ entry, result }: { entry: Entry; result: Result }) {
  const { status, error } = result
  const isRepeat = ({ message, code }: Finding) =>
    error !== null &&
    showsError(result) &&
    (code === error.type || (error.message !== '' && message.includes(error.message)))
  const findings = result.findings.filter((found) => !isRepeat(found) || found.help || found.fix)
  const draw = (found: Finding) => (
    <div className={`stack callout ${found.severity}`}>
      <p>
        <FindingText finding={found} isRepeat={isRepeat(found)} />
      </p>
      {found.fix && <FixButton fix={found.fix} entryId={entry.id} />}
    </div>
  )
  const rest = findings.slice(FIRST_FINDINGS)
  // Only a trial shows that an objection of the checker's is a false alarm.
  const fixingAll = (status === 'refused' || findings.some(({ fix }) => fix)) && (
    <Button onClick={() => fixAll(entry.id)}>Fix all</Button>
  )
  return (
    <>
      {unkeyed(findings.slice(0, FIRST_FINDINGS), draw)}
      {rest.length > 0 && <Disclosure label={counted(rest.length, 'more finding')}>{unkeyed(rest, draw)}</Disclosure>}
      {status !== 'refused' && fixingAll}
      {status === 'refused' && (
        <div className="row wrap">
          {fixingAll}
          <Button onClick={() => editEntry(entry.id)}>Edit</Button>
          {!entry.skipCheck && !findings.some(({ refuses, code }) => refuses || code === 'invalid-syntax') && (
            <Button onClick={() => act('runAnyway', entry.id)}>Run anyway</Button>
          )}
          <Button onClick={() => openDialog({ kind: 'modelView', entryId: entry.id })}>What a model would see</Button>
        </div>
      )}
    </>
  )
}
