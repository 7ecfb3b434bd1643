// A real tool's call whose diff is too long for the system's dialog.
import { send } from '../state/bridge'
import { here, useTab } from '../state/store'
import { Button } from '../ui/buttons'
import { unkeyed } from '../ui/text'

const TONES: Record<string, string> = { '+': 'good toned', '-': 'error toned', '@': 'muted' }

export function ReviewCard() {
  const review = useTab(({ info }) => info.tools.review)
  if (!review) return null
  // Runs of like lines, so that a large file is a few elements.
  const runs = review.detail.match(/^([^\n]).*\n?(?:\1.*\n?)*|\n/gm) ?? []
  return (
    <section className="stack pause-card" aria-label="Call to approve">
      <span className="warning toned">{review.tool} waits for your approval</span>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <pre className="sheet review" tabIndex={0}>
        {unkeyed(runs, (run) => (
          <span className={TONES[run.charAt(0)]}>{run}</span>
        ))}
      </pre>
      <div className="row">
        <span className="grow" />
        <Button onClick={() => send('endReview', { ...here(), goesOn: false })}>Deny</Button>
        <Button isPrimary onClick={() => send('endReview', { ...here(), goesOn: true })}>
          Allow…
        </Button>
      </div>
    </section>
  )
}
