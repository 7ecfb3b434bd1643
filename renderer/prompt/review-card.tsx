// A real tool's call whose diff is too long for the system's dialog.
import { send } from '../state/bridge'
import { activeTabId, useTab } from '../state/store'
import { Button } from '../ui/buttons'
import { Diff } from '../ui/diff'

export function ReviewCard() {
  const review = useTab(({ info }) => info.tools.review)
  if (!review) return null
  return (
    <section className="stack pause-card" aria-label="Call to approve">
      <span className="warning toned">{review.tool} waits for your approval</span>
      <Diff text={review.detail} className="review" />
      <div className="row">
        <span className="grow" />
        <Button onClick={() => send('endReview', { ...activeTabId(), goesOn: false })}>Deny</Button>
        <Button isPrimary onClick={() => send('endReview', { ...activeTabId(), goesOn: true })}>
          Allow…
        </Button>
      </div>
    </section>
  )
}
