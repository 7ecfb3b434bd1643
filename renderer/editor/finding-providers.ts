// A finding's explanation on hover, and its rewrite as a quick fix.
import type { Finding } from '@shared/findings'
import { askQuietly } from '../state/bridge'
import { ownerOf } from './documents'
import { type Model, monaco } from './monaco'
import { PYTHON } from './python'
import { toMonacoRange } from './ranges'

export function registerFindingProviders(): void {
  monaco.languages.registerHoverProvider(PYTHON, {
    async provideHover(model, position) {
      const findings = findingsAt(model, monaco.Range.fromPositions(position))
      const owner = ownerOf(model)
      const asksTy = owner && owner.module === undefined && findings.some(({ source }) => source === 'checker')
      const draft = asksTy && {
        tabId: owner.documents.tabId,
        source: model.getValue(),
        editing: owner.documents.tab?.editing ?? null,
      }
      const hints = draft ? await askQuietly('hints', draft) : null
      const texts = findings.flatMap(({ line, column, cause, help }) => [
        cause ?? '',
        ...(hints?.[`${line}:${column}`] ?? []),
        help ?? '',
      ])
      return { contents: [...new Set(texts)].filter(Boolean).map((text) => ({ value: asMarkdown(text) })) }
    },
  })
  monaco.languages.registerCodeActionProvider(PYTHON, {
    provideCodeActions(model, range) {
      const isCurrent = ownerOf(model)?.documents.tab?.live.source === model.getValue()
      const actions = (isCurrent ? findingsAt(model, range) : []).flatMap(({ fix }) => {
        if (!fix) return []
        const textEdit = { range: model.getFullModelRange(), text: fix.source }
        const edits = [{ resource: model.uri, versionId: model.getVersionId(), textEdit }]
        return [
          {
            title: fix.caveat ? `${fix.title} (${fix.caveat.replaceAll('`', '')})` : fix.title,
            kind: 'quickfix',
            isPreferred: true,
            edit: { edits },
          },
        ]
      })
      return { actions, dispose() {} }
    },
  })
}

/** Text in which only `code` spans mean anything. */
function asMarkdown(text: string): string {
  return text
    .replace(/`[^`\n]+`|[\\*_[\]<>#!~|&:`]/g, (part) => (part.length > 1 ? part : `\\${part}`))
    .replaceAll('\n', '  \n')
}

function findingsAt(model: Model, range: monaco.Range): Finding[] {
  const owner = ownerOf(model)
  const tab = owner?.documents.tab
  if (!owner || !tab) return []
  const all =
    owner.module === undefined ? tab.live.findings : tab.stubFindings.filter(({ module }) => module === owner.module)
  return all.filter((found) => monaco.Range.areIntersectingOrTouching(toMonacoRange(model, found), range))
}
