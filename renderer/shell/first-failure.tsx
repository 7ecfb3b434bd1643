// Leads whoever opens a recording to its first failure, with the finding and the fix.
import { wasStopped } from '@shared/results'
import { clip } from '@shared/text'
import { type Entry, snippetNumbers } from '@shared/transcript'
import { useEffect, useEffectEvent } from 'react'
import { editEntry, rewriteEntry } from '../commands/entries'
import { ask } from '../state/bridge'
import { revealEntry } from '../state/changes'
import { here, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { Message, ToneIcon } from '../ui/text'

const MAX_ERROR_CHARS = 200

/** Once anything has run, the entries say it themselves. */
export function FirstFailure() {
  const tabId = useTab(({ info }) => info.id)
  const { entries, settings } = useTab(({ view }) => view)
  const isAsOpened = settings.answers === 'recorded' && entries.every(({ phase }) => phase === 'recorded')
  const entry = isAsOpened && entries.find(({ recorded }) => recorded?.error && !wasStopped(recorded))
  const number = entry ? snippetNumbers(entries).get(entry.id) : undefined
  // A recording that grows is loaded again with new ids, and its failure is still the same one.
  return entry && <Failure key={`${tabId} ${number} ${entry.source}`} entry={entry} number={number} />
}

function Failure({ entry: { id, recorded }, number }: { entry: Entry; number?: number }) {
  const { answer } = useAnswer('once', () => ask('explainFailure', { ...here(), entryId: id }))
  const reveal = useEffectEvent(() => revealEntry(id))
  useEffect(() => reveal(), [])
  const [found] = answer ?? []
  const error = recorded?.error?.split('\n')[0] ?? ''
  const isSaid = found && (found.source === 'preview' || error.startsWith('refused')) && !found.help
  return (
    <section className="row banner error" aria-label="First failure">
      <ToneIcon tone="error" />
      <div className="grow">
        <p>
          <strong>Snippet {number} is the first that failed.</strong> <Message text={clip(error, MAX_ERROR_CHARS)} />
        </p>
        {found && !isSaid && (
          <p>
            Line {found.line}: <FindingText finding={found} />
          </p>
        )}
      </div>
      {found?.fix && <Button onClick={() => rewriteEntry(id, found.fix?.source ?? '')}>{found.fix.title}</Button>}
      <Button onClick={() => editEntry(id)}>Mend it</Button>
      <Button onClick={() => revealEntry(id)}>Show</Button>
    </section>
  )
}
