import { ChevronDown, LoaderCircle, Plus, X } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { closeTab, runCommand } from '../commands/actions'
import { send } from '../state/bridge'
import { tabLabel, useStore } from '../state/store'
import { IconButton } from '../ui/buttons'

/** With more, some may be out of view. */
const FEW_TABS = 3

export function TabBar() {
  const order = useStore((state) => state.order)
  return (
    <nav className="tab-bar" aria-label="Sessions">
      <div className="tab-list" onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}>
        {order.map((id) => (
          <SessionTab key={id} id={id} />
        ))}
      </div>
      {order.length > FEW_TABS && (
        <IconButton
          icon={ChevronDown}
          label={`List all ${order.length} tabs`}
          onClick={() => runCommand('chooseTab')}
        />
      )}
      <IconButton icon={Plus} label="New session" onClick={() => runCommand('newTab')} />
    </nav>
  )
}

function SessionTab({ id }: { id: string }) {
  const info = useStore((state) => tabLabel(state, id))
  const isBusy = useStore(
    ({ tabs, folders, frontId }) => id !== frontId && Boolean(tabs[id]?.view.isBusy || folders[id]?.job),
  )
  const isActive = useStore(({ frontId }) => frontId === id)
  const element = useRef<HTMLDivElement>(null)
  // Its title's width counts too.
  const label = `${info?.title} ${info?.isDirty}`
  useEffect(() => {
    if (isActive && label) element.current?.scrollIntoView({ inline: 'nearest' })
  }, [isActive, label])
  if (!info) return null
  return (
    <div className="tab session-tab" aria-current={isActive} ref={element}>
      {isBusy && <LoaderCircle className="spin" role="img" aria-label="busy" />}
      <button
        type="button"
        title={info.path ?? info.title}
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
