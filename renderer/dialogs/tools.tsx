import { counted, messageOf } from '@shared/text'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { addToPrompt } from '../commands/cells'
import { Code } from '../editor/code'
import { setStubText } from '../editor/stub-editor'
import { Remarks } from '../host/real-tools'
import { ask, send } from '../state/bridge'
import { activeTabId, closeDialog, toast, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useKeptField } from '../state/use-kept-text'
import { Button, Disclosure, IconButton } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'

export function ToolsDialog() {
  const { sources, isReadOnly } = useTab(({ info }) => info.tools)
  const hasNoHost = useTab(({ view }) => view.settings.profile === 'python_repl')
  const [text, setText] = useKeptField('server')
  const [object, setObject] = useKeptField('python object')
  const [choosesPython, setChoosesPython] = useState(false)
  const [problem, setProblem] = useState<string | null>(null)
  const [isConnecting, setConnecting] = useState(false)
  const attempt = (action: () => Promise<unknown>) => async () => {
    setProblem(null)
    setConnecting(true)
    await action().catch((error: unknown) => setProblem(messageOf(error)))
    setConnecting(false)
  }
  const connect = attempt(async () => (await ask('connectServers', { ...activeTabId(), text })) && setText(''))
  const keep = attempt(async () => {
    setStubText({ module: null, source: await ask('keepToolsAsStubs', activeTabId()) })
    closeDialog()
    toast('The tools are now stubs, with their replies so far.')
  })
  return (
    <Modal title="Real tools" shape="wide">
      <p className="muted">
        Snippets in this tab can call these for real. A call that may change something waits for your approval. Previews
        and replays never call them.
      </p>
      {hasNoHost && (
        <p className="callout warning">
          The python_repl profile offers snippets no tools. Choose another profile to call them.
        </p>
      )}
      <div className="row wrap">
        <Button
          disabled={isConnecting}
          onClick={attempt(() => ask('connectPython', { ...activeTabId(), object, choosesPython }))}
        >
          Choose a Python file…
        </Button>
        <input
          className="mono"
          aria-label="Object in the Python file"
          title="A toolset, an agent or a server, if the file holds several"
          placeholder="Object (optional)"
          value={object}
          onChange={({ target }) => setObject(target.value)}
        />
        <label className="row" title="Otherwise it is the nearest one at or above the file, or the system's Python">
          <input type="checkbox" checked={choosesPython} onChange={({ target }) => setChoosesPython(target.checked)} />
          Choose its virtual environment too
        </label>
      </div>
      <div className="row">
        <textarea
          className="mono grow"
          rows={2}
          aria-label="MCP server"
          placeholder={'An MCP server\'s command or address, or {"mcpServers": …}'}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button isPrimary disabled={!text.trim() || isConnecting} onClick={connect}>
          {isConnecting ? 'Connecting…' : 'Connect'}
        </Button>
      </div>
      <div className="row wrap">
        <Button disabled={isConnecting} onClick={attempt(() => ask('connectConfig', activeTabId()))}>
          Choose an MCP config file…
        </Button>
        <Button onClick={attempt(() => ask('grantFolder', activeTabId()))}>Choose a workspace folder…</Button>
        <label className="row grow">
          <input
            type="checkbox"
            checked={isReadOnly}
            onChange={({ target }) => send('setReadOnly', { ...activeTabId(), isReadOnly: target.checked })}
          />{' '}
          Read-only
        </label>
        {sources.length > 0 && (
          <Button title="Disconnect them, and put them in the host stubs with their replies so far" onClick={keep}>
            Keep as stubs
          </Button>
        )}
      </div>
      {problem && (
        <p role="alert" className="callout error toned help">
          {problem}
        </p>
      )}
      {sources.map((source, index) => (
        <div key={source.kind + source.name}>
          <div className="row">
            <strong>{source.name}</strong>
            <span className="badge">{counted(source.tools.length, 'tool')}</span>
            <span className="grow muted mono clipped" title={source.detail}>
              {source.detail}
            </span>
            <IconButton
              icon={Trash2}
              label={`Take away ${source.name}`}
              onClick={() => send('revokeTools', { ...activeTabId(), index })}
            />
          </div>
          <Remarks {...source} />
        </div>
      ))}
      <ToolList />
    </Modal>
  )
}

/** The call goes to the prompt, where its arguments can be changed before it runs. */
function ToolList() {
  const revision = useTab(({ info }) => info.tools.revision)
  const hasSources = useTab(({ info }) => info.tools.sources.length > 0)
  const { answer, error } = useAnswer(
    String(revision),
    async () => [await ask('listTools', activeTabId()), await ask('toolStubs', activeTabId())] as const,
  )
  const [tools = [], stubs = ''] = answer ?? []
  const call = (code: string) => {
    closeDialog()
    addToPrompt(code)
  }
  return (
    <Sheet
      label="The tools"
      error={error}
      waiting={hasSources ? 'No tool is on offer yet.' : 'No tool has been granted.'}
    >
      {tools.length > 0 && (
        <div className="stack">
          {tools.map(({ name, about, code }) => (
            <div className="row" key={name}>
              <Button aria-label={`Call ${name}`} title={code} onClick={() => call(code)}>
                Call…
              </Button>
              <span className="mono">{name}</span>
              <span className="grow muted clipped" title={about}>
                {about}
              </span>
            </div>
          ))}
          <Disclosure label="Their stubs">
            <Code source={stubs} foldAfter={500} />
          </Disclosure>
        </div>
      )}
    </Sheet>
  )
}
