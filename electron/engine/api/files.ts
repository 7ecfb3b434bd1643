// Reading and writing sessions and other files. None of it needs a worker.

export { driftOf, readStubFile } from '../authoring/drift'
export { declarationsOnly, withBodiesKept } from '../authoring/drift/update-stubs'
export { fakesFor } from '../authoring/session-fakes'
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
export { importStubs } from '../importing/import-stubs'
export { isTraceFile } from '../importing/runs/traces/import-trace'
export { firstSession, lessonTemplate, loadLessons } from '../learn/lessons'
export { SessionSecrets } from '../secrets/session-secrets'
export { readingCode } from '../session/reading-code'
export { holdsRuns } from '../suite/holds-runs'
