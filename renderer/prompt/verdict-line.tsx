import { MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { type Finding, isRefusal } from '@shared/findings'
import { type TypeCheckMode, typeCheckOf } from '@shared/settings'
import { submitPrompt, TOO_LARGE } from '../commands/entries'
import { keysOf } from '../commands/keys'
import { setPromptText } from '../editor/prompt-editor'
import { type Live, useTab } from '../state/store'
import { Button } from '../ui/buttons'
import { TopicLink } from '../ui/finding'
import { Message, type Tone, ToneIcon } from '../ui/text'

interface Summary {
  tone: Tone | null
  headline: string
  detail?: string
  about?: Finding
}

export function VerdictLine() {
  const live = useTab((tab) => tab.live)
  const mode = useTab(({ view }) => typeCheckOf(view.settings))
  const { tone, headline, about, detail = about?.message } = summarize(live, mode)
  const fix = about?.fix ?? live.findings.find((found) => found.fix && found.code !== about?.code)?.fix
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
      {fix && <Button onClick={() => setPromptText(fix.source)}>{fix.title}</Button>}
    </>
  )
}

function summarize({ phase, findings, assessed }: Live, mode: TypeCheckMode): Summary {
  if (phase === 'empty')
    return { tone: null, headline: '', detail: 'Enter runs one line. Up brings back earlier snippets.' }
  if (phase === 'question') return { tone: 'info', headline: '', detail: 'Enter shows what this name is.' }
  if (phase === 'tooLarge') return { tone: 'error', headline: TOO_LARGE }
  if (phase === 'paused')
    return {
      tone: 'info',
      headline: `Live checking is paused above ${MAX_LIVE_CHECK_BYTES / 1000} KB.`,
      detail: 'Run still checks.',
    }
  const refusals = findings.filter(
    (found) => found.refuses || (mode === 'block' && isRefusal(found) && !found.isAdvisory),
  )
  const refusal = refusals.find(({ falseAlarm }) => !falseAlarm) ?? refusals[0]
  const error = findings.find(({ severity, falseAlarm }) => severity === 'error' && !falseAlarm)
  if (refusal?.falseAlarm && assessed?.verdict !== 'fails')
    return { tone: 'warning', headline: 'Runs, but will be refused.', about: refusal }
  if (refusal) return { tone: 'error', headline: 'Will be refused.', about: refusal.falseAlarm ? error : refusal }
  if (!assessed)
    return { tone: error ? 'error' : null, headline: '', about: error, detail: error?.message ?? 'Trying it…' }
  if (assessed.verdict === 'fails') return { tone: 'error', headline: 'Will fail.', about: error }
  if (assessed.verdict === 'unknown') return { tone: 'info', headline: 'Cannot tell:', detail: `${assessed.reason}.` }
  const warning = findings.find(({ severity }) => severity !== 'info')
  if (warning) return { tone: 'warning', headline: 'Runs.', about: warning }
  return assessed.reason
    ? { tone: 'info', headline: 'Runs, but', detail: `${assessed.reason}.` }
    : { tone: 'good', headline: 'Runs.' }
}
