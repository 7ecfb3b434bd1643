// The answer to `name?` or `help(name)`: its documentation, its type and its value.
import type { Preview } from '@shared/findings'
import { GENERAL_HELP } from '@shared/magics'
import { X } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { Code } from '../editor/code'
import { askQuietly } from '../state/bridge'
import { activeTabId, updateTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Note } from '../transcript/note'
import { IconButton } from '../ui/buttons'
import { NextSteps } from '../ui/menu'
import { Message } from '../ui/text'

/** The repr of a function, a class or a module says nothing that its type has not. */
const SAYS_ONLY_ITS_NAME = /^<(built-in|function|class|module) /

export function AnswerCard({ name }: { name: string }) {
  return (
    <section className="stack answer-card" aria-label={`About ${name}`}>
      <div className="row">
        <code className="grow">{name}</code>
        <IconButton icon={X} label="Close (Esc)" onClick={() => updateTab(activeTabId().tabId, { askedAbout: null })} />
      </div>
      {name === GENERAL_HELP ? <GeneralHelp /> : <About name={name} />}
    </section>
  )
}

function GeneralHelp() {
  return (
    <>
      <p>
        <Message text="Put a question mark after a name, as in `len?` or `str.split?`, for its documentation, type and value." />
      </p>
      <NextSteps
        actions={[
          { label: 'Look up what Monty has', run: () => runCommand('reference') },
          { label: 'Take a lesson', run: () => runCommand('learn') },
          { label: 'Keyboard shortcuts', run: () => runCommand('shortcuts') },
        ]}
      />
    </>
  )
}

function About({ name }: { name: string }) {
  const { answer } = useAnswer(name, async () => {
    const place = { ...activeTabId(), source: name, editing: null, line: 1, column: name.lastIndexOf('.') + 2 }
    const [description, preview] = await Promise.all([askQuietly('describe', place), previewOf(name)])
    return { description, preview: description && SAYS_ONLY_ITS_NAME.test(preview?.text ?? '') ? undefined : preview }
  })
  const { description, preview } = answer ?? {}
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="stack answer" tabIndex={0} aria-busy={!answer}>
      {!answer && <p className="muted">Looking it up…</p>}
      {preview &&
        (preview.isError ? (
          <p className="error toned">
            <Message text={preview.text} />
          </p>
        ) : (
          <Code source={`= ${preview.text}`} />
        ))}
      {description && <Note markdown={description} />}
      {answer && !description && !preview && <p className="muted">Nothing is known about this name.</p>}
    </div>
  )
}

/** What the name gives in a trial run. A builtin type's method gives nothing: on Monty it exists only in a call. */
async function previewOf(name: string): Promise<Preview | undefined> {
  const tried = async (source: string) =>
    (await askQuietly('assess', { ...activeTabId(), source, editing: null }))?.previews[0]
  const isMissing = (preview?: Preview) => preview?.isError && preview.text.startsWith('AttributeError')
  const preview = await tried(name)
  if (!isMissing(preview)) return preview
  const [owner, method] = [name.slice(0, name.lastIndexOf('.')), name.slice(name.lastIndexOf('.'))]
  const instance = `(${owner}() if isinstance(${owner}, type) else ${owner})`
  return isMissing(await tried(`${instance}${method}()`)) ? preview : undefined
}
