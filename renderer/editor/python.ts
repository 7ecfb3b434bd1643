// Python's colours and typing rules. Monaco's own grammar takes builtins for keywords and loses track in f""" strings.
import { languages } from 'monaco-editor/editor/editor.api'

export const PYTHON = 'python'

const KEYWORDS = `and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/)
const TYPES = 'bool bytes complex dict float frozenset int list object set str tuple'.split(' ')

const grammar: languages.IMonarchLanguage = {
  keywords: KEYWORDS,
  types: TYPES,
  unicode: true,
  tokenizer: {
    root: [
      [/#.*/, 'comment'],
      [/[rRbBuUfFtT]{0,2}("""|''')/, 'string', '@longString.$1'],
      [/[rRbBuUfFtT]{0,2}(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)/, 'string'],
      [/(?:True|False|None)\b/, 'number'],
      [/(?:0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?[jJ]?)/, 'number'],
      [/^\s*(?:match|case)(?= [^=].*:)/, 'keyword'],
      [/^\s*@[\w.]+/, 'function'],
      [/[A-Z][A-Z\d]*[a-z]\w*/, 'type'],
      [
        /[\p{L}_][\p{L}\p{N}_]*(?=\()/u,
        { cases: { '@keywords': 'keyword', '@types': 'type', '@default': 'function' } },
      ],
      [/[\p{L}_][\p{L}\p{N}_]*/u, { cases: { '@keywords': 'keyword', '@types': 'type', '@default': '' } }],
    ],
    longString: [
      [/[^\\'"]+|\\./, 'string'],
      [/"""|'''/, { cases: { '$#==$S2': { token: 'string', next: '@pop' }, '@default': 'string' } }],
      [/./, 'string'],
    ],
  },
  defaultToken: '',
}

export function registerPython(): void {
  const brackets: languages.CharacterPair[] = [
    ['(', ')'],
    ['[', ']'],
    ['{', '}'],
  ]
  const pairs: languages.CharacterPair[] = [...brackets, ['"', '"'], ["'", "'"]]
  languages.register({ id: PYTHON })
  languages.setMonarchTokensProvider(PYTHON, grammar)
  languages.setLanguageConfiguration(PYTHON, {
    comments: { lineComment: '#' },
    brackets,
    colorizedBracketPairs: [],
    autoClosingPairs: pairs.map(([open, close]) => ({ open, close, notIn: ['string', 'comment'] })),
    onEnterRules: [
      { beforeText: /^[^#]*:\s*(#.*)?$/, action: { indentAction: languages.IndentAction.Indent } },
      {
        beforeText: /^\s+(pass|break|continue|(return|raise)\b(.*[^([{,\\])?)\s*$/,
        action: { indentAction: languages.IndentAction.Outdent },
      },
    ],
  })
}
