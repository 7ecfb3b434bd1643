// What `test` found, as JUnit XML: a suite for each file, and a case for each snippet.
import type { FileOutcome } from './test-file'

export function junitReport(outcomes: FileOutcome[]): string {
  const suites = outcomes.map(suiteOf)
  const sum = (key: keyof (typeof suites)[number]['counts']) =>
    suites.reduce((total, { counts }) => total + counts[key], 0)
  const totals = {
    name: 'monty-playground',
    tests: sum('tests'),
    failures: sum('failures'),
    errors: sum('errors'),
    skipped: sum('skipped'),
  }
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, `\n${suites.map(({ xml }) => xml).join('')}`)}`
}

function suiteOf(outcome: FileOutcome) {
  const { file } = outcome
  const cases = 'error' in outcome ? [] : outcome.cases
  const counts = {
    tests: 'error' in outcome ? 1 : cases.length,
    failures: cases.filter(({ failure }) => failure).length,
    errors: Number('error' in outcome),
    skipped: cases.filter(({ isSkipped }) => isSkipped).length,
  }
  const elements = cases.map(({ name, seconds, isSkipped, failure }) => {
    const inner = failure
      ? element('failure', { message: failure.split('\n')[0] ?? '' }, escaped(failure))
      : isSkipped
        ? element('skipped', {})
        : ''
    return element('testcase', { name, classname: file, time: seconds.toFixed(3) }, inner)
  })
  if ('error' in outcome)
    elements.push(element('testcase', { name: file, classname: file }, element('error', { message: outcome.error })))
  const time = cases.reduce((total, { seconds }) => total + seconds, 0).toFixed(3)
  return { counts, xml: element('testsuite', { name: file, ...counts, time }, `\n${elements.join('')}`) }
}

function element(name: string, attributes: Record<string, string | number>, inner = ''): string {
  const formatted = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`)
  return `<${name}${formatted.join('')}${inner ? `>${inner}</${name}>` : '/>'}\n`
}

/** XML cannot hold a control character at all, so one is written as Python would. */
function escaped(text: string): string {
  return text
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`)
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`)
}
