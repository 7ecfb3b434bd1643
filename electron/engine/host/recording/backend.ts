import { CALL_NOTES } from '../../files/call-lines'
import type { Backend, StubCall } from '../backend'
import type { Bodies } from '../bodies/bodies'
import type { Playback } from './playback'

/** @param mayAnswer whether a line that the user did not decide may answer this call */
export function recordingBackend(playback: Playback, bodies: Bodies, mayAnswer: (call: StubCall) => boolean): Backend {
  return {
    async call(call) {
      const line = playback.take(call)
      const isDecided = line?.note === CALL_NOTES.user || line?.note === CALL_NOTES.edgeCase
      if (!line || !(isDecided || mayAnswer(call))) return null
      if (line.isRechecked && (call.refusal || call.match.misfit)) return null
      const served = await playback.serve(line, call.target, bodies)
      return { answeredBy: isDecided ? 'user' : 'recording', served, isDecided }
    },
  }
}
