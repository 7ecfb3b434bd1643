import { TYPE_CHECK_MODES, typeCheckOf } from '@shared/settings'
import { runCommand } from '../commands/actions'
import { setSettings } from '../state/changes'
import { useTab } from '../state/store'
import { Button, Segmented } from '../ui/buttons'

export function Toolbar() {
  const settings = useTab(({ view }) => view.settings)
  return (
    <div className="row toolbar">
      <span className="muted optional">Type check</span>
      <Segmented
        label="Type check"
        value={typeCheckOf(settings)}
        options={TYPE_CHECK_MODES}
        onChange={(typeCheck) => setSettings({ typeCheck })}
      />
      <Button title="A fresh session. The transcript stays, as recorded results." onClick={() => runCommand('restart')}>
        Restart
      </Button>
    </div>
  )
}
