// Sessions as regression tests: run them again, side by side, and compare with what they recorded.
import { mkdir } from 'node:fs/promises'

import { dirname } from 'node:path'
import { counted } from '@shared/text'
import { laneCount, withFileNameInErrors, writeBytes } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { withToolbox } from './grants'
import { printJson } from './json'
import { junitReport } from './junit'
import { SKIPPED, withEngine, workerPath } from './options'
import { asUnreadable, filesAmong } from './paths'
import { type FileOutcome, hasFailed, type TestedFile, type TestOptions, testFile } from './test-file'
import { say, showProgress, warn } from './text'

export async function test(given: string[], options: TestOptions & { junit?: string }): Promise<number> {
  if (options.calls && !options.update) throw new UsageError('--calls rewrites the file, so it needs --update')
  if (options.takeFiles && !(options.update && options.mount))
    throw new UsageError('--take-files copies from a --mount into the file, so it needs that and --update')
  // `test --junit a.py b.py` is a slip that would cost a.py.
  if (/\.(py|pyi|ipynb)$/i.test(options.junit ?? ''))
    throw new UsageError(`--junit names the report to write, as in report.xml, and would replace ${options.junit}`)
  const outcomes: FileOutcome[] = []
  const files = [...(await filesAmong(given, 'test')).entries()]
  const report = new Report(outcomes, options)
  const versions = await withToolbox(options, 'person', async (toolbox) => {
    // Real tools may depend on the order of their calls, and a file that is named twice must not be rewritten twice at once.
    const isSerial =
      toolbox.sources.length > 0 ||
      new Set(files.map(([, each]) => ('path' in each ? each.path : each))).size < files.length
    const lanes = isSerial ? 1 : laneCount(files.length)
    const total = files.length
    // Each has an engine of its own, since a checker is quick only while it stays with one session.
    const worker = options.monty && (await workerPath(options.monty))
    const lane = () =>
      withEngine(worker, async (engine) => {
        for (let next = files.shift(); next; next = files.shift()) {
          const [index, file] = next
          report.showProgress(total, 'path' in file ? file.path : file.file)
          outcomes[index] =
            'path' in file ? await testFile(engine, toolbox, file, options).catch(asUnreadable(file.path)) : file
          report.tellFinished()
        }
        return engine.runtime.version
      })
    return Promise.all(Array.from({ length: lanes }, lane))
  })
  if (options.json) printJson({ monty: versions[0], files: outcomes.map((each) => ({ ...each, cases: undefined })) })
  else report.sumUp()
  const { junit } = options
  // A report usually goes to a folder that CI has not made yet.
  if (junit) await mkdir(dirname(junit), { recursive: true }).catch(() => {})
  if (junit) await withFileNameInErrors(junit, () => writeBytes(junit, junitReport(outcomes)))
  const hasNoSnippet = outcomes.every((outcome) => 'snippets' in outcome && outcome.snippets === 0)
  if (hasNoSnippet) throw new UsageError('there is nothing to test: no file has a snippet')
  if (outcomes.some((outcome) => 'error' in outcome)) return EXIT.badUsage
  return outcomes.some((outcome) => hasFailed(outcome, options)) ? EXIT.failed : EXIT.ok
}

/** Tells of each file in the order in which they were given, whichever ends first. */
class Report {
  private told = 0
  private readonly showsProgress: boolean

  constructor(
    private readonly outcomes: FileOutcome[],
    private readonly options: TestOptions,
  ) {
    // An approval is asked for on the same line.
    this.showsProgress = !options.workspace && !options.mcp
  }

  showProgress(total: number, path: string): void {
    this.replaceProgress(`[${this.outcomes.filter(Boolean).length}/${total}] ${path}`)
  }

  tellFinished(): void {
    for (let next = this.outcomes[this.told]; next; next = this.outcomes[++this.told]) {
      this.replaceProgress('')
      if ('error' in next) warn(`error: ${next.error}`)
      else if (!this.options.json) this.narrate(next)
    }
  }

  sumUp(): void {
    const failed = this.outcomes.filter((outcome) => hasFailed(outcome, this.options)).length
    if (this.outcomes.length > 1 && process.stdout.isTTY)
      say(`${counted(this.outcomes.length, 'file')}, ${failed} failed`)
  }

  private replaceProgress(text: string): void {
    if (this.showsProgress) showProgress(text)
  }

  private narrate(outcome: TestedFile): void {
    const { file, snippets, skipped, differences, breaches, isUpdated } = outcome
    for (const { place, diff } of differences) say(`${place}: the result differs (- recorded, + now)\n${diff}`)
    for (const { place, message } of breaches) say(`${place}: a contract is broken: ${message}`)
    for (const { place, message } of outcome.flaws) say(`${place}: ${message}`)
    for (const place of skipped) say(`${place}: warning: ${SKIPPED}`)
    if (outcome.notUpdated) say(`${file}: not updated: ${outcome.notUpdated}`)
    const total = `${counted(snippets, 'snippet')}${skipped.length > 0 ? `, ${skipped.length} skipped` : ''}`
    const failures = outcome.cases.filter(({ failure }) => failure).length
    const counts = `${file} (${failures > 0 ? `${failures} of ` : ''}${total})`
    const word = isUpdated ? 'updated' : snippets === 0 ? 'empty' : skipped.length === snippets ? 'skipped' : 'ok'
    if (hasFailed(outcome, this.options)) say(`FAILED  ${counts}`)
    else if (outcome.caveats.length > 0) say(`${word}: ${outcome.caveats.join(', ')}, in ${counts}`)
    else say(`${word.padEnd(7)} ${counts}`)
  }
}
