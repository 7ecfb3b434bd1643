// What Fix all has done to the prompt's text, and what it could not do.
import { isRefusal } from '@shared/findings'
import {
  describeCoverage,
  describeLeftOut,
  describeUnproved,
  isSound,
  type Port,
  type ProvedPort,
} from '@shared/porting'
import { typeCheckOf } from '@shared/settings'
import { counted } from '@shared/text'
import { LoaderCircle, X } from 'lucide-react'
import { focusPrompt, setPromptText } from '../editor/prompt-editor'
import { activeTabId, type Porting, updateTab, useTab } from '../state/store'
import { Button, IconButton } from '../ui/buttons'
import { Diff } from '../ui/diff'
import { TopicLink } from '../ui/finding'
import { Message, ToneIcon, unkeyed } from '../ui/text'
import { AgreementView } from './agreement'

function close(): void {
  updateTab(activeTabId().tabId, { porting: null })
  focusPrompt()
}

export function PortCard({ port, proof }: Porting) {
  const isChecked = useTab(({ view }) => typeCheckOf(view.settings) !== 'off')
  const isUndone = useTab(({ live }) => live.source.trim() === port?.original.trim() && port.changes.length > 0)
  if (!port)
    return (
      <section className="port-card row muted" aria-label="Fix all's report" aria-busy>
        <LoaderCircle className="spin" /> Rewriting…
      </section>
    )
  if (isUndone) return null
  const { changes, diff, original, left } = port
  const agree =
    changes.length > 0 ? 'The original on CPython and the result on Monty agree.' : 'CPython gives the same.'
  const undo = () => {
    setPromptText(original)
    close()
  }
  return (
    <section className="port-card stack" aria-label="Fix all's report">
      <div className="row">
        <ToneIcon tone={toneOf(port, proof)} />
        <span className="grow" role="status">
          <strong>
            {changes.length > 0
              ? `Fix all made ${counted(changes.length, 'change')}.`
              : 'Fix all has nothing to rewrite.'}
          </strong>{' '}
          {stateOf(port, isChecked)}
        </span>
        {changes.length > 0 && <Button onClick={undo}>Undo</Button>}
        <IconButton icon={X} label="Close the report" onClick={close} />
      </div>
      <div className="port-report">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
        <div className="stack" tabIndex={0}>
          <Remarks label="Left out" tone="warning" texts={proof ? describeLeftOut(proof) : []} />
          <AgreementView
            agreement={proof?.agreement ?? null}
            same={proof ? `${agree} ${describeCoverage([proof])}` : ''}
          />
          <Remarks label="Unproved" tone="info" texts={proof ? describeUnproved(proof) : []} />
          {left.length > 0 && (
            <ul aria-label="What is left">
              {unkeyed(left, ({ line, message, cause, help, topic, severity }) => (
                <li className={`callout ${severity}`}>
                  Line {line}: <Message text={cause ?? message} />
                  <span className="help muted">
                    <Message text={help ?? ''} /> <TopicLink topic={topic} />
                  </span>
                </li>
              ))}
            </ul>
          )}
          {changes.length > 0 && (
            <ul aria-label="Changes">
              {changes.map(({ title, reason }) => (
                <li key={title}>
                  {title}
                  <span className="help muted">
                    <Message text={reason} />
                  </span>
                </li>
              ))}
            </ul>
          )}
        </div>
        {changes.length > 0 && <Diff text={diff} className="port-diff" />}
      </div>
    </section>
  )
}

function Remarks({ label, tone, texts }: { label: string; tone: 'warning' | 'info'; texts: string[] }) {
  if (texts.length === 0) return null
  return (
    <ul aria-label={label}>
      {unkeyed(texts, (text) => (
        <li className={`callout ${tone}`}>
          <Message text={text} />
        </li>
      ))}
    </ul>
  )
}

/** Green is for what has been compared and agrees. */
function toneOf({ verdict, left }: Port, proof: ProvedPort | null) {
  if (!proof) return verdict === 'runs' && left.length === 0 ? 'info' : 'warning'
  if (!isSound(proof)) return 'warning'
  return proof.agreement.status === 'same' ? 'good' : 'info'
}

function stateOf({ verdict, reason, left }: Port, isChecked: boolean): string {
  const rest = left.length > 0 ? ` ${counted(left.length, 'problem')} ${left.length === 1 ? 'is' : 'are'} left.` : ''
  if (verdict === 'fails') return `It still fails.${rest}`
  if (verdict === 'unknown') return `It cannot tell whether it runs: ${reason}.${rest}`
  return isChecked && !left.some(isRefusal) ? `It runs and passes the type check.${rest}` : `It runs.${rest}`
}
