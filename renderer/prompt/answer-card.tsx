// The answer to `name?` or `help(name)`: what the hover would say, and the value.
import type { Preview } from '@shared/findings'
import { X } from 'lucide-react'
import { Code } from '../editor/code'
import { askQuietly } from '../state/bridge'
import { activeTabId, updateTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import Note from '../transcript/note'
import { IconButton } from '../ui/buttons'
import { Message } from '../ui/text'

export default function AnswerCard({ name }: { name: string }) {
  const { answer } = useAnswer(name, async () => {
    const draft = { ...activeTabId(), source: name, editing: null }
    const hover = await askQuietly('hover', { ...draft, line: 1, column: name.lastIndexOf('.') + 2 })
    const previewOf = async (source: string) => (await askQuietly('assess', { ...draft, source }))?.previews[0]
    const isMissing = (preview?: Preview) => preview?.isError && preview.text.startsWith('AttributeError')
    const preview = await previewOf(name)
    // On Monty a builtin type's method exists only when it is called.
    const isMethod = isMissing(preview) && !isMissing(await previewOf(`${name}()`))
    return { hover, preview: isMethod ? undefined : preview }
  })
  const { hover, preview } = answer ?? {}
  return (
    <section className="stack answer-card" aria-label={`About ${name}`} aria-busy={!answer}>
      <div className="row">
        <code className="grow">{name}</code>
        <IconButton icon={X} label="Close (Esc)" onClick={() => updateTab(activeTabId().tabId, { askedAbout: null })} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="stack answer" tabIndex={0}>
        {hover && <Note markdown={hover} />}
        {preview &&
          (preview.isError ? (
            <p className="error toned">
              <Message text={preview.text} />
            </p>
          ) : (
            <Code source={`= ${preview.text}`} />
          ))}
        {answer && !hover && !preview && <p className="muted">Nothing is known about this name.</p>}
      </div>
    </section>
  )
}
