// Trying a change on all the runs, and what came of it.
import type { Params } from '@shared/contract'
import { describeChangedRun, OUTCOMES, type Outcome } from '@shared/report'
import { counted, formatCount } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { X } from 'lucide-react'
import { useState } from 'react'
import { ask, send } from '../state/bridge'
import { useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, Disclosure, IconButton, Link } from '../ui/buttons'
import { Diff } from '../ui/diff'
import { Message } from '../ui/text'
import { openRun, RunList, relativeTo } from './run-list'

const TONES: Record<Outcome, string> = { broken: 'error', cured: 'good', changed: 'warning', same: '', unknown: 'info' }

const tryChange = (tabId: string, change: Params<'tryChange'>['change']) => send('tryChange', { tabId, change })

export function TryButtons({ tabId }: { tabId: string }) {
  const inUse = useStore((state) => state.runtime?.path)
  // The dialog in which a runtime is added is over this tab.
  const isAsking = useStore((state) => state.dialog !== null)
  const { answer: runtimes } = useAnswer(isAsking ? null : 'once', () => ask('runtimes', {}))
  return (
    <>
      {runtimes?.map(
        ({ path, version }) =>
          path !== inUse && (
            <Button key={path} title={path} onClick={() => tryChange(tabId, { monty: path })}>
              Try Monty {version}
            </Button>
          ),
      )}
      <Button
        isPrimary
        title="Replays every run with other tools (.py), stubs (.pyi) or MCP servers (.json). No tool is called."
        onClick={() => tryChange(tabId, 'file')}
      >
        Try a change…
      </Button>
    </>
  )
}

export function Tried({ folder, tried }: { folder: FolderView; tried: NonNullable<FolderView['tried']> }) {
  const { name, outcomes, differences, runs, untried, isStale } = tried
  const [choice, setChoice] = useState<Outcome | null>(null)
  const chosen = choice && outcomes[choice] > 0 ? choice : runs[0]?.outcome
  return (
    <section className="stack tried" aria-label="The change">
      <div className="row">
        <h3>With {name}</h3>
        <span className="muted grow">
          {untried > 0 && `Stopped, with ${counted(untried, 'file')} not tried. `}
          {isStale && 'Files have changed since.'}
        </span>
        <Button onClick={() => tryChange(folder.id, 'again')}>Try again</Button>
        <IconButton icon={X} label="Put the change away" onClick={() => send('forgetChange', { tabId: folder.id })} />
      </div>
      {differences.length > 0 && (
        <p className="muted">
          <Message text={`${differences.join('; ')}.`} />
        </p>
      )}
      <div className="row outcomes">
        {OUTCOMES.filter((outcome) => outcome !== 'unknown' || outcomes.unknown > 0).map((outcome) => (
          <button
            key={outcome}
            type="button"
            className={`outcome-count ${outcomes[outcome] > 0 ? TONES[outcome] : ''}`}
            aria-pressed={outcome === chosen}
            disabled={outcome === 'same' || outcomes[outcome] === 0}
            onClick={() => setChoice(outcome)}
          >
            <strong>{formatCount(outcomes[outcome])}</strong> {outcome}
          </button>
        ))}
      </div>
      <RunList
        key={chosen}
        label={`Runs that are ${chosen}`}
        runs={runs.filter(({ outcome }) => outcome === chosen)}
        draw={(run) => (
          <Disclosure label={<Message text={`${relativeTo(folder, run.file)}: ${describeChangedRun(run)}`} />}>
            {run.snippets.map(({ snippet, outcome, diff }) => (
              <div key={snippet} className="changed-snippet">
                <Link
                  onClick={() => openRun(folder, { file: run.file, snippet, line: null })}
                >{`Snippet ${snippet}: ${outcome}`}</Link>
                <Diff className="mono" text={diff.replace(/^ {2}/gm, '')} />
              </div>
            ))}
          </Disclosure>
        )}
      />
    </section>
  )
}
