// `edge-cases`: for each snippet, the answers that its stubs' types allow and that break it.
import { describeSearch, type EdgeCase, type EdgeCaseSearch } from '@shared/authoring'
import { describeError } from '@shared/results'
import { clip } from '@shared/text'
import { displayName } from '../engine/api'
import { EXIT } from './exit'
import { readInput, type SessionOptions, withSession } from './options'
import { say } from './text'

const MAX_SHOWN_CHARS = 300

export async function edgeCases(path: string, options: SessionOptions & { raising?: boolean }): Promise<number> {
  const input = await readInput(path, options)
  const snippets: (EdgeCaseSearch & { number: number })[] = []
  await withSession(input, options, async (session) => {
    await session.revisions.replayBefore(null)
    for (const [index, { id, kind }] of session.view.cells.entries()) {
      if (kind !== 'snippet') continue
      const search = await session.findEdgeCases(id, { makesCallsRaise: options.raising })
      snippets.push({ number: snippets.length + 1, ...search })
      if (options.json) continue
      const place = ({ error }: EdgeCase) => input.inCell(index, { line: error.line ?? 1, column: 1 })
      for (const found of search.edgeCases) say(`${place(found)}: ${details(found)}`)
      for (const found of search.ownRaises) say(`${place(found)}: on purpose: ${found.title}`)
      say(`${input.inCell(index)}: ${describeSearch(search)}`)
    }
    await session.dispose()
  })
  if (options.json) say(JSON.stringify({ file: displayName(path), snippets }))
  return snippets.some((each) => each.edgeCases.length > 0) ? EXIT.failed : EXIT.ok
}

function details({ title, error, answers, alreadyDone, kind }: EdgeCase): string {
  return [
    title,
    ...(kind === 'endless' ? [] : [describeError(error)]),
    ...answers.map(({ name, arguments: given, result }) => clip(`${name}(${given}) => ${result}`, MAX_SHOWN_CHARS)),
    ...(alreadyDone ? [`Already done: ${alreadyDone.join(', ') || 'nothing that changes anything'}`] : []),
  ].join('\n  ')
}
