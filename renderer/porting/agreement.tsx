import './porting.css'
import { type Agreement, describeAgreement } from '@shared/porting'
import { type Recorded, streamText } from '@shared/results'
import { LoaderCircle } from 'lucide-react'
import { Code } from '../editor/code'
import { Message, ToneIcon } from '../ui/text'

const TONES = { same: 'good', differs: 'warning', unknown: 'info' } as const
const LINES_BEFORE = 2

/** Whether CPython agrees and, if it does not, both results. @param same what to say if it does */
export function AgreementView({ agreement, same }: { agreement: Agreement | null; same?: string }) {
  if (!agreement)
    return (
      <p className="row muted">
        <LoaderCircle className="spin" /> Running it on CPython…
      </p>
    )
  const { status, label, monty, cpython } = agreement
  const [ours = [], theirs = []] = [monty, cpython].map(linesOf)
  // A difference far down a long output would be behind the fold.
  const alike = ours.findIndex((line, at) => line !== theirs[at])
  const skipped = Math.max((alike < 0 ? ours.length : alike) - LINES_BEFORE, 0)
  const side = (title: string, lines: string[]) => (
    <section aria-label={title}>
      <h3>
        {title}
        {skipped > 0 && `, from line ${skipped + 1}`}
      </h3>
      <Code source={lines.slice(skipped).join('\n') || '(nothing)'} tone="plain" foldAfter={8} />
    </section>
  )
  return (
    <div className={`stack agreement ${status === 'differs' ? 'callout warning' : 'muted'}`}>
      <p className="row">
        <ToneIcon tone={TONES[status]} />
        <span>
          <Message text={(status === 'same' && same) || describeAgreement(agreement)} />
        </span>
      </p>
      {status === 'differs' && (
        <div className="sides">
          {side('Monty', ours)}
          {side(label, theirs)}
        </div>
      )}
    </div>
  )
}

function linesOf({ output, value, error }: Recorded): string[] {
  return [streamText(output).replace(/\n$/, ''), value, error].flatMap((text) => (text ? text.split('\n') : []))
}
