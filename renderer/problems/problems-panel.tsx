import './problems.css'
import type { Finding } from '@shared/findings'
import { snippetNumbers } from '@shared/transcript'
import type { ReactNode } from 'react'
import { focusPrompt, setPromptText } from '../editor/prompt-editor'
import { focusStubs } from '../editor/stub-editor'
import { revealCell, setSettings } from '../state/changes'
import { type TabState, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { Empty, Message, ToneIcon, unkeyed } from '../ui/text'

/** One without `module` is in the prompt. */
type Problem = Finding & { module?: string | null }

export function problemsOf({ live, stubFindings }: Pick<TabState, 'live' | 'stubFindings'>): Problem[] {
  return [...live.findings, ...stubFindings]
}

/** Those that are not at a place in an editor: earlier snippets that would now be refused, and scripts with no stub. */
export function otherProblemsOf({
  info,
  view,
  summaries,
  stubFindings,
}: Pick<TabState, 'info' | 'view' | 'summaries' | 'stubFindings'>) {
  const refused = view.cells.filter(({ nowRefused }) => nowRefused)
  // While the stubs do not parse, any of them may seem to have gone.
  const isUnsure = stubFindings.some(({ severity }) => severity === 'error')
  const declared = [...summaries.map(({ name }) => name), ...info.tools.stubNames]
  const isGone = (name: string) => !declared.some((each) => each === name || each.startsWith(`${name}.`))
  return { refused, strayScripts: isUnsure ? [] : Object.keys(view.settings.behaviours).filter(isGone) }
}

export function ProblemsPanel() {
  const tab = useTab((whole) => whole)
  const problems = problemsOf(tab)
  const { refused, strayScripts } = otherProblemsOf(tab)
  const removeScript = (name: string) => {
    const { [name]: _, ...behaviours } = tab.view.settings.behaviours
    setSettings({ behaviours })
  }
  if (problems.length + refused.length + strayScripts.length === 0)
    return <Empty title="No problems">Findings in the prompt and in the stubs are listed here as you type.</Empty>
  return (
    <ul className="problems">
      {unkeyed(problems, (problem) => (
        <ProblemRow problem={problem} />
      ))}
      {refused.map(({ id, nowRefused }) => (
        <Warning key={id} text={`The stubs would now refuse this: ${nowRefused}`}>
          <Link onClick={() => revealCell(id)}>snippet {snippetNumbers(tab.view.cells).get(id)}</Link>
        </Warning>
      ))}
      {strayScripts.map((name) => (
        <Warning key={name} text={`There is a script for \`${name}\`, which the stubs no longer declare.`}>
          <Button onClick={() => removeScript(name)}>Remove the script</Button>
        </Warning>
      ))}
    </ul>
  )
}

function Warning({ text, children }: { text: string; children: ReactNode }) {
  return (
    <li>
      <ToneIcon tone="warning" />
      <div className="stack grow">
        <p>
          <Message text={text} />
        </p>
        <div className="row wrap">{children}</div>
      </div>
    </li>
  )
}

function ProblemRow({ problem }: { problem: Problem }) {
  const { module, line, column, severity, fix } = problem
  const go = () => (module === undefined ? focusPrompt(problem) : focusStubs({ ...problem, module }))
  return (
    <li>
      <ToneIcon tone={severity} />
      <div className="stack grow">
        <p>
          <FindingText finding={problem} />
        </p>
        <div className="row wrap">
          <Link onClick={go}>{`${module === undefined ? 'prompt' : (module ?? 'stubs')}:${line}:${column}`}</Link>
          {fix && <Button onClick={() => setPromptText(fix.source)}>{fix.title}</Button>}
        </div>
      </div>
    </li>
  )
}
