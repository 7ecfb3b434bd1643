import { PREFERENCE_RANGES, type Preferences, THEMES } from '@shared/workspace'
import { setPreferences } from '../state/changes'
import { useStore } from '../state/store'
import { Segmented } from '../ui/buttons'
import { Field, Modal } from '../ui/modal'

export function PreferencesDialog() {
  const preferences = useStore((state) => state.preferences)
  const number = (key: keyof typeof PREFERENCE_RANGES & keyof Preferences) => (id: string) => (
    <input
      id={id}
      type="number"
      required
      {...PREFERENCE_RANGES[key]}
      defaultValue={preferences[key]}
      onChange={({ target }) => target.validity.valid && setPreferences({ [key]: target.valueAsNumber })}
    />
  )
  return (
    <Modal title="Preferences">
      <div className="form">
        <Field label="Theme">
          {() => (
            <Segmented
              label="Theme"
              value={preferences.theme}
              options={THEMES}
              onChange={(theme) => setPreferences({ theme })}
            />
          )}
        </Field>
        <Field label="Previews" hint="Each line's value, shown as you type.">
          {(id) => (
            <input
              id={id}
              type="checkbox"
              checked={preferences.showsPreviews}
              onChange={({ target }) => setPreferences({ showsPreviews: target.checked })}
            />
          )}
        </Field>
        <Field label="Font size of code">{number('fontSize')}</Field>
        <Field label="Zoom in percent">{number('zoomPercent')}</Field>
        <Field label="Memory for checkpoints in MB" hint="With fewer checkpoints, a rewind replays more snippets.">
          {number('checkpointBudgetMb')}
        </Field>
      </div>
    </Modal>
  )
}
