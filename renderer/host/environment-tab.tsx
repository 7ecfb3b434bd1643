// What the host sets for the sandbox besides its stubs and files. A field applies as it is typed in, once it makes sense.
import { readInputs, readVariables, writeInputs, writeVariables } from '@shared/assignments'
import { osPolicySchema, sandboxPathSchema } from '@shared/schemas'
import { ANSWER_MODES, hasRunningClock, type OsPolicy, type Settings } from '@shared/settings'
import { type ChangeEvent, type ReactNode, useId } from 'react'
import type { z } from 'zod'
import { runCommand } from '../commands/actions'
import { ask } from '../state/bridge'
import { setSettings } from '../state/changes'
import { activeTab, activeTabId, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useKeptText } from '../state/use-kept-text'
import { Button, Segmented } from '../ui/buttons'

const CHECK_AFTER_MS = 300

/** What typed text means: the settings that it changes, or why it changes none. */
type Reading = { change: Partial<Settings> } | { problem: string }

export function EnvironmentTab() {
  const settings = useTab(({ view }) => view.settings)
  const firstMount = useTab(({ view }) => view.mounts[0]?.path ?? '/')
  const revision = useTab(({ view }) => String(view.contextRevision))
  const { answer: problems } = useAnswer(revision, () => ask('checkSettings', activeTabId()), CHECK_AFTER_MS)
  const { env, inputs, osPolicy = {}, cwd = '', answers = 'live' } = settings
  const problemWith = (table: string) => problems?.find(({ key }) => key[0] === table)
  const badInput = problemWith('inputs')
  return (
    <section aria-label="Environment" className="environment">
      <TextSetting
        label="Variables"
        hint="What os.environ holds. Those of this computer are never read."
        placeholder="REGION=EU"
        isLong
        applied={writeVariables(env)}
        read={(text) => tableFrom('env', readVariables(text))}
      />
      <TextSetting
        label="Inputs"
        hint="Globals that every snippet is given again."
        placeholder="limit = 3"
        isLong
        applied={writeInputs(inputs)}
        read={(text) => tableFrom('inputs', readInputs(text))}
        laterProblem={(text) => {
          const line = readInputs(text).lines.get(badInput?.key[1] ?? '')
          return line ? `Line ${line}: ${badInput?.message}` : undefined
        }}
      />
      <TextSetting
        label="Clock"
        placeholder={hasRunningClock(settings) ? 'It runs' : 'This host has none'}
        hint="A time such as 2025-03-01T09:00:00Z stops it there. The word system makes it run."
        applied={osPolicy.datetime ?? ''}
        read={policyFrom('datetime')}
      >
        <Button
          title="Stops the clock at this moment, and replays the snippets with it."
          onClick={() => runCommand('freezeClock')}
        >
          Freeze
        </Button>
      </TextSetting>
      <TextSetting
        label="Time zone"
        placeholder="UTC"
        applied={osPolicy.timezone ?? ''}
        read={policyFrom('timezone')}
        laterProblem={() => problemWith('os_policy')?.message}
      />
      <TextSetting
        label="Working directory"
        placeholder={firstMount}
        applied={cwd}
        read={(text) => validated(sandboxPathSchema.optional(), text.trim() || undefined, (path) => ({ cwd: path }))}
      />
      <span>Sleeps</span>
      <label className="row">
        <input
          type="checkbox"
          checked={osPolicy.sleep === 'zero'}
          onChange={({ target }) => setSettings(withPolicy({ sleep: target.checked ? 'zero' : undefined }))}
        />
        Take no time
      </label>
      <span>Answers</span>
      <div className="row wrap">
        <Segmented
          label="Answers"
          value={answers}
          options={ANSWER_MODES}
          onChange={(chosen) => setSettings({ answers: chosen })}
        />
        <small className="muted">
          {answers === 'live' ? 'Stubs and real tools answer the calls.' : 'Recorded calls get their recorded answers.'}
        </small>
      </div>
    </section>
  )
}

interface TextSettingProps {
  label: string
  hint?: string
  placeholder: string
  isLong?: boolean
  /** The setting as text. */
  applied: string
  read(text: string): Reading
  /** What the engine found when it tried the setting. */
  laterProblem?(text: string): string | undefined
  children?: ReactNode
}

function TextSetting({ label, hint, placeholder, isLong, applied, read, laterProblem, children }: TextSettingProps) {
  const id = useId()
  const [typed, setTyped] = useKeptText(label)
  const text = typed ?? applied
  const reading = typed === null ? null : read(typed)
  const problem = reading && 'problem' in reading ? reading.problem : laterProblem?.(text)
  const field = {
    id,
    className: 'mono grow',
    value: text,
    placeholder,
    'aria-invalid': Boolean(problem),
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      setTyped(target.value)
      const meant = read(target.value)
      if ('change' in meant) setSettings(meant.change)
    },
    // From then on it shows the setting, which Undo or a reload of the file may change.
    onBlur: () => reading && 'change' in reading && setTyped(null),
  }
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <div className="stack">
        <div className="row">
          {isLong ? <textarea {...field} wrap="off" /> : <input {...field} />}
          {children}
        </div>
        {problem ? (
          <small role="alert" className="error toned">
            {problem}
          </small>
        ) : (
          hint && <small className="muted">{hint}</small>
        )}
      </div>
    </>
  )
}

function tableFrom(key: 'env' | 'inputs', { values, lines, problem }: ReturnType<typeof readInputs>): Reading {
  return problem ? { problem } : { change: { [key]: lines.size > 0 ? values : undefined } }
}

function policyFrom(key: 'datetime' | 'timezone'): (text: string) => Reading {
  return (text) => validated(osPolicySchema, { [key]: text.trim() || undefined }, withPolicy)
}

function validated<T>(schema: z.ZodType<T>, value: unknown, changeFor: (value: T) => Partial<Settings>): Reading {
  const { data, error } = schema.safeParse(value)
  return error ? { problem: `Not applied: ${error.issues[0]?.message}.` } : { change: changeFor(data as T) }
}

function withPolicy(change: OsPolicy): Partial<Settings> {
  const entries = Object.entries({ ...activeTab().view.settings.osPolicy, ...change }).filter(([, value]) => value)
  return { osPolicy: entries.length > 0 ? Object.fromEntries(entries) : undefined }
}
