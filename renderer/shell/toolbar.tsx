import { PROFILE_DEFAULTS, PROFILES, type ProfileName, TYPE_CHECK_MODES, typeCheckOf } from '@shared/settings'
import { runCommand } from '../commands/actions'
import { setProfile, setSettings } from '../state/changes'
import { useTab } from '../state/store'
import { Button, Segmented } from '../ui/buttons'

export function Toolbar() {
  const settings = useTab(({ view }) => view.settings)
  return (
    <div className="row toolbar">
      <select
        aria-label="Profile"
        title="The host's rules"
        value={settings.profile}
        onChange={({ target }) => setProfile(target.value as ProfileName)}
      >
        {PROFILES.map((profile) => (
          <option key={profile} value={profile}>
            {PROFILE_DEFAULTS[profile].label}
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
    </div>
  )
}
