import { type Limits, PROFILE_DEFAULTS } from '@shared/settings'
import { ask } from '../state/bridge'
import { activeTabId, useTab } from '../state/store'
import { Field, Form, Modal } from '../ui/modal'

const MIB = 2 ** 20
const FIELDS: { key: keyof Limits; label: string; unit?: number; otherwise?: string; step?: 'any' }[] = [
  { key: 'max_feed_duration_secs', label: 'Seconds for a snippet', step: 'any' },
  { key: 'max_memory', label: 'Memory in MiB', unit: MIB, step: 'any' },
  { key: 'max_recursion_depth', label: 'Recursion depth', otherwise: '1000' },
  { key: 'max_suspensions', label: 'Suspensions in a session', otherwise: 'no limit (hosts: 1000)' },
  { key: 'max_total_sleep_secs', label: 'Seconds of sleep in a session', step: 'any' },
  { key: 'max_turn_duration_secs', label: 'Seconds between two suspensions', step: 'any' },
  { key: 'max_tool_calls', label: 'Tool calls in a snippet, under a framework' },
  { key: 'max_retries', label: 'Failed snippets in a row, under pydantic-ai' },
]

export function LimitsDialog() {
  const settings = useTab(({ view }) => view.settings)
  const defaults = PROFILE_DEFAULTS[settings.profile].limits
  const save = (field: (name: string) => string) => {
    const limits = { ...settings.limits }
    for (const { key, unit } of FIELDS) {
      if (field(key)) limits[key] = unit ? Math.round(Number(field(key)) * unit) : Number(field(key))
      else delete limits[key]
    }
    return ask('setSettings', { ...activeTabId(), settings: { ...settings, limits } })
  }
  return (
    <Modal title="Limits">
      <Form submitLabel="Apply" onSubmit={save}>
        <p className="muted">
          They hold from the next snippet on, and no variable is lost. An empty field takes the default.
        </p>
        {FIELDS.map(({ key, label, unit = 1, otherwise = 'no limit', step }) => {
          const [own, usual] = [settings.limits[key], defaults[key]]
          return (
            <Field key={key} label={label} hint={key}>
              {(id) => (
                <input
                  id={id}
                  name={key}
                  type="number"
                  min={0}
                  step={step}
                  defaultValue={own === undefined ? '' : own / unit}
                  placeholder={usual ? String(usual / unit) : otherwise}
                />
              )}
            </Field>
          )
        })}
      </Form>
    </Modal>
  )
}
