// Completion, hover, signature help and definitions, from the main process.
import { MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import type { Params } from '@shared/contract'
import type { Definition } from '@shared/language'
import { askQuietly, send } from '../state/bridge'
import { revealCell } from '../state/changes'
import { documentsOf, ownerOf } from './documents'
import { type Model, monaco } from './monaco'
import { PYTHON } from './python'
import { replaceText } from './ranges'
import { focusStubs, shownModule, stubsHaveFocus } from './stub-editor'

const { CompletionItemKind: Kind, CompletionItemTag } = monaco.languages
/** By the protocol's numbers, which are not Monaco's. */
const KINDS: Record<number, monaco.languages.CompletionItemKind> = {
  2: Kind.Method,
  3: Kind.Function,
  5: Kind.Field,
  7: Kind.Class,
  9: Kind.Module,
  10: Kind.Property,
  14: Kind.Keyword,
  21: Kind.Constant,
  22: Kind.Struct,
}
const ELSEWHERE = 'definition'

function languageRequestAt(model: Model, { lineNumber, column }: monaco.Position): Params<'complete'> | null {
  const owner = ownerOf(model)
  if (!owner || model.getValueLength() > MAX_LIVE_CHECK_BYTES) return null
  const { tabId, tab } = owner.documents
  return {
    tabId,
    editing: tab?.editing ?? null,
    source: model.getValue(),
    line: lineNumber,
    column,
    stubModule: owner.module,
  }
}

/** Monaco previews a definition from a model. This one holds only its line, and its address says where that is. */
function standInFor(found: Exclude<Definition, { column: number }>, from: Model): Model {
  for (const old of monaco.editor.getModels()) if (old.uri.scheme === ELSEWHERE) old.dispose()
  const documents = ownerOf(from)?.documents
  const text =
    'cellId' in found
      ? documents?.tab?.view.cells.find(({ id }) => id === found.cellId)?.source
      : documents?.stubs.get(found.module)?.getValue()
  const uri = monaco.Uri.from({ scheme: ELSEWHERE, path: '/line.py', query: JSON.stringify(found) })
  return monaco.editor.createModel(text?.split('\n')[found.line - 1] ?? '', PYTHON, uri)
}

export function registerLanguageProviders(): void {
  monaco.languages.registerCompletionItemProvider(PYTHON, {
    triggerCharacters: ['.', "'", '"'],
    async provideCompletionItems(model, position, { triggerCharacter = '.' }) {
      const question = languageRequestAt(model, position)
      const { lineNumber, column } = position
      const wordStart = model.getWordUntilPosition(position).startColumn
      const completions = (question && (await askQuietly('complete', question))) ?? []
      // A quote may have closed its string. Only one that opens a key has anything to complete.
      const wanted = completions.filter(({ replaces }) => triggerCharacter === '.' || replaces !== undefined)
      const suggestions = wanted.map(({ kind, isMissing, replaces, ...rest }, at) => ({
        ...rest,
        kind: KINDS[kind] ?? Kind.Variable,
        tags: isMissing ? [CompletionItemTag.Deprecated] : [],
        sortText: String(at).padStart(5, '0'),
        range: new monaco.Range(lineNumber, replaces === undefined ? wordStart : column - replaces, lineNumber, column),
      }))
      return { suggestions }
    },
  })
  monaco.languages.registerHoverProvider(PYTHON, {
    async provideHover(model, position) {
      const question = languageRequestAt(model, position)
      const markdown = question && (await askQuietly('hover', question))
      // A docstring may come from a tool, so its links and images are left as text.
      return markdown
        ? { contents: [{ value: markdown.replaceAll('](', ']\u200b(').replaceAll('://', ':\u200b//') }] }
        : null
    },
  })
  monaco.languages.registerSignatureHelpProvider(PYTHON, {
    signatureHelpTriggerCharacters: ['(', ','],
    async provideSignatureHelp(model, position) {
      const question = languageRequestAt(model, position)
      const help = question && (await askQuietly('signatures', question))
      if (!help) return null
      const signatures = help.signatures.map((each) => ({
        ...each,
        parameters: each.parameters.map((label) => ({ label })),
      }))
      return {
        value: { signatures, activeSignature: help.active, activeParameter: help.activeParameter },
        dispose() {},
      }
    },
  })
  monaco.languages.registerDefinitionProvider(PYTHON, {
    async provideDefinition(model, position) {
      const question = languageRequestAt(model, position)
      const found = question && (await askQuietly('definition', question))
      if (!found) return null
      if ('column' in found)
        return { uri: model.uri, range: new monaco.Range(found.line, found.column, found.line, found.column) }
      return { uri: standInFor(found, model).uri, range: new monaco.Range(1, 1, 1, 1) }
    },
  })
  monaco.editor.registerEditorOpener({
    openCodeEditor(_, { scheme, query }) {
      if (scheme !== ELSEWHERE) return false
      const found: Definition = JSON.parse(query)
      if ('cellId' in found) revealCell(found.cellId, found.line)
      else if ('module' in found) focusStubs(found)
      return true
    },
  })
}

/** The stubs if they have the focus, else the prompt. */
export async function formatFocused(): Promise<void> {
  const model = stubsHaveFocus() ? documentsOf()?.stubs.get(shownModule()) : documentsOf()?.prompt
  if (model?.getLanguageId() !== PYTHON) return
  const version = model.getVersionId()
  const formatted = await send('format', { source: model.getValue() })
  if (formatted !== undefined && !model.isDisposed() && model.getVersionId() === version) replaceText(model, formatted)
}
