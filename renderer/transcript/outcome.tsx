// All that a snippet gave: output, calls, findings, its value or its error.
import type { Finding } from '@shared/findings'
import { type Recorded, type Result, replyText, wasStopped } from '@shared/results'
import { counted } from '@shared/text'
import type { Entry } from '@shared/transcript'
import { useState } from 'react'
import { CallList } from '../calls/call-row'
import { act, editEntry, rewriteEntry } from '../commands/entries'
import { Code } from '../editor/code'
import { send } from '../state/bridge'
import { here, openDialog } from '../state/store'
import { Button, Disclosure, Toggle } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { Message, unkeyed } from '../ui/text'
import { ChildRows } from '../ui/value-tree'
import { HostOffers } from './host-offers'
import { Output } from './output'
import { Traceback } from './traceback'

const FIRST_FINDINGS = 5
const MAX_OPEN_CALLS = 10

export function Outcome({ entry }: { entry: Entry }) {
  const { result, recorded, previous, nowRefused } = entry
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
      {result.value !== null && <Value entryId={entry.id} result={result} />}
      {result.error && !result.findings.some(({ source }) => source === 'parser') && <Traceback error={result.error} />}
      <Findings entry={entry} result={result} />
      <HostOffers entry={entry} result={result} />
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
      {value !== null && <Code source={value} foldAfter={12} />}
      {error !== null && <Code source={error} foldAfter={12} tone="error" />}
    </>
  )
}

function Value({ entryId, result: { value, expandable } }: { entryId: string; result: Result }) {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <div className="value">
        {expandable ? (
          <Toggle isOpen={isOpen} aria-label="Open the value" onClick={() => setOpen(!isOpen)} />
        ) : (
          <span className="arrow" aria-hidden />
        )}
        <Code source={value ?? ''} foldAfter={12} />
      </div>
      {isOpen && (
        <table className="table values" aria-label="Parts of the value">
          <tbody>
            <ChildRows path={{ root: { entryId }, steps: [] }} />
          </tbody>
        </table>
      )}
    </>
  )
}

function Findings({ entry, result: { findings, status } }: { entry: Entry; result: Result }) {
  const draw = (found: Finding) => (
    <div className={`stack callout ${found.severity}`}>
      <p>
        <FindingText finding={found} />
      </p>
      {found.fix && <Button onClick={() => rewriteEntry(entry.id, found.fix?.source ?? '')}>{found.fix.title}</Button>}
    </div>
  )
  const rest = findings.slice(FIRST_FINDINGS)
  return (
    <>
      {unkeyed(findings.slice(0, FIRST_FINDINGS), draw)}
      {rest.length > 0 && <Disclosure label={counted(rest.length, 'more finding')}>{unkeyed(rest, draw)}</Disclosure>}
      {status === 'refused' && (
        <div className="row wrap">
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
