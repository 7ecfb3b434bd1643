// Stubs in, and stubs or the whole session out.
import type { ExportTarget } from '@shared/settings'
import { useState } from 'react'
import { Code } from '../editor/code'
import { setStubText, shownModule, stubText } from '../editor/stub-editor'
import { ask, send } from '../state/bridge'
import { activeTabId, closeDialog, toast } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useKeptField } from '../state/use-kept-text'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'

const TARGETS: Record<ExportTarget, string> = {
  python: 'A Python host, for pydantic-monty',
  typescript: 'A TypeScript host, for @pydantic/monty',
  pyi: 'A clean .pyi',
  prompt: 'A prompt for a model',
  html: 'The session and its results, as one HTML file',
  markdown: 'The session and its results, as Markdown',
  ipynb: 'The session and its results, as a Jupyter notebook',
  handout: 'The lesson as a handout, with no solutions',
}
const TYPING_PAUSE_MS = 100

export function ImportDialog() {
  const [text, setText] = useKeptField('import text')
  const [name, setName] = useKeptField('import name')
  const module = shownModule()
  const key = `${name}\n${text}`
  const { answer, error } = useAnswer(
    text.trim() ? key : null,
    async () => ({ key, ...(await ask('importStubs', { ...activeTabId(), text, name, module })) }),
    TYPING_PAUSE_MS,
  )
  const add = () => {
    setStubText({ module, source: [stubText(module).trimEnd(), answer?.text].filter(Boolean).join('\n\n') })
    setText('')
    setName('')
    closeDialog()
  }
  return (
    <Modal title="Import stubs" shape="wide">
      <div className="halves">
        <textarea
          className="mono"
          aria-label="JSON"
          placeholder="Paste a Python module, tool definitions, OpenAPI, a JSON Schema or a sample response."
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Sheet label="Stubs" error={text.trim() && error} waiting="The stubs appear here.">
          {text.trim() && answer && <Code source={answer.text} foldAfter={500} />}
        </Sheet>
      </div>
      {text.trim() && answer && answer.losses.length > 0 && (
        <ul className="losses warning toned" aria-label="Not carried over">
          {answer.losses.map((loss) => (
            <li key={loss}>{loss}</li>
          ))}
        </ul>
      )}
      <div className="row">
        <Button onClick={async () => setText((await send('openJson', {})) ?? text)}>Open a file…</Button>
        <input
          className="mono"
          aria-label="Function name"
          title="For a schema or a sample, which name no function"
          placeholder="Function name"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <span className="grow muted">{answer && `Read as ${answer.readAs}.`}</span>
        <Button isPrimary disabled={answer?.key !== key} onClick={add}>
          Add to {module ?? 'the global stubs'}
        </Button>
      </div>
    </Modal>
  )
}

export function ExportDialog({ first }: { first: ExportTarget }) {
  const [target, setTarget] = useState(first)
  const { answer, error } = useAnswer(target, async () => ({
    target,
    ...(await ask('exportSession', { ...activeTabId(), target })),
  }))
  const exported = answer?.target === target ? answer : null
  const text = exported?.text ?? ''
  const deliver = async (to: 'file' | 'clipboard') => {
    if (await send('deliverExport', { ...activeTabId(), target, to })) toast(to === 'file' ? 'Exported' : 'Copied')
  }
  return (
    <Modal title="Export" shape="wide">
      <div className="row">
        <select
          aria-label="Export as"
          value={target}
          onChange={(event) => setTarget(event.target.value as ExportTarget)}
        >
          {Object.entries(TARGETS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <span className="grow" />
        <Button disabled={!text} onClick={() => deliver('file')}>
          Save…
        </Button>
        <Button isPrimary disabled={!text} onClick={() => deliver('clipboard')}>
          Copy
        </Button>
      </div>
      {exported?.note && <p className="muted">{exported.note}</p>}
      {exported?.masked && <p className="muted">{exported.masked}</p>}
      <Sheet
        label="Exported text"
        error={error}
        waiting="Making it. If the session must run for that, fakes stand in for real tools…"
      >
        {exported && (
          <Code source={text} foldAfter={500} tone={target === 'python' || target === 'pyi' ? undefined : 'plain'} />
        )}
      </Sheet>
    </Modal>
  )
}
