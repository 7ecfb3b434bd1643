import './editor.css'
import { useStore } from '../state/store'
import { type Editor, type Model, monaco } from './monaco'
import { acceptOnlyWhatIsChosen, keepIndentInStrings, outdentClauses, typeOverClosingBrackets } from './typing'

const FONT = '"JetBrains Mono Variable", monospace'

let focused: Editor | null = null

export function lastFocused(): Editor | null {
  return focused
}

/** Monaco's own answer goes stale when an editor changes to another model. */
export function hasFocus(editor: Editor | null): boolean {
  return editor?.getContainerDomNode().contains(document.activeElement) ?? false
}

/** Monaco measures the font once, perhaps before it has loaded. */
const loading = document.fonts.load(`13px ${FONT}`)
if (!document.fonts.check(`13px ${FONT}`)) void loading.then(() => monaco.editor.remeasureFonts())

/** Monaco's own is lost when the editor changes to another model of the same version. */
function showPlaceholder(editor: Editor, text = ''): void {
  const hint = Object.assign(document.createElement('div'), { className: 'editor-placeholder', textContent: text })
  const update = () => {
    const { contentLeft, contentWidth } = editor.getLayoutInfo()
    hint.hidden = Boolean(editor.getModel()?.getValueLength())
    if (hint.hidden) return
    const { top } = editor.getOption(monaco.editor.EditorOption.padding)
    Object.assign(hint.style, { top: `${top}px`, left: `${contentLeft}px`, width: `${contentWidth}px` })
  }
  editor.addOverlayWidget({ getId: () => 'placeholder', getDomNode: () => hint, getPosition: () => null })
  editor.onDidChangeModel(update)
  editor.onDidChangeModelContent(update)
  editor.onDidLayoutChange(update)
  update()
}

/** Whether any text is selected where the focus is. Editors and inputs keep their selections to themselves. */
export function hasSelection(): boolean {
  const editor = monaco.editor.getEditors().find((each) => each.hasTextFocus())
  const field = document.activeElement
  if (editor) return !editor.getSelection()?.isEmpty()
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
    return field.selectionStart !== field.selectionEnd
  return getSelection()?.isCollapsed === false
}

/** An editor that follows the font size, and shows whichever model `currentModel` gives as the store changes. */
export function createEditor(
  element: HTMLElement,
  options: monaco.editor.IStandaloneEditorConstructionOptions,
  currentModel: () => Model | undefined,
): Editor {
  const editor = monaco.editor.create(element, {
    model: null,
    fontFamily: FONT,
    fontSize: useStore.getState().preferences.fontSize,
    lineHeight: 1.55,
    automaticLayout: true,
    fixedOverflowWidgets: true,
    minimap: { enabled: false },
    lineNumbers: 'off',
    lineDecorationsWidth: 14,
    folding: false,
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    renderLineHighlight: 'none',
    scrollBeyondLastLine: false,
    scrollbar: {
      verticalScrollbarSize: 8,
      horizontalScrollbarSize: 8,
      useShadows: false,
      alwaysConsumeMouseWheel: false,
    },
    guides: { indentation: false },
    wordBasedSuggestions: 'off',
    acceptSuggestionOnEnter: 'off',
    lightbulb: { enabled: monaco.editor.ShowLightbulbIconMode.Off },
    detectIndentation: false,
    ...options,
  })
  acceptOnlyWhatIsChosen(editor)
  keepIndentInStrings(editor)
  outdentClauses(editor)
  typeOverClosingBrackets(editor)
  element.addEventListener('focusin', () => {
    focused = editor
  })
  const viewStates = new WeakMap<Model, monaco.editor.ICodeEditorViewState | null>()
  const follow = () => {
    const [shown, wanted] = [editor.getModel(), currentModel()]
    if (!wanted || wanted === shown) return
    if (shown) viewStates.set(shown, editor.saveViewState())
    editor.setModel(wanted)
    editor.restoreViewState(viewStates.get(wanted) ?? null)
  }
  const unsubscribe = useStore.subscribe(({ preferences }, before) => {
    if (preferences !== before.preferences) editor.updateOptions({ fontSize: preferences.fontSize })
    follow()
  })
  editor.onDidDispose(unsubscribe)
  follow()
  showPlaceholder(editor, options.placeholder)
  return editor
}
