// What the user is told, once, about a session file that has just been opened.
import {
  codeInNotes,
  lineOfCall,
  lineOfSetting,
  type OpenedFile,
  type Session,
  strayBehaviours,
  UNREADABLE,
} from '../../engine/api'

export async function fileWarnings(path: string, opened: OpenedFile, { host }: Session): Promise<string[]> {
  const ofSettings = [...strayBehaviours(opened, opened.document.stubs), ...(await host.checkSettings())]
  const ofCalls = host
    .unreadableCalls()
    .slice(0, 1)
    .map((call) => ({ line: lineOfCall(opened, call), message: `the recorded answer ${UNREADABLE}` }))
  return [
    ...ofSettings.map(({ key, message }) => ({ line: lineOfSetting(opened, key), message })),
    ...codeInNotes(opened).slice(0, 1),
    ...ofCalls,
  ].map(({ line, message }) => `${path}:${line}: ${message}`)
}
