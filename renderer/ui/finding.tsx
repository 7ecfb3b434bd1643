import type { Finding, FindingSource } from '@shared/findings'
import { Message } from './text'

const OBJECTORS: Record<FindingSource, string> = {
  checker: 'ty',
  parser: "Monty's parser",
  probe: 'probe',
  preview: 'trial run',
  stubs: 'stubs',
  contract: 'contract',
}

/** What is wrong, who says so, and what to do instead. */
export function FindingText({ finding: { message, source, code, help } }: { finding: Finding }) {
  return (
    <>
      <Message text={message} />
      <span className="muted">
        {' · '}
        {OBJECTORS[source]} · {code}
      </span>
      {help && (
        <span className="help muted">
          <Message text={help} />
        </span>
      )}
    </>
  )
}
