import './problems.css'
import type { Finding } from '@shared/findings'
import { focusPrompt, setPromptText } from '../editor/prompt-editor'
import { focusStubs } from '../editor/stub-editor'
import { type TabState, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { FindingText } from '../ui/finding'
import { Empty, ToneIcon, unkeyed } from '../ui/text'

/** One without `module` is in the prompt. */
type Problem = Finding & { module?: string | null }

export function problemsOf({ live, stubFindings }: Pick<TabState, 'live' | 'stubFindings'>): Problem[] {
  return [...live.findings, ...stubFindings]
}

export function ProblemsPanel() {
  const problems = problemsOf({ live: useTab(({ live }) => live), stubFindings: useTab((tab) => tab.stubFindings) })
  if (problems.length === 0)
    return <Empty title="No problems">Findings in the prompt and in the stubs are listed here as you type.</Empty>
  return (
    <ul className="problems">
      {unkeyed(problems, (problem) => (
        <ProblemRow problem={problem} />
      ))}
    </ul>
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
