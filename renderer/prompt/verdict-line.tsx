// The verdict in a sentence, and the one button that it calls for.
import { headlineOf } from '@shared/findings'
import { typeCheckOf } from '@shared/settings'
import { submitPrompt } from '../commands/cells'
import { keysOf } from '../commands/keys'
import { applyFix, fixAll } from '../porting/actions'
import { useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { TopicLink } from '../ui/finding'
import { Message, ToneIcon } from '../ui/text'
import { summarize } from './summary'

export function VerdictLine() {
  const live = useTab((tab) => tab.live)
  const mode = useTab(({ view }) => typeCheckOf(view.settings))
  const { tone, headline, about, detail = about && headlineOf(about) } = summarize(live, mode)
  const mayRunAnyway = mode === 'block' && about?.nameExists && live.assessed?.verdict === 'runs'
  const fix = mayRunAnyway ? null : about?.fix
  return (
    <>
      <output className="row grow verdict" aria-label="Verdict" aria-live="off" title={about?.help}>
        {tone && <ToneIcon tone={tone} />}
        <span className="muted">
          <span className={`toned ${tone}`}>{headline}</span> <Message text={detail ?? ''} />{' '}
          {fix ? (
            <Link title={fix.caveat?.replaceAll('`', '') ?? keysOf('applyFix')} onClick={() => applyFix(fix)}>
              {fix.title}
            </Link>
          ) : (
            <TopicLink topic={about?.topic} />
          )}
        </span>
      </output>
      {mayRunAnyway && (
        <Button title={`Without the type check (${keysOf('runAnyway')})`} onClick={() => submitPrompt(true)}>
          Run anyway
        </Button>
      )}
      {!mayRunAnyway && live.findings.some((found) => found.fix) && (
        <Button title={`Rewrite until it runs and passes the check (${keysOf('fixAll')})`} onClick={() => fixAll()}>
          Fix all
        </Button>
      )}
    </>
  )
}
