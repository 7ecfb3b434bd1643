import { LoaderCircle, Plus, X } from 'lucide-react'
import { closeTab, runCommand } from '../commands/actions'
import { send } from '../state/bridge'
import { useStore } from '../state/store'
import { IconButton } from '../ui/buttons'

export function TabBar() {
  const order = useStore((state) => state.order)
  return (
    <nav className="tab-bar" aria-label="Sessions">
      <div className="tab-list">
        {order.map((id) => (
          <SessionTab key={id} id={id} />
        ))}
      </div>
      <IconButton icon={Plus} label="New session" onClick={() => runCommand('newTab')} />
    </nav>
  )
}

function SessionTab({ id }: { id: string }) {
  const info = useStore(({ tabs }) => tabs[id]?.info)
  const isBusy = useStore(({ tabs, activeId }) => id !== activeId && tabs[id]?.view.isBusy)
  const isActive = useStore(({ activeId }) => activeId === id)
  if (!info) return null
  return (
    <div className="tab session-tab" aria-current={isActive} ref={isActive ? scrollIntoView : null}>
      {isBusy && <LoaderCircle className="spin" role="img" aria-label="busy" />}
      <button
        type="button"
        title={info.path ?? undefined}
        onClick={() => send('activateTab', { tabId: id })}
        onAuxClick={({ button }) => button === 1 && closeTab(id)}
      >
        {info.title}
        {info.isDirty && (
          <span role="img" aria-label="has changes">
            {' '}
            •
          </span>
        )}
      </button>
      <IconButton icon={X} label={`Close ${info.title}`} onClick={() => closeTab(id)} />
    </div>
  )
}

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ inline: 'nearest' })
}
