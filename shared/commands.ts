// Every action, once. This table feeds the keys, the native menu, the palette and the list of shortcuts.

export const MENUS = ['File', 'Edit', 'Session', 'Debug', 'View', 'Help'] as const

export interface CommandInfo {
  label: string
  /** Other words that find it in the palette. */
  words?: string
  /** In Electron's accelerator syntax. */
  keys?: string
  /** The menu that it is in, and its group there. Without one it is in the palette alone. */
  menu?: [(typeof MENUS)[number], number]
}

export const COMMANDS = {
  newTab: { label: 'New Session', keys: 'CmdOrCtrl+N', menu: ['File', 0] },
  open: { label: 'Open…', keys: 'CmdOrCtrl+O', menu: ['File', 0] },
  save: { label: 'Save', keys: 'CmdOrCtrl+S', menu: ['File', 1] },
  saveAs: { label: 'Save As…', keys: 'CmdOrCtrl+Shift+S', menu: ['File', 1] },
  openFolder: { label: 'Open a Folder of Runs…', words: 'report recordings failures', menu: ['File', 0] },
  openStubs: { label: 'Replace the Stubs with a .pyi…', words: 'open', menu: ['File', 2] },
  saveStubs: { label: 'Save Stubs as .pyi…', menu: ['File', 2] },
  linkStubs: { label: 'Link Stubs to a .pyi, or Unlink Them…', words: 'sync watch', menu: ['File', 2] },
  importStubs: { label: 'Import Stubs from Python, JSON or OpenAPI…', menu: ['File', 2] },
  exportSession: {
    label: 'Export…',
    words: 'share host pyi prompt html markdown notebook ipynb jupyter',
    menu: ['File', 2],
  },
  closeTab: { label: 'Close Tab', keys: 'CmdOrCtrl+W', menu: ['File', 3] },
  reopenTab: { label: 'Reopen Closed Tab', keys: 'CmdOrCtrl+Shift+T', menu: ['File', 3] },

  find: { label: 'Find in Transcript', keys: 'CmdOrCtrl+F', menu: ['Edit', 0] },
  searchHistory: { label: 'Search Earlier Snippets…', words: 'history', keys: 'Ctrl+R', menu: ['Edit', 0] },
  copySession: { label: 'Copy Session as Markdown', menu: ['Edit', 0] },
  copyLast: { label: 'Copy Last Snippet as Markdown', menu: ['Edit', 0] },
  addNote: { label: 'Add Note', keys: 'CmdOrCtrl+Shift+M', menu: ['Edit', 1] },
  format: { label: 'Format with Ruff', keys: 'Alt+Shift+F', menu: ['Edit', 0] },
  applyFix: { label: 'Fix Only What the Verdict Names', words: 'apply rewrite', keys: 'Alt+Enter', menu: ['Edit', 0] },
  fixAll: { label: 'Fix All', keys: 'Alt+Shift+Enter', menu: ['Edit', 0] },
  rename: { label: 'Rename…', words: 'refactor', keys: 'F2', menu: ['Edit', 1] },
  findUses: { label: 'Find Uses', words: 'references callers', keys: 'Shift+F12', menu: ['Edit', 1] },
  writeFakes: { label: 'Write the Fakes', words: 'mock bodies stubs', menu: ['Edit', 1] },
  addModule: { label: 'Add Host Module…', menu: ['Edit', 1] },
  removeModule: { label: 'Remove Host Module…', menu: ['Edit', 1] },
  behaviour: { label: 'Stub Behaviour: Pause, Raise, Script, Delay, Keep Last Value…', menu: ['Edit', 1] },
  addFiles: { label: 'Add Files to the Host…', menu: ['Edit', 2] },
  newFile: { label: 'New File in the Host…', menu: ['Edit', 2] },
  mountFolder: { label: 'Mount a Folder…', menu: ['Edit', 2] },

  run: { label: 'Run', keys: 'CmdOrCtrl+Enter', menu: ['Session', 0] },
  runAnyway: { label: 'Run Anyway, Without the Type Check', keys: 'CmdOrCtrl+Alt+Enter', menu: ['Session', 0] },
  stop: { label: 'Stop', keys: 'Escape', menu: ['Session', 0] },
  runAll: { label: 'Restart and Run All', keys: 'CmdOrCtrl+Shift+Enter', menu: ['Session', 1] },
  restart: { label: 'Restart', keys: 'CmdOrCtrl+Shift+R', menu: ['Session', 1] },
  clear: { label: 'Restart and Clear Transcript', keys: 'CmdOrCtrl+Shift+L', menu: ['Session', 1] },
  undoRevision: { label: 'Undo Rewind, Edit, Delete or Restart', keys: 'CmdOrCtrl+Alt+Z', menu: ['Session', 1] },
  editLast: { label: 'Edit Last Snippet', keys: 'CmdOrCtrl+E' },
  editSnippet: { label: 'Edit Snippet or Note…', menu: ['Session', 1] },
  deleteSnippet: { label: 'Delete Snippet or Note…', menu: ['Session', 1] },
  moveSnippetUp: { label: 'Move Snippet or Note Up…', menu: ['Session', 1] },
  moveSnippetDown: { label: 'Move Snippet or Note Down…', menu: ['Session', 1] },
  insertSnippet: { label: 'Insert a Snippet Below…', menu: ['Session', 1] },
  rewindTo: { label: 'Rewind to Snippet…', menu: ['Session', 1] },
  branchFrom: { label: 'Branch from Snippet…', menu: ['Session', 1] },
  addRestart: { label: 'Add a Restart to the Transcript', menu: ['Session', 1] },
  resetStubs: { label: "Reset the Stubs' State", menu: ['Session', 1] },
  freezeClock: { label: 'Freeze the Clock', menu: ['Session', 2] },
  limits: { label: 'Limits…', words: 'settings timeout memory', menu: ['Session', 2] },
  typeCheckBlock: { label: 'Type Check: Block', menu: ['Session', 2] },
  typeCheckWarn: { label: 'Type Check: Warn', menu: ['Session', 2] },
  typeCheckOff: { label: 'Type Check: Off', menu: ['Session', 2] },

  profileRepl: { label: 'Profile: REPL', menu: ['Session', 3] },
  profilePythonRepl: { label: 'Profile: python_repl', menu: ['Session', 3] },
  profileCodeMode: { label: 'Profile: Code Mode', menu: ['Session', 3] },
  profilePydanticAi: { label: 'Profile: pydantic-ai', menu: ['Session', 3] },
  profileFastMcp: { label: 'Profile: FastMCP', menu: ['Session', 3] },
  tools: { label: 'Real Tools: Python, MCP Servers and Workspace…', menu: ['Session', 3] },
  modelView: { label: 'What a Model Would See…', menu: ['Session', 4] },
  runtime: { label: 'Choose the Runtime…', menu: ['Session', 4] },
  compare: { label: 'Compare Monty Versions and CPython…', menu: ['Session', 4] },
  mustSucceed: {
    label: 'Make Any Failure Fail the Test, or Stop Doing So',
    words: 'must succeed red',
    menu: ['Session', 4],
  },
  toggleCPython: { label: 'Compare Every Run with CPython, or Stop Doing So', menu: ['Session', 4] },

  chart: { label: 'Chart the Last Value', words: 'plot graph histogram matplotlib', menu: ['Debug', 0] },
  debug: { label: 'Debug the Prompt or the Last Snippet', words: 'debugger trace', keys: 'F5', menu: ['Debug', 0] },
  edgeCases: { label: 'Find Edge Cases in the Last Snippet…', words: 'fuzz break', menu: ['Debug', 0] },
  step: { label: 'Step', keys: 'F7', menu: ['Debug', 1] },
  stepOver: { label: 'Step Over Calls', keys: 'F8', menu: ['Debug', 1] },
  stepOut: { label: 'Step Out of the Function', keys: 'Shift+F8', menu: ['Debug', 1] },
  stepBack: { label: 'Step Back', keys: 'CmdOrCtrl+F7', menu: ['Debug', 2] },
  stepOverBack: { label: 'Step Back Over Calls', keys: 'CmdOrCtrl+F8', menu: ['Debug', 2] },
  stepOutBack: { label: 'Step Back to the Call', keys: 'CmdOrCtrl+Shift+F8', menu: ['Debug', 2] },

  palette: { label: 'Command Palette…', keys: 'CmdOrCtrl+Shift+P', menu: ['View', 0] },
  focusPrompt: { label: 'Go to Prompt', keys: 'CmdOrCtrl+1', menu: ['View', 1] },
  focusStubs: { label: 'Go to Host Stubs', keys: 'CmdOrCtrl+2', menu: ['View', 1] },
  focusTranscript: { label: 'Go to Transcript', keys: 'CmdOrCtrl+3', menu: ['View', 1] },
  showContext: { label: 'Show Context', keys: 'CmdOrCtrl+4', menu: ['View', 1] },
  showChecker: { label: "Show Checker's View", keys: 'CmdOrCtrl+5', menu: ['View', 1] },
  showCalls: { label: 'Show Host Calls', keys: 'CmdOrCtrl+6', menu: ['View', 1] },
  showProblems: { label: 'Show Problems', keys: 'CmdOrCtrl+7', menu: ['View', 1] },
  showFiles: { label: 'Show Files', keys: 'CmdOrCtrl+8', menu: ['View', 1] },
  showEnvironment: { label: 'Show Environment: Variables, Inputs, Clock', keys: 'CmdOrCtrl+9', menu: ['View', 1] },
  toggleSide: { label: 'Hide or Show the Side Panels', words: 'sidebar', keys: 'CmdOrCtrl+B', menu: ['View', 2] },
  fillPane: {
    label: 'Let the Prompt Fill the Pane, or Not',
    words: 'maximize maximise editor',
    keys: 'CmdOrCtrl+Shift+E',
    menu: ['View', 2],
  },
  chooseTab: { label: 'Go to Tab…', menu: ['View', 2] },
  nextTab: { label: 'Next Tab', keys: 'Ctrl+Tab', menu: ['View', 2] },
  previousTab: { label: 'Previous Tab', keys: 'Ctrl+Shift+Tab', menu: ['View', 2] },
  zoomIn: { label: 'Zoom In', keys: 'CmdOrCtrl+=', menu: ['View', 3] },
  zoomOut: { label: 'Zoom Out', keys: 'CmdOrCtrl+-', menu: ['View', 3] },
  zoomReset: { label: 'Actual Size', keys: 'CmdOrCtrl+0', menu: ['View', 3] },
  preferences: { label: 'Preferences…', words: 'settings options font', keys: 'CmdOrCtrl+,', menu: ['View', 4] },
  togglePreviews: { label: 'Turn Previews On or Off', menu: ['View', 4] },
  themeSystem: { label: 'Theme: Follow the System' },
  themeLight: { label: 'Theme: Light' },
  themeDark: { label: 'Theme: Dark' },

  learn: { label: 'Learn Monty…', words: 'lessons tutorial course exercises', keys: 'F1', menu: ['Help', 0] },
  reference: { label: 'Can I Use…?', words: 'reference documentation docs', keys: 'CmdOrCtrl+K', menu: ['Help', 0] },
  versus: { label: 'Monty versus Python', words: 'differences cheat sheet', menu: ['Help', 0] },
  newLesson: { label: 'New Lesson', words: 'teach course', menu: ['Help', 1] },
  addExercise: { label: 'Add Exercise…', words: 'teach lesson', menu: ['Help', 1] },
  handOut: { label: 'Export the Lesson as a Handout…', words: 'teach class', menu: ['Help', 1] },
  markFolder: { label: 'Mark a Folder of Answers…', words: 'teach class grade learners', menu: ['Help', 1] },
  shortcuts: { label: 'Keyboard Shortcuts', words: 'keys', menu: ['Help', 2] },
} satisfies Record<string, CommandInfo>

export type CommandId = keyof typeof COMMANDS

export const COMMAND_LIST = Object.entries(COMMANDS) as [CommandId, CommandInfo][]
