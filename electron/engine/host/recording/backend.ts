import { CALL_NOTES } from '../../files/call-lines'
import type { Backend } from '../backend'
import type { Bodies } from '../bodies/bodies'
import type { Playback } from './playback'

/** @param onlyDecisions whether only the answers that the user gave at a pause count, as when answers are live */
export function recordingBackend(playback: Playback, bodies: Bodies, onlyDecisions: boolean): Backend {
  return {
    async call(call) {
      const line = playback.take(call)
      const isDecided = line?.note === CALL_NOTES.user
      if (!line || (onlyDecisions && !isDecided)) return null
      const served = await playback.serve(line, call.target, bodies)
      return { answeredBy: isDecided ? 'user' : 'recording', served, isDecided }
    },
  }
}
