// Reading and writing sessions and other files. None of it needs a worker.

import { onFirstUse } from './on-first-use'

export {
  bytesOf,
  isJsonFile,
  isUnchanged,
  type OpenedFile,
  openSessionFile,
  readBytes,
  readText,
  reasonOf,
  saveSessionFile,
  writeBytes,
} from '../files/disk'
export {
  displayName,
  EMPTY_DOCUMENT,
  FileError,
  type GrantedDocument,
  holdsRealAnswers,
  type SessionDocument,
  withFileNameInErrors,
} from '../files/document'
export { decodeText, encodeText, PLAIN_STYLE } from '../files/encoding'
export { findSessions } from '../files/find-sessions'
export { codeInNotes, lineOfCall, lineOfSetting, strayBehaviours } from '../files/header-lines'
export { readSession } from '../files/read-session'
export { diffResults, linesToCompare, sameResult } from '../files/recorded-results'
export { OWNER_ONLY } from '../files/replace-file'
export { writeSession } from '../files/write-session'
export { syntaxErrorInStubs } from '../host/declarations/catalog'
export { UNREADABLE } from '../host/recording/playback'
export { SessionSecrets } from '../secrets/session-secrets'
export { readingCode } from '../session/reading-code'

/** The module itself, so that a caller can read the stubs and change them with no wait in between. */
export const loadStubMerging = () => import('../authoring/drift/update-stubs')
export const readStubFile = onFirstUse(async () => (await import('../authoring/drift')).readStubFile)
export const fakesFor = onFirstUse(async () => (await import('../authoring/session-fakes')).fakesFor)
export const importStubs = onFirstUse(async () => (await import('../importing/import-stubs')).importStubs)
export const isTraceFile = onFirstUse(async () => (await import('../importing/runs/traces/import-trace')).isTraceFile)
export const firstSession = onFirstUse(async () => (await import('../learn/lessons')).firstSession)
export const lessonTemplate = onFirstUse(async () => (await import('../learn/lessons')).lessonTemplate)
export const loadLessons = onFirstUse(async () => (await import('../learn/lessons')).loadLessons)
export const holdsRuns = onFirstUse(async () => (await import('../suite/holds-runs')).holdsRuns)
export const driftOf = onFirstUse(async () => (await import('../authoring/drift')).driftOf)
