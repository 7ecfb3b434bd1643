// Everything that the window may ask of the main process. The main process validates each request against `REQUESTS`.
import { z } from 'zod'
import type { EdgeCaseSearch, NameUses, WrittenFakes } from './authoring'
import type { Grade, Lesson } from './exercises'
import type { FileView, FolderListing } from './files'
import type { Assessment, Finding, StubFinding } from './findings'
import type { CheckerView, ContextPage, Received, RenderedCheck, StubState, ValuePage } from './inspection'
import type { Completion, Definition, Signatures } from './language'
import type { Agreement, Port, ProvedPort } from './porting'
import type { Comparison, ExampleRewrite, Reference, RuntimeInfo } from './reference'
import { layoutSchema, preferencesSchema, promptSchema, sandboxPathSchema, settingsSchema } from './schemas'
import { DIAGNOSTIC_FORMATS, EXPORT_TARGETS, type Export, type SettingProblem } from './settings'
import type { LineTable, SteppedCall, SteppedRun, StepView } from './steps'
import type { ImportedStubs, StubFile, StubSummary } from './stubs'
import type { ListedTool } from './tools'
import { RESET_KINDS } from './transcript'
import { chartChoiceSchema } from './values/charts/chart'
import type { Scene } from './values/diagram/scene'
import type { AppEvent, WorkspaceSnapshot } from './workspace'

const id = z.string().max(100)
const text = z.string()
const count = z.int().nonnegative()
const module = text.nullable()
const none = z.strictObject({})
const tab = z.strictObject({ tabId: id })
const cell = tab.extend({ cellId: id })
/** Text in the prompt. If it rewrites a cell, it is checked against what came before that. */
const draft = tab.extend({ source: text, editing: id.nullable() })

/** A place in the prompt or, with `stubModule`, in a stub file. */
const cursor = draft.extend({ line: count.min(1), column: count.min(1), stubModule: module.optional() })
const valueRoot = z.union([
  z.strictObject({ cellId: id }),
  z.strictObject({ variable: text, stubModule: text.nullable().optional() }),
])
const direction = z.literal([1, -1])
const move = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('to'), step: count }),
  z.strictObject({ kind: z.enum(['step', 'over', 'out']), direction }),
  z.strictObject({ kind: z.literal('line'), snippet: count, line: count, direction }),
  z.strictObject({ kind: z.literal('change'), variable: text, path: z.array(count).max(1_000).optional() }),
  z.strictObject({ kind: z.literal('frame'), frame: count }),
])
/** By its path in the sandbox. */
const file = tab.extend({ path: text })
const target = z.enum(EXPORT_TARGETS)

