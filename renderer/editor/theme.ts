// One set of syntax colours, for Monaco and, as CSS variables, for code that is only shown.
import { editor } from 'monaco-editor/editor/editor.api'

const SYNTAX = {
  dark: {
    keyword: '#c79bf2',
    string: '#a3d98b',
    number: '#f2b872',
    comment: '#8e95a7',
    type: '#6fd3c7',
    function: '#82b4ff',
  },
  light: {
    keyword: '#7a35c1',
    string: '#25691c',
    number: '#904700',
    comment: '#575c6b',
    type: '#09675f',
    function: '#1a56c4',
  },
}

const CHROME = {
  dark: {
    text: '#e3e5ec',
    surface: '#1b1d24',
    raised: '#252832',
    line: '#3a3e4c',
    muted: '#9aa1b2',
    chosen: '#383d4e',
  },
  light: {
    text: '#1d1f27',
    surface: '#f8f8fa',
    raised: '#ffffff',
    line: '#d0d3dc',
    muted: '#5b6172',
    chosen: '#e1e5f0',
  },
}

export function followSystemTheme(): void {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)')
  const apply = () => {
    const scheme = prefersDark.matches ? 'dark' : 'light'
    const { text, surface, raised, line, muted, chosen } = CHROME[scheme]
    const colours = Object.entries(SYNTAX[scheme])
    for (const [token, colour] of colours) document.documentElement.style.setProperty(`--syntax-${token}`, colour)
    editor.defineTheme(scheme, {
      base: prefersDark.matches ? 'vs-dark' : 'vs',
      inherit: true,
      rules: [...colours, ['', text]].map(([token = '', foreground]) => ({ token, foreground })),
      colors: {
        'editor.background': surface,
        'editor.foreground': text,
        'editorLineNumber.foreground': muted,
        'editorWidget.background': raised,
        'editorWidget.border': line,
        'editorSuggestWidget.selectedBackground': chosen,
        'editorSuggestWidget.selectedForeground': text,
        'editorSuggestWidget.selectedIconForeground': text,
        'editorSuggestWidget.focusHighlightForeground': SYNTAX[scheme].function,
        focusBorder: '#00000000',
      },
    })
    editor.setTheme(scheme)
  }
  prefersDark.addEventListener('change', apply)
  apply()
}
