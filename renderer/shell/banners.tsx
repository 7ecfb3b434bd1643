// What the user should know about the tab as a whole.
import { wasStopped } from '@shared/results'
import { counted } from '@shared/text'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { runCommand } from '../commands/actions'
import { addToPrompt } from '../commands/cells'
import { ask, send } from '../state/bridge'
import { revealCell, withdrawOffers } from '../state/changes'
import { activeTabId, dismissToast, openDialog, useStore, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, IconButton } from '../ui/buttons'
import { Message, type Tone, ToneIcon } from '../ui/text'

import { FirstFailure } from './first-failure'

const DIFFERENCES_DELAY_MS = 200

export function Banners() {
  const { hasConflict, isFileMissing, writeError, title } = useTab(({ info }) => info)
  const notice = useTab(({ view }) => view.notice)
  const remembered = useTab(({ info }) => info.tools.remembered)
  const offers = useTab((tab) => tab.offers)
  const progress = useTab(({ view }) => view.progress)
  const outOfContext = useTab(({ view }) => view.cells).filter(
    ({ kind, phase }) => kind === 'snippet' && phase === 'recorded',
  )
  const skipped = outOfContext.filter((cell) => wasStopped(cell.recorded))
  const recorded = outOfContext.length - skipped.length
  return (
    <>
      {hasConflict && (
        <Banner tone="warning" text={`${title} changed on disk, and this tab has changes of its own.`}>
          <Button onClick={() => send('resolveConflict', { ...activeTabId(), keep: 'disk' })}>Load from disk</Button>
          <Button onClick={() => send('resolveConflict', { ...activeTabId(), keep: 'mine' })}>Keep mine</Button>
        </Banner>
      )}
      {isFileMissing && (
        <Banner tone="warning" text={`${title} is no longer on the disk. This tab may hold the only copy.`}>
          <Button onClick={() => runCommand('save')}>Save it again</Button>
        </Banner>
      )}
      {writeError && (
        <Banner tone="error" text={writeError}>
          <Button onClick={() => runCommand('saveAs')}>Save As…</Button>
        </Banner>
      )}
      {notice && (
        <Banner tone="warning" text={notice}>
          <IconButton icon={X} label="Dismiss" onClick={() => send('dismissNotice', activeTabId())} />
        </Banner>
      )}
      {offers.map(({ path, code }) => {
        const dismiss = () => withdrawOffers(path)
        const accept = () => {
          addToPrompt(code)
          dismiss()
        }
        return (
          <Banner key={path} tone="good" text={`Snippets can now read \`${path}\`.`}>
            <Button title={code} onClick={accept}>
              Insert the code that reads it
            </Button>
            <IconButton icon={X} label="Dismiss" onClick={dismiss} />
          </Banner>
        )
      })}
      {remembered.length > 0 && (
        <Banner tone="info" text={`This tab had real tools: ${remembered.join(', ')}.`}>
          <Button onClick={() => send('reconnectTools', activeTabId())}>Reconnect</Button>
          <IconButton icon={X} label="Forget them" onClick={() => send('forgetTools', activeTabId())} />
        </Banner>
      )}
      <StubBanners />
      <FirstFailure />
      {!progress && recorded === 0 && skipped[0] && (
        <Banner
          tone="warning"
          text={`${counted(skipped.length, 'stopped snippet')} ${skipped.length === 1 ? 'was' : 'were'} skipped.`}
        >
          <Button onClick={() => revealCell(skipped[0]?.id ?? '')}>Show</Button>
        </Banner>
      )}
      {progress ? (
        <Banner tone="info" text={`Running ${progress.done + 1} of ${progress.total}`}>
          <progress aria-label="Snippets run" value={progress.done} max={progress.total} />
        </Banner>
      ) : (
        recorded > 0 && (
          <Banner
            tone="info"
            text={`${counted(recorded, 'snippet')} ${recorded === 1 ? 'has' : 'have'} not run in this session.`}
          >
            <Button onClick={() => runCommand('runAll')}>Run All</Button>
          </Banner>
        )
      )}
    </>
  )
}

function StubBanners() {
  const link = useTab(({ info }) => info.stubLink)
  const key = useTab(({ info: { id, tools }, view, summaries }) =>
    tools.sources.length > 0
      ? [
          id,
          tools.revision,
          view.stubsRevision,
          view.settings.profile,
          view.isBusy || view.contextRevision,
          summaries.length,
        ].join()
      : null,
  )
  const { answer: differences } = useAnswer(key, () => ask('stubDifferences', activeTabId()), DIFFERENCES_DELAY_MS)
  const resolve = (winner: 'file' | 'stubs') => send('resolveStubLink', { ...activeTabId(), winner })
  return (
    <>
      {link?.problem && 'conflict' in link.problem && (
        <Banner tone="warning" text={`${link.path} ${link.problem.conflict}.`}>
          <Button onClick={() => resolve('file')}>Load the file</Button>
          <Button onClick={() => resolve('stubs')}>Write the stubs to it</Button>
        </Banner>
      )}
      {link?.problem && 'message' in link.problem && (
        <Banner tone="warning" text={`The stubs are not in step with ${link.path}: ${link.problem.message}.`}>
          <Button onClick={() => runCommand('linkStubs')}>Unlink</Button>
        </Banner>
      )}
      {key && differences?.[0] && (
        <Banner
          tone="warning"
          text={`The stubs differ from the real tools: ${differences.slice(0, 2).join('; ')}${differences.length > 2 ? '; …' : '.'}`}
        >
          <Button onClick={() => openDialog({ kind: 'stubDifferences', differences })}>Review</Button>
        </Banner>
      )}
    </>
  )
}

function Banner({ tone, text, children }: { tone: Tone; text: string; children?: ReactNode }) {
  return (
    <div className={`row banner ${tone}`} role={tone === 'info' || tone === 'good' ? undefined : 'alert'}>
      <ToneIcon tone={tone} />
      <span className="grow">
        <Message text={text} />
      </span>
      {children}
    </div>
  )
}

const TOAST_TONES = { done: 'good', remark: 'info', problem: 'error' } as const

export function Toasts() {
  const toasts = useStore((state) => state.toasts)
  return (
    <aside className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map(({ id, kind, message }) => (
        <Banner key={id} tone={TOAST_TONES[kind]} text={message}>
          {kind === 'problem' && <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />}
        </Banner>
      ))}
    </aside>
  )
}
