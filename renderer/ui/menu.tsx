// The actions that are not in sight, behind one button.
import { Ellipsis } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { useRef } from 'react'
import { IconButton } from './buttons'

export interface Action {
  label: string
  run(): unknown
  /** As people write them. */
  keys?: string
}

/** A line stands between two groups. An action that does not apply is `false`. */
export type ActionGroups = (Action | false)[][]

export function Menu({ label, groups }: { label: string; groups: ActionGroups }) {
  const chosen = useRef<Action | null>(null)
  const shown = groups.map((group) => group.filter((action) => action !== false)).filter(({ length }) => length > 0)
  if (shown.length === 0) return null
  // An action may move the focus, so it runs once the menu has given the focus back.
  const runChosen = () => {
    const action = chosen.current
    chosen.current = null
    if (action) queueMicrotask(action.run)
  }
  return (
    <DropdownMenu.Root modal={false}>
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
          {shown.map((group) => (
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
