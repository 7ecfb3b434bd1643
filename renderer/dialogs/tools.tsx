import { counted, messageOf } from '@shared/text'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { Code } from '../editor/code'
import { ask, send } from '../state/bridge'
import { here, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, IconButton } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'

export function ToolsDialog() {
  const { sources, isReadOnly } = useTab(({ info }) => info.tools)
  const [text, setText] = useState('')
  const [problem, setProblem] = useState<string | null>(null)
  const [isConnecting, setConnecting] = useState(false)
  const stubs = useAnswer(JSON.stringify([sources, isReadOnly]), () => ask('toolStubs', here()))
  const attempt = (action: () => Promise<unknown>) => async () => {
    setProblem(null)
    await action().catch((error: unknown) => setProblem(messageOf(error)))
    setConnecting(false)
  }
  const connect = attempt(async () => {
    setConnecting(true)
    if (await ask('connectServers', { ...here(), text })) setText('')
  })
  return (
    <Modal title="Real tools" shape="wide">
      <p className="muted">
        Snippets in this tab can call these for real, until it closes. A call that changes something waits for your
        approval. Previews and replays never call them.
      </p>
      <div className="row">
        <textarea
          className="mono grow"
          rows={2}
          aria-label="MCP server"
          placeholder={'An MCP server\'s command, or {"mcpServers": …}'}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button isPrimary disabled={!text.trim() || isConnecting} onClick={connect}>
          {isConnecting ? 'Connecting…' : 'Connect'}
        </Button>
      </div>
      <div className="row">
        <Button onClick={attempt(() => ask('grantFolder', here()))}>Choose a workspace folder…</Button>
        <label className="row">
          <input
            type="checkbox"
            checked={isReadOnly}
            onChange={({ target }) => send('setReadOnly', { ...here(), isReadOnly: target.checked })}
          />{' '}
          Read-only
        </label>
      </div>
      {problem && (
        <p role="alert" className="callout error toned">
          {problem}
        </p>
      )}
      {sources.map(({ kind, name, detail, tools }, index) => (
        <div className="row" key={kind + name}>
          <strong>{name}</strong>
          <span className="badge">{counted(tools.length, 'tool')}</span>
          <span className="grow muted mono clipped" title={detail}>
            {detail}
          </span>
          <IconButton
            icon={Trash2}
            label={`Take away ${name}`}
            onClick={() => send('revokeTools', { ...here(), index })}
          />
        </div>
      ))}
      <Sheet label="The tools' stubs" error={stubs.error} waiting="No tool has been granted.">
        {stubs.answer && <Code source={stubs.answer} foldAfter={500} />}
      </Sheet>
    </Modal>
  )
}
