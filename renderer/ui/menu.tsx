// The actions that are not in sight, behind one button.
import { Ellipsis } from 'lucide-react'
import { useState } from 'react'
import type { Action, ActionGroups } from './action'
import { Button, IconButton } from './buttons'
import { onFirstUse } from './on-first-use'

const OpenMenu = onFirstUse(async () => (await import('./open-menu')).OpenMenu)

const MAX_IN_SIGHT = 3

/** Until it is first pressed it is only a button, since every cell has one. */
export function Menu({ label, groups }: { label: string; groups: ActionGroups }) {
  const [wasPressed, setPressed] = useState(false)
  const shown = groups.map((group) => group.filter((action) => action !== false)).filter(({ length }) => length > 0)
  if (shown.length === 0) return null
  const button = <IconButton icon={Ellipsis} label={label} aria-haspopup="menu" onClick={() => setPressed(true)} />
  if (!wasPressed) return button
  return <OpenMenu fallback={button} label={label} groups={shown} />
}

/** What can be done next, the likeliest first. That one stands out, and those that do not fit go in a menu. */
export function NextSteps({ actions }: { actions: (Action | false)[] }) {
  const all = actions.filter((action) => action !== false)
  const inSight = all.slice(0, all.length > MAX_IN_SIGHT ? MAX_IN_SIGHT - 1 : MAX_IN_SIGHT)
  if (all.length === 0) return null
  return (
    <div className="row wrap next-steps">
      {inSight.map(({ label, run }) => (
        <Button key={label} onClick={() => run()}>
          {label}
        </Button>
      ))}
      <Menu label="Other steps" groups={[all.slice(inSight.length)]} />
    </div>
  )
}
