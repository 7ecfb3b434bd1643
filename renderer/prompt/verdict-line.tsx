import { MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { TOO_LARGE } from '../commands/entries'
import { useTab } from '../state/store'
import { Message, type Tone, ToneIcon } from '../ui/text'

export function VerdictLine() {
  const { phase, findings } = useTab(({ live }) => live)
  const [first] = findings
  const [tone, text]: [Tone | null, string] =
    phase === 'empty'
      ? [null, 'Enter runs one line. Up recalls history.']
      : phase === 'tooLarge'
        ? ['error', TOO_LARGE]
        : phase === 'paused'
          ? ['info', `Live checking is paused above ${MAX_LIVE_CHECK_BYTES / 1000} KB. Run still checks.`]
          : first
            ? [first.severity, first.message]
            : ['good', 'No findings.']
  return (
    <output className="row grow verdict" aria-label="Verdict">
      {tone && <ToneIcon tone={tone} />}
      <span className={`toned ${tone}`}>
        <Message text={text} />
      </span>
    </output>
  )
}
