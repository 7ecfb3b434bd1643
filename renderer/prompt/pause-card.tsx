// A host call that waits for the user.
import type { Decision } from '@shared/transcript'
import { useState } from 'react'
import { PlaceLink } from '../calls/call-row'
import { Code } from '../editor/code'
import { focusPrompt } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { here, useTab } from '../state/store'
import { Button } from '../ui/buttons'

const focus = (element: HTMLElement | null) => element?.focus()

export function PauseCard() {
  const paused = useTab(({ view }) => view.paused)
  const [expression, setExpression] = useState('')
  if (!paused) return null
  const { call, problem } = paused
  const decide = (decision: Decision) => {
    void send('decide', { ...here(), decision })
    focusPrompt()
  }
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
          ref={focus}
          aria-label="Python expression"
          placeholder="A value or an exception"
          value={expression}
          onChange={({ target }) => setExpression(target.value)}
        />
        <Button disabled={isEmpty} onClick={() => decide({ kind: 'answer', expression })}>
          Answer
        </Button>
        <Button disabled={isEmpty} onClick={() => decide({ kind: 'raise', expression })}>
          Raise
        </Button>
        <Button isPrimary onClick={() => decide({ kind: 'continue' })}>
          Continue
        </Button>
      </div>
    </form>
  )
}
