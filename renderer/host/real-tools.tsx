// The real tools, below the stubs. Each can be called, paused at and scripted as a stub can.
import { behaviourOf } from '@shared/settings'
import { counted } from '@shared/text'
import type { GrantedTools, ListedTool } from '@shared/tools'
import { addToPrompt } from '../commands/cells'
import { ask } from '../state/bridge'
import { activeTabId, openDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Disclosure, Link } from '../ui/buttons'
import { unkeyed } from '../ui/text'

/** As the tab's profile offers them. null until they are known. */
function useRealTools(): ListedTool[] | null {
  const key = useTab(({ info, view }) => `${info.id} ${info.tools.revision} ${view.settings.profile}`)
  const { answer } = useAnswer(key, async () => ({
    tabId: activeTabId().tabId,
    tools: await ask('listTools', activeTabId()),
  }))
  return answer?.tabId === activeTabId().tabId ? answer.tools : null
}

export function RealTools() {
  const sources = useTab(({ info }) => info.tools.sources)
  const tools = useRealTools()
  const label = tools ? counted(tools.length, 'real tool') : 'Loading the real tools…'
  return (
    <section className="real-tools" aria-label="Real tools">
      <Disclosure label={`${label} · ${sources.map(({ name }) => name).join(', ')}`} startsOpen>
        <ul>
          {tools?.map((tool) => (
            <ToolRow key={tool.stubName} {...tool} />
          ))}
        </ul>
        {sources.map((source) => (
          <Remarks key={source.kind + source.name} {...source} />
        ))}
      </Disclosure>
    </section>
  )
}

function ToolRow({ name, stubName, about, isReadOnly, code }: ListedTool) {
  const settings = useTab(({ view }) => view.settings)
  const isPaused = useTab(({ view }) => view.pausePoints.includes(stubName))
  const { raises, fail_on_call: failingCall, replies } = behaviourOf(settings, stubName)
  const script = [
    raises && !failingCall && 'always raises',
    replies && `${replies.length} scripted first`,
    failingCall && `fails on call ${failingCall}`,
    isPaused && 'pauses',
  ].filter(Boolean)
  return (
    <li className="row" aria-label={name}>
      <span className="mono clipped" title={about}>
        {name}
      </span>
      <span className={`grow clipped ${script.length > 0 ? 'warning toned' : 'muted'}`}>
        {script.join(' · ') || (isReadOnly ? 'read-only' : 'asks first')}
      </span>
      <Link aria-label={`Put a call to ${name} in the prompt`} title={code} onClick={() => addToPrompt(code)}>
        Call…
      </Link>
      <Link aria-label={`Script ${name}`} onClick={() => openDialog({ kind: 'behaviour', name: stubName })}>
        Raise, script or pause…
      </Link>
    </li>
  )
}

export function Remarks({ warnings, notes }: GrantedTools['sources'][number]) {
  return (
    <>
      {unkeyed(warnings, (warning) => (
        <small className="warning toned help">{warning}</small>
      ))}
      {unkeyed(notes, (note) => (
        <small className="muted help">{note}</small>
      ))}
    </>
  )
}
