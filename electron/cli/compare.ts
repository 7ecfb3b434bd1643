import { describeAgreement } from '@shared/porting'
import { streamText } from '@shared/results'
import { counted, indent } from '@shared/text'
import { compare as compareOn, defaultWorkerPath, describeRuntime, linesToCompare } from '../engine/api'
import { type CPythonOptions, withCPython } from './cpython'
import { EXIT } from './exit'
import { printJson } from './json'
import { readInput, type SessionOptions, workerPath } from './options'
import { say } from './text'

type CompareOptions = Omit<SessionOptions, 'monty'> & CPythonOptions & { monty?: string[] }

export async function compare(
  path: string,
  { monty = [], python, sandboxed, ...options }: CompareOptions,
): Promise<number> {
  const { document, inCell } = await readInput(path, options)
  // One other version is compared with the bundled one.
  const given = monty.length > 1 ? monty : [defaultWorkerPath(), ...monty]
  const paths = new Set(
    (await Promise.all(given.map(async (each) => describeRuntime(await workerPath(each))))).map(
      (runtime) => runtime.path,
    ),
  )
  const { columns, rows } = await withCPython({ python, sandboxed }, (cpython) =>
    compareOn(document, [...paths], { withInProcess: true, cpython }),
  )
  if (options.json) {
    const snippets = rows.map(({ results, ...row }) => ({
      ...row,
      results: results.map(({ output, value, error }) => ({
        stdout: streamText(output, 'stdout'),
        stderr: streamText(output, 'stderr'),
        value,
        error,
      })),
    }))
    printJson({ columns, snippets })
    return EXIT.ok
  }
  const places = document.cells.flatMap(({ kind }, index) => (kind === 'snippet' ? inCell(index) : []))
  for (const { label, note } of columns) say(note ? `${label}: ${note}` : label)
  for (const [at, { results, differs, cpython }] of rows.entries()) {
    say(`\n${places[at]}: ${differs ? 'DIFFERS' : 'the same'}`)
    if (cpython && (cpython.status !== 'same' || !differs)) say(indent(describeAgreement(cpython), '  '))
    const texts = results.map((result) => linesToCompare(result, result)[0].join('\n') || '(no output)')
    say(
      indent(
        differs
          ? texts.map((text, column) => `${columns[column]?.label}\n${indent(text, '  ')}`).join('\n')
          : (texts[0] ?? ''),
        '  ',
      ),
    )
  }
  say(`\n${rows.filter(({ differs }) => differs).length} of ${counted(rows.length, 'snippet')} differ`)
  return EXIT.ok
}
