// What an empty transcript offers.
import { ChartColumn, FolderOpen, GraduationCap, type LucideIcon } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { addToPrompt } from '../commands/cells'

const EXAMPLE = `from collections import Counter

words = "to be or not to be that is the question".split()
Counter(words)`

const STEPS: [icon: LucideIcon, label: string, about: string, run: () => void][] = [
  [ChartColumn, 'Try an example', 'Count some words, then chart them', () => addToPrompt(EXAMPLE)],
  [GraduationCap, 'Take a lesson', 'Learn how Monty differs from Python', () => runCommand('learn')],
  [FolderOpen, 'Open a file', "A script, a notebook or an agent's recording", () => runCommand('open')],
]

export function FirstSteps() {
  return (
    <div className="first-steps">
      <h2>Try Python the way Monty runs it</h2>
      {STEPS.map(([Icon, label, about, run]) => (
        <button key={label} type="button" onClick={run}>
          <Icon />
          <span>
            {label} <span className="help muted">{about}</span>
          </span>
        </button>
      ))}
    </div>
  )
}
