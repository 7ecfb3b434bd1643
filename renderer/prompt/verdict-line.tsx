import { typeCheckOf } from '@shared/settings'
import { submitPrompt } from '../commands/cells'
import { keysOf } from '../commands/keys'
import { fixAll } from '../porting/actions'
import { FixButton } from '../porting/fix-button'
import { useTab } from '../state/store'
import { Button } from '../ui/buttons'
import { TopicLink } from '../ui/finding'
import { Message, ToneIcon } from '../ui/text'
import { summarize } from './summary'

export function VerdictLine() {
  const live = useTab((tab) => tab.live)
  const mode = useTab(({ view }) => typeCheckOf(view.settings))
  const { tone, headline, about, detail = about?.message } = summarize(live, mode)
  const fix = about?.fix
  // After a failure the sandbox has names that the checker has not been told of.
  const isOnlyUnknownName =
    mode === 'block' && about?.code === 'unresolved-reference' && live.assessed?.verdict === 'runs'
  return (
    <>
      <output className="row grow verdict" aria-label="Verdict" aria-live="off" title={about?.help}>
        {tone && <ToneIcon tone={tone} />}
        <span className="muted">
          <span className={`toned ${tone}`}>{headline}</span> <Message text={detail ?? ''} />{' '}
          {about && <TopicLink topic={about.topic} />}
        </span>
      </output>
      {isOnlyUnknownName && (
        <Button aria-label="Run anyway" onClick={() => submitPrompt(true)}>
          Run anyway <kbd aria-hidden>{keysOf('runAnyway')}</kbd>
        </Button>
      )}
      {fix && <FixButton fix={fix} />}
      {live.findings.some((found) => found.fix) && (
        <Button title={`Rewrite until it runs and passes the check (${keysOf('fixAll')})`} onClick={() => fixAll()}>
          Fix all
        </Button>
      )}
    </>
  )
}
