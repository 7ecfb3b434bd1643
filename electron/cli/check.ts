import { isRefusal } from '@shared/findings'
import type { DiagnosticFormat } from '@shared/settings'
import { Catalog } from '../engine/host/declarations/catalog'
import { type Forecast, forecast } from '../engine/session/forecast'
import { Session } from '../engine/session/session'
import { EXIT } from './exit'
import { findingJson, printReport } from './json'
import { readInput, type SessionOptions, withGrants } from './options'
import { findingText, say, write } from './text'

interface CheckOptions extends SessionOptions {
  typeCheckFormat?: DiagnosticFormat
  color?: boolean
}

export async function check(path: string, options: CheckOptions): Promise<number> {
  const input = await readInput(path, options)
  const { json, typeCheckFormat, color } = options
  const isNarrated = !json && !typeCheckFormat
  return withGrants(options, async (services) => {
    const session = new Session(services, input.document)
    const { checker, stubChecker, pool } = services
    const stubFindings = await stubChecker.check(Catalog.of(session.stubs))
    if (isNarrated) for (const found of stubFindings) say(findingText(input.inStubs(found.module, found), found))

    const cells = input.document.cells.flatMap((cell, index) => (cell.kind === 'snippet' ? [{ ...cell, index }] : []))
    const snippets: object[] = []
    let hasFailed = stubFindings.some(({ severity }) => severity === 'error')
    for await (const foreseen of forecast(session, cells)) {
      const { findings, verdict, reason, isRefused, situation } = foreseen
      const { index = 0, source = '' } = cells[snippets.length] ?? {}
      const isRendered = typeCheckFormat && findings.some(isRefusal)
      const rendered = isRendered
        ? await checker.render(await session.checking.context(situation), source, typeCheckFormat, color)
        : undefined
      hasFailed ||= isRefused || verdict === 'fails'
      snippets.push({ verdict, reason, refused: isRefused, findings: findings.map(findingJson), rendered })
      if (rendered && !json) write(process.stdout, rendered.replace(/\n?$/, '\n'), { keepsColours: color })
      if (!isNarrated) continue
      for (const found of findings) say(findingText(input.inCell(index, found), found))
      say(`${input.inCell(index)}: ${verdictText(foreseen)}`)
    }
    if (json) printReport(pool.runtime.version, stubFindings, snippets)
    return hasFailed ? EXIT.failed : EXIT.ok
  })
}

function verdictText({ verdict, reason, isRefused }: Forecast): string {
  const said = reason ? `${verdict}: ${reason}` : verdict
  return isRefused ? `would be refused; unchecked, ${verdict === 'unknown' ? '' : 'it '}${said}` : said
}
