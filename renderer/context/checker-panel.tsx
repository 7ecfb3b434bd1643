import './context.css'
import { typeCheckOf } from '@shared/settings'
import { Code } from '../editor/code'
import { ask } from '../state/bridge'
import { activeTabId, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { PANEL_DELAY_MS } from './context-panel'

const NOTES = {
  block: 'The very text that ty reads: the stubs, then each snippet that passed the check and completed.',
  warn: 'The very text that ty reads. With Warn, it is told of every name that really exists.',
  off: 'Type checking is off. This is what ty would read with Warn.',
}

export function CheckerPanel() {
  const revision = useTab(({ view }) => view.contextRevision)
  const mode = useTab(({ view }) => typeCheckOf(view.settings))
  const editing = useTab((tab) => tab.editing)
  const load = () => ask('checkerView', { ...activeTabId(), editing })
  const { answer: files, error } = useAnswer(`${revision} ${editing}`, load, PANEL_DELAY_MS)
  return (
    <>
      <p className="panel-note">{error ?? NOTES[mode]}</p>
      {files?.map(({ name, text }) => (
        <div key={name} className="checker-file">
          <h3>{name}</h3>
          <Code source={text.trimEnd() || '# empty'} foldAfter={300} />
        </div>
      ))}
    </>
  )
}
