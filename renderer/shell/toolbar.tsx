import { PROFILE_DEFAULTS, PROFILES, type ProfileName, TYPE_CHECK_MODES, typeCheckOf } from '@shared/settings'
import { PanelRightClose, PanelRightOpen } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { keysOf } from '../commands/keys'
import { setProfile, setSettings } from '../state/changes'
import { useTab } from '../state/store'
import { Button, IconButton, Segmented } from '../ui/buttons'

export function Toolbar() {
  const settings = useTab(({ view }) => view.settings)
  const isSideHidden = useTab(({ layout }) => layout.isSideHidden)
  return (
    <div className="row toolbar">
      <select
        aria-label="Profile"
        className="profile-menu"
        title={`Behaves like ${PROFILE_DEFAULTS[settings.profile].about}`}
        value={settings.profile}
        onChange={({ target }) => setProfile(target.value as ProfileName)}
      >
        {/* Closed, the menu shows the name alone. */}
        <button type="button">{PROFILE_DEFAULTS[settings.profile].label}</button>
        {PROFILES.map((profile) => (
          <option key={profile} value={profile}>
            {PROFILE_DEFAULTS[profile].label} <small className="muted">Like {PROFILE_DEFAULTS[profile].about}</small>
          </option>
        ))}
      </select>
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
      <Button onClick={() => runCommand('learn')}>Learn</Button>
      <IconButton
        icon={isSideHidden ? PanelRightOpen : PanelRightClose}
        label={`${isSideHidden ? 'Show' : 'Hide'} the side panels (${keysOf('toggleSide')})`}
        onClick={() => runCommand('toggleSide')}
      />
    </div>
  )
}
