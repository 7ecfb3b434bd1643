import type { DiagnosticFormat } from '@shared/settings'
import type { Forecast } from '../engine/api'
import { EXIT } from './exit'
import { findingJson, printReport } from './json'
import { readInput, type SessionOptions, withSession } from './options'
import { findingText, say, write } from './text'

interface CheckOptions extends SessionOptions {
  typeCheckFormat?: DiagnosticFormat
  color?: boolean
}

export async function check(path: string, options: CheckOptions): Promise<number> {
  const input = await readInput(path, options)
  const { json, typeCheckFormat, color } = options
  const isNarrated = !json && !typeCheckFormat
  return withSession(input, options, async (session, engine) => {
    const { findings: stubFindings } = await session.host.checkStubs()
    if (isNarrated) for (const found of stubFindings) say(findingText(input.inStubs(found.module, found), found))

    const snippets: object[] = []
    let hasFailed = stubFindings.some(({ severity }) => severity === 'error')
    for await (const foreseen of session.forecast(typeCheckFormat && { format: typeCheckFormat, color })) {
      const { findings, verdict, reason, isRefused, index, rendered } = foreseen
      hasFailed ||= isRefused || verdict === 'fails'
      snippets.push({ verdict, reason, refused: isRefused, findings: findings.map(findingJson), rendered })
      if (rendered && !json) write(process.stdout, rendered.replace(/\n?$/, '\n'), { keepsColours: color })
      if (!isNarrated) continue
      for (const found of findings) say(findingText(input.inCell(index, found), found))
      say(`${input.inCell(index)}: ${verdictText(foreseen)}`)
    }
    if (json) printReport(engine.runtime.version, stubFindings, snippets)
    return hasFailed ? EXIT.failed : EXIT.ok
  })
}

function verdictText({ verdict, reason, isRefused }: Forecast): string {
  const said = reason ? `${verdict}: ${reason}` : verdict
  return isRefused ? `would be refused; unchecked, ${verdict === 'unknown' ? '' : 'it '}${said}` : said
}
