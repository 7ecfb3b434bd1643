// A menu from the first time that its button is pressed.
import { Ellipsis } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { useRef } from 'react'
import type { Action } from './action'
import { IconButton } from './buttons'

export function OpenMenu({ label, groups }: { label: string; groups: Action[][] }) {
  const chosen = useRef<Action | null>(null)
  // An action may move the focus, so it runs once the menu has given the focus back.
  const runChosen = () => {
    const action = chosen.current
    chosen.current = null
    if (action) queueMicrotask(action.run)
  }
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          loop
          onCloseAutoFocus={runChosen}
        >
          {groups.map((group) => (
            <DropdownMenu.Group key={group[0]?.label}>
              {group.map((action) => (
                <DropdownMenu.Item
                  key={action.label}
                  onSelect={() => {
                    chosen.current = action
                  }}
                >
                  {action.label}
                  {action.keys && <kbd aria-hidden>{action.keys}</kbd>}
                </DropdownMenu.Item>
              ))}
            </DropdownMenu.Group>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
