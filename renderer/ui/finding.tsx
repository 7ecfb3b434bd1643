import { isAnswerKey } from '@shared/exercises'
import { type Finding, type FindingSource, headlineOf } from '@shared/findings'
import { lessonFor } from '@shared/lesson-links'
import { send } from '../state/bridge'
import { openDialog, useTab } from '../state/store'
import { Link } from './buttons'
import { Message } from './text'

const OBJECTORS: Record<FindingSource, string> = {
  checker: 'the type checker, ty',
  parser: "Monty's parser",
  probe: 'a test of this Monty',
  preview: 'a trial run',
  stubs: 'the check of the stubs',
  contract: "a check against the stub's types",
}

/** What is wrong, what to do instead, and who says so. */
export function FindingText({ finding, isRepeat }: { finding: Finding; isRepeat?: boolean }) {
  const { cause, message, source, code, help, topic } = finding
  // One lesson does not send its reader to another.
  const lesson = useTab(({ view }) => (view.cells.some(isAnswerKey) ? null : lessonFor(finding)))
  return (
    <>
      {!isRepeat && <Message text={headlineOf(finding)} />}
      {help && (
        <span className={isRepeat ? 'help' : 'help muted'}>
          <Message text={help} />
        </span>
      )}
      <span className="help notice">
        {!isRepeat && (
          <>
            Found by {OBJECTORS[source]} (<code>{code}</code>)
            {cause ? <Message text={`: ${message.replace(/\.?$/, '.')}`} /> : '.'}{' '}
          </>
        )}
        <TopicLink topic={topic} />{' '}
        {lesson && <Link onClick={() => send('openLesson', { id: lesson, isOwn: false })}>Open the lesson</Link>}
      </span>
    </>
  )
}

export function TopicLink({ topic }: { topic?: string }) {
  return topic && <Link onClick={() => openDialog({ kind: 'reference', topic })}>Can I use it?</Link>
}
