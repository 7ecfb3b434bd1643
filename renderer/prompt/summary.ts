// The verdict in one sentence. Its finding is also the one whose rewrite the button and Alt+Enter make.
import { MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { type Finding, headlineOf, isRefusal } from '@shared/findings'
import type { TypeCheckMode } from '@shared/settings'
import { TOO_LARGE } from '../commands/cells'
import type { Live } from '../state/store'
import type { Tone } from '../ui/text'

interface Summary {
  tone: Tone | null
  headline: string
  detail?: string
  about?: Finding
}

export function summarize({ phase, findings: all, assessed }: Live, mode: TypeCheckMode): Summary {
  if (phase === 'empty')
    return { tone: null, headline: '', detail: 'Enter runs one line. Up brings back earlier snippets.' }
  if (phase === 'question') return { tone: 'info', headline: '', detail: 'Enter shows the documentation.' }
  if (phase === 'tooLarge') return { tone: 'error', headline: TOO_LARGE }
  if (phase === 'paused')
    return {
      tone: 'info',
      headline: `Live checking is paused above ${MAX_LIVE_CHECK_BYTES / 1000} KB.`,
      detail: 'Run still checks.',
    }
  // Of equals, one that can be fixed comes first.
  const findings = all.toSorted((a, b) => Number(!a.fix) - Number(!b.fix))
  const refusals = findings.filter(
    (found) => found.refuses || (mode === 'block' && isRefusal(found) && !found.isAdvisory),
  )
  const refusal = refusals.find(({ falseAlarm }) => !falseAlarm) ?? refusals[0]
  const error = findings.find(({ severity, falseAlarm }) => severity === 'error' && !falseAlarm)
  if (refusal?.falseAlarm && assessed?.verdict !== 'fails')
    return { tone: 'warning', headline: 'Runs, but will be refused.', about: refusal }
  if (refusal) return { tone: 'error', headline: 'Will be refused.', about: refusal.falseAlarm ? error : refusal }
  if (!assessed)
    return {
      tone: error ? 'error' : null,
      headline: '',
      about: error,
      detail: error ? headlineOf(error) : 'Trying it…',
    }
  if (assessed.verdict === 'fails') return { tone: 'error', headline: 'Will fail.', about: error }
  if (assessed.verdict === 'unknown') return { tone: 'info', headline: 'Cannot tell:', detail: `${assessed.reason}.` }
  const warning = findings.find(({ severity }) => severity !== 'info')
  if (assessed.reason) return { tone: 'info', headline: 'Runs, but', detail: `${assessed.reason}.`, about: warning }
  return { tone: warning ? 'warning' : 'good', headline: 'Runs.', about: warning }
}
