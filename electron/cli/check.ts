import type { DiagnosticFormat } from '@shared/settings'
import type { Forecast } from '../engine/api'
import { eachSession } from './each-session'
import { findingJson } from './json'
import type { SessionOptions } from './options'
import { findingText, say, write } from './text'

interface CheckOptions extends SessionOptions {
  typeCheckFormat?: DiagnosticFormat
  color?: boolean
}

export function check(paths: string[], options: CheckOptions): Promise<number> {
  const { json, typeCheckFormat, color } = options
  const isNarrated = !json && !typeCheckFormat
  return eachSession(paths, 'check', options, async (session, input) => {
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
    return { hasFailed, stubFindings, snippets }
  })
}

function verdictText({ verdict, reason, isRefused }: Forecast): string {
  const said = reason ? `${verdict}: ${reason}` : verdict
  return isRefused ? `would be refused; unchecked, ${verdict === 'unknown' ? '' : 'it '}${said}` : said
}
