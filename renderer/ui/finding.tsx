import type { Finding, FindingSource } from '@shared/findings'
import { openDialog } from '../state/store'
import { Link } from './buttons'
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
export function FindingText({ finding: { message, source, code, help, topic } }: { finding: Finding }) {
  return (
    <>
      <Message text={message} />
      <span className="muted">
        {' · '}
        {OBJECTORS[source]} · {code} <TopicLink topic={topic} />
      </span>
      {help && (
        <span className="help muted">
          <Message text={help} />
        </span>
      )}
    </>
  )
}

export function TopicLink({ topic }: { topic?: string }) {
  return topic && <Link onClick={() => openDialog({ kind: 'reference', topic })}>Can I use it?</Link>
}