export const REQUESTS = {
  start: none,
  setPreferences: preferencesSchema,
  logError: z.strictObject({ text }),
  copyText: z.strictObject({ text }),
  savePicture: z.strictObject({
    name: z.enum(['chart', 'diagram']),
    format: z.enum(['svg', 'png']),
    bytes: z.instanceof(Uint8Array),
  }),

  newTab: none,
  activateTab: tab,
  hasUnsavedWork: tab,
  closeTab: tab,
  reopenTab: none,
  openFile: none,
  openRecent: z.strictObject({ path: text }),
  save: tab.extend({ choosePath: z.boolean() }),
  resolveConflict: tab.extend({ keep: z.enum(['mine', 'disk']) }),
  setPrompt: tab.extend({ prompt: promptSchema }),
  setLayout: tab.extend({ layout: layoutSchema }),

  run: tab.extend({ source: text, skipCheck: z.boolean() }),
  runAnyway: cell,
  stop: tab,
  runAll: tab,
  restart: tab,
  clear: tab,
  undoRevision: tab,
  rewind: cell,
  branch: cell,
  editCell: cell.extend({ source: text, skipCheck: z.boolean() }),
  deleteCell: cell,
  moveCell: cell.extend({ by: direction }),
  insertCell: tab.extend({ kind: z.enum(['snippet', 'note']), afterId: id.nullable() }),
  setChart: cell.extend({ chart: chartChoiceSchema.nullable() }),
  copyMarkdown: tab.extend({ cellId: id.nullable() }),
  setSettings: tab.extend({ settings: settingsSchema }),
  checkSettings: tab,
  dismissNotice: tab,
  addReset: tab.extend({ kind: z.enum(RESET_KINDS) }),
  freezeClock: tab,
  stubState: tab,

  listFolder: file,
  viewFile: file,
  readingCode: file,
  writeFile: file.extend({ text, isNew: z.boolean() }),
  /** With a path, one file is chosen to stand there. */
  addFiles: tab.extend({ path: text.nullable() }),
  renameFile: file.extend({ target: text }),
  deleteFile: file,
  saveFileToDisk: file,
  /** With a null path the mount is named after the folder. */
  mountFolder: tab.extend({ path: sandboxPathSchema.nullable() }),
  unmount: file,

  check: draft,
  assess: draft,
  hints: draft,
  renderCheck: draft.extend({ format: z.enum(DIAGNOSTIC_FORMATS), color: z.boolean() }),
  received: tab.extend({ root: valueRoot }),
  context: tab.extend({ count: count.max(100_000) }),
  children: tab.extend({
    root: z.union([valueRoot, z.strictObject({ step: count, frame: count, name: text })]),
    steps: z.array(count).max(1_000),
    start: count,
  }),
  valueRows: tab.extend({ root: valueRoot }),
  checkerView: tab.extend({ editing: id.nullable() }),

  debug: tab.extend({
    target: z.union([
      z.strictObject({ cellId: id, answers: z.array(text).optional() }),
      draft.omit({ tabId: true }),
      z.literal('paused'),
    ]),
  }),
  moveStep: tab.extend({ from: z.strictObject({ step: count, frame: count.nullable() }), move }),
  stepsWhere: tab.extend({ condition: text.max(2_000) }),
  steppedCalls: tab,
  lineTable: tab.extend({ snippet: count, at: count }),
  scene: tab.extend({ step: count, opened: z.array(id).max(1_000) }),
  closeDebugger: tab,

  complete: cursor,
  hover: cursor,
  describe: cursor,
  signatures: cursor,
  definition: cursor,
  format: z.strictObject({ source: text }),

  grantFolder: tab,
  connectServers: tab.extend({ text }),
  connectConfig: tab,
  connectPython: tab.extend({ object: text, choosesPython: z.boolean() }),
  reconnectTools: tab,
  forgetTools: tab,
  listTools: tab,
  keepToolsAsStubs: tab,
  revokeTools: tab.extend({ index: count }),
  setReadOnly: tab.extend({ isReadOnly: z.boolean() }),
  endReview: tab.extend({ goesOn: z.boolean() }),
  toolStubs: tab,
  explainFailure: tab.extend({ cellId: id }),
  /** `cellId` is null for the prompt. */
  replayAbove: tab.extend({ cellId: id.nullable() }),
  openJson: none,
  importStubs: tab.extend({ text, name: text, module }),
  exportSession: tab.extend({ target }),
  deliverExport: tab.extend({ target, to: z.enum(['file', 'clipboard']) }),

  lessons: none,
  chooseLessonFolder: none,
  openLesson: z.strictObject({ id: text, isOwn: z.boolean() }),
  newLesson: none,
  grades: tab,
  /** Against the lesson in the tab, or else one that the user chooses. */
  markFolder: tab,
  /** `cellId` is null for a new one. */
  saveExercise: tab.extend({
    cellId: id.nullable(),
    name: text.min(1),
    given: text,
    exercise: z.strictObject({ task: text, hints: z.array(text), check: text, solution: text }),
  }),
  openLink: z.strictObject({ url: text.max(2_000) }),
  reference: none,
  rewriteExample: z.strictObject({ id, section: id }),
  versusPage: none,
  saveVersusPage: z.strictObject({ format: z.enum(['markdown', 'html']) }),
  runtimes: none,
  addRuntime: z.strictObject({ kind: z.enum(['file', 'folder']) }),
  fetchRuntime: z.strictObject({ version: text }),
  useRuntime: z.strictObject({ path: text }),
  /** `source` is null for the whole session. */
  compare: tab.extend({
    paths: z.array(text).max(20),
    withInProcess: z.boolean(),
    withCPython: z.boolean(),
    source: text.nullable(),
  }),
  fixAll: draft,
  /** The draft runs on Monty, and `original` on CPython. */
  proveFixAll: draft,
  compareCell: cell,
  stopComparing: none,

  setStubFile: tab.extend({ module, source: text }),
  addModule: tab.extend({ module: text }),
  removeModule: tab.extend({ module: text }),
  checkStubs: tab,
  openStubs: none,
  saveStubs: tab.extend({ module }),
  keepLastValue: tab.extend({ name: text }),
  setMustSucceed: cell.extend({ mustSucceed: z.boolean() }),
  takeInFiles: tab.extend({ path: text }),
  openFolder: none,
  openRun: tab.extend({ file: text, snippet: count }),
  failingLine: tab.extend({ file: text, snippet: count }),
  tryChange: tab.extend({ change: z.union([z.enum(['file', 'again']), z.strictObject({ monty: text })]) }),
  stopFolderJob: tab,
  forgetChange: tab,
  exportReport: tab,
  linkStubs: tab.extend({ module }),
  unlinkStubs: tab,
  resolveStubLink: tab.extend({ winner: z.enum(['file', 'stubs']) }),
  writeFakes: tab,
  findEdgeCases: cell.extend({ makesCallsRaise: z.boolean() }),
  stopSearch: tab,
  keepEdgeCase: cell.extend({ title: text, callLines: z.array(text) }),
  /** `source` is the prompt's text, also where the cursor is in the stubs. */
  nameUses: cursor,
  rename: cursor.extend({ name: text }),
  stubDifferences: tab,
  brokenByTools: tab,
  updateStubs: tab,
  setPausePoints: tab.extend({ names: z.array(text) }),
  decide: tab.extend({
    decision: z.union([
      z.strictObject({ kind: z.literal('continue') }),
      z.strictObject({ kind: z.enum(['answer', 'raise']), expression: text }),
    ]),
  }),
}

