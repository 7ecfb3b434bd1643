// A host call that waits for the user.
import type { Decision, SessionState } from '@shared/transcript'
import { useEffect, useRef, useState } from 'react'
import { PlaceLink } from '../calls/call-row'
import { showPause } from '../debugger/actions'
import { Code } from '../editor/code'
import { focusPrompt } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { activeTabId, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'

export function PauseCard() {
  const paused = useTab(({ view }) => view.paused)
  return paused && <PausedCall paused={paused} />
}

function PausedCall({ paused }: { paused: NonNullable<SessionState['paused']> }) {
  const [expression, setExpression] = useState('')
  const input = useRef<HTMLInputElement>(null)
  // Each new pause, and each rejected answer, takes the focus.
  useEffect(() => {
    input.current?.focus()
    input.current?.select()
  }, [paused])
  useEffect(() => () => focusPrompt(), [])
  const { call, problem } = paused
  const decide = (decision: Decision) => send('decide', { ...activeTabId(), decision })
  const isEmpty = !expression.trim()
  return (
    <form
      className="stack pause-card"
      aria-label="Paused call"
      onSubmit={(event) => {
        event.preventDefault()
        decide(isEmpty ? { kind: 'continue' } : { kind: 'answer', expression })
      }}
    >
      <div className="row">
        <span className="warning toned grow">Paused at a host call</span>
        <Link onClick={showPause}>Show the steps so far</Link>
        <PlaceLink place={call.site} />
      </div>
      <Code source={`${call.name}(${call.arguments})`} />
      {problem && (
        <p role="alert" className="error toned">
          {problem}
        </p>
      )}
      <div className="row wrap">
        <input
          className="mono grow"
          ref={input}
          aria-label="Python expression"
          placeholder="A value to answer with, or an exception to raise"
          value={expression}
          onChange={({ target }) => setExpression(target.value)}
        />
        {!isEmpty && (
          <>
            <Button isPrimary onClick={() => decide({ kind: 'answer', expression })}>
              Answer
            </Button>
            <Button onClick={() => decide({ kind: 'raise', expression })}>Raise</Button>
          </>
        )}
        <Button isPrimary={isEmpty} onClick={() => decide({ kind: 'continue' })}>
          Continue
        </Button>
      </div>
    </form>
  )
}
