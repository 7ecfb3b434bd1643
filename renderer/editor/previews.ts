import type { Preview } from '@shared/findings'
import { clip } from '@shared/text'
import { type Model, monaco } from './monaco'

const MAX_PREVIEW_CHARS = 70
const shown = new WeakMap<Model, string[]>()

/** Dims each value at the end of its line. */
export function showPreviews(model: Model, previews: Preview[]): void {
  const byLine = new Map(previews.filter(({ line }) => line <= model.getLineCount()).map((each) => [each.line, each]))
  const decorations = [...byLine.values()].map(({ line, text, isError }) => ({
    range: new monaco.Range(line, model.getLineMaxColumn(line), line, model.getLineMaxColumn(line)),
    options: {
      showIfCollapsed: true,
      after: {
        content: `   ${clip(text.replace(/\s+/g, ' '), MAX_PREVIEW_CHARS)}`,
        inlineClassName: isError ? 'preview error toned' : 'preview',
        cursorStops: monaco.editor.InjectedTextCursorStops.None,
      },
    },
  }))
  shown.set(model, model.deltaDecorations(shown.get(model) ?? [], decorations))
}