/** A request that is not here is answered with nothing. null for a check means that a newer one replaced it. */
interface Answers {
  start: WorkspaceSnapshot
  /** Whether it was written. */
  save: boolean
  hasUnsavedWork: boolean
  /** Whether there was one. */
  reopenTab: boolean
  insertCell: string
  debug: SteppedRun | null
  /** null if there is no such step. */
  moveStep: StepView | null
  stepsWhere: number[] | null
  steppedCalls: SteppedCall[] | null
  lineTable: LineTable | null
  scene: Scene | null
  valueRows: string[]
  checkSettings: SettingProblem[]
  stubState: StubState
  listFolder: FolderListing
  viewFile: FileView
  readingCode: string
  /** Whether the user chose any. */
  addFiles: boolean
  mountFolder: boolean
  saveFileToDisk: boolean
  savePicture: boolean
  check: Finding[] | null
  /** ty's hints, by `line:column`. */
  hints: Record<string, string[]>
  context: ContextPage | null
  children: ValuePage | null
  checkerView: CheckerView
  checkStubs: { findings: StubFinding[]; summaries: StubSummary[] } | null
  openStubs: string | null
  keepLastValue: StubFile
  writeFakes: { summary: string } & Pick<WrittenFakes, 'left'>
  findEdgeCases: EdgeCaseSearch
  openRun: { cellId: string | null }
  failingLine: number | null
  exportReport: boolean
  nameUses: NameUses
  /** The prompt's new text. */
  rename: string
  stubDifferences: string[]
  brokenByTools: string[]
  assess: Assessment | null
  renderCheck: RenderedCheck
  received: Received | null
  complete: Completion[]
  hover: string | null
  describe: string | null
  signatures: Signatures | null
  definition: Definition | null
  format: string
  /** Whether the user agreed. */
  connectServers: boolean
  toolStubs: string
  listTools: ListedTool[]
  /** The global stubs, with the tools in them. */
  keepToolsAsStubs: string
  explainFailure: Finding[]
  openJson: string | null
  importStubs: ImportedStubs
  exportSession: Export
  deliverExport: boolean
  /** How many secrets were masked. */
  copyMarkdown: string | null
  lessons: { lessons: Lesson[]; problems: string[]; folder: string | null }
  grades: Grade[]
  /** A cheat that passes the check. */
  saveExercise: string | null
  rewriteExample: ExampleRewrite | null
  versusPage: string
  saveVersusPage: boolean
  reference: Reference
  runtimes: RuntimeInfo[]
  compare: Comparison | null
  fixAll: Port & { diff: string }
  proveFixAll: ProvedPort & { diff: string }
  compareCell: Agreement | null
}

export type Method = keyof typeof REQUESTS
export type Params<M extends Method> = z.output<(typeof REQUESTS)[M]>
export type Answer<M extends Method> = M extends keyof Answers ? Answers[M] : unknown

/** A failure crosses as a value, because Electron garbles a thrown error's message. */
export type Reply<T> = { ok: true; value: T } | { ok: false; message: string }

/** All that the page gets of Electron. */
export interface Bridge {
  request<M extends Method>(method: M, params: Params<M>): Promise<Reply<Answer<M>>>
  /** Blocks the page until the workspace is there. If it is, the listener gets every event that follows that snapshot. */
  start(listener: (event: AppEvent) => void): Reply<Answer<'start'>>
  /**
   * The page never learns, and cannot make up, the files' paths.
   * @param isForHost whether they fell on the Files tab, where even Python is a file for the sandbox
   */
  openDropped(files: File[], isForHost: boolean): void
}
