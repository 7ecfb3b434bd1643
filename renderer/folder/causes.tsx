// The causes as bars, and beneath them the one that is chosen.

import { CAUSE_KINDS, type Cause, describeCount, describeRescue } from '@shared/report'
import { formatCount } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { type CSSProperties, useState } from 'react'
import { Code } from '../editor/code'
import { CopyButton, Link } from '../ui/buttons'
import { Message, unkeyed } from '../ui/text'
import { openRun, RunList, relativeTo } from './run-list'

/** By folder, so that the choice outlasts a look at one of its runs. */
const chosenTitles = new Map<string, string>()

export function Causes({ folder, causes }: { folder: FolderView; causes: Cause[] }) {
  const [title, setTitle] = useState(chosenTitles.get(folder.id))
  const chosen = causes.find((cause) => cause.title === title) ?? causes[0]
  if (!chosen) return null
  const choose = (cause: Cause) => {
    chosenTitles.set(folder.id, cause.title)
    setTitle(cause.title)
  }
  return (
    <>
      <ul className="plain-list causes" aria-label="Causes">
        {unkeyed(causes, (cause) => (
          <li>
            <button type="button" aria-pressed={cause === chosen} onClick={() => choose(cause)}>
              <span className="cause-title">
                <Message text={cause.title} />
              </span>
              <span
                className="cause-bar"
                style={{ '--share': cause.count / (causes[0]?.count ?? 1) } as CSSProperties}
              />
              <span>{formatCount(cause.count)}</span>
              <span className="muted">{Math.round(cause.share * 100)}%</span>
            </button>
          </li>
        ))}
      </ul>
      <ChosenCause key={chosen.title} folder={folder} cause={chosen} />
    </>
  )
}

function ChosenCause({ folder, cause }: { folder: FolderView; cause: Cause }) {
  const { kind, title, example, advice, promptLine, places } = cause
  return (
    <article className="cause" aria-label="The chosen cause">
      <div className="stack">
        <h3>
          <Message text={title} />
        </h3>
        <p className="muted">
          {CAUSE_KINDS[kind]}: {describeCount(cause)}.
        </p>
        <div className="callout error">
          <Code source={example.code} />
          <pre className="muted">{example.error}</pre>
        </div>
        {unkeyed([...advice, describeRescue(cause) ?? []].flat(), (text) => (
          <p>
            <Message text={text} />
          </p>
        ))}
        {promptLine && (
          <p className="callout info copyable">
            <span className="muted">A line for the prompt: </span>
            <Message text={promptLine} />
            <CopyButton label="Copy the line" text={promptLine} />
          </p>
        )}
      </div>
      <RunList
        label="Where it happened"
        runs={places}
        draw={(place) => (
          <Link onClick={() => openRun(folder, place)}>
            {`${relativeTo(folder, place.file)}, snippet ${place.snippet}${place.line ? `, line ${place.line}` : ''}`}
          </Link>
        )}
      />
    </article>
  )
}
