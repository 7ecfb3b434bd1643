import { diagnose } from '../engine/api'
import { EXIT } from './exit'
import { workerPath } from './options'
import { say } from './text'

export async function doctor(options: { monty?: string }): Promise<number> {
  let isAllWell = true
  for await (const [subject, isWell, detail] of diagnose(options.monty && (await workerPath(options.monty)))) {
    isAllWell &&= isWell
    say(`${isWell ? 'ok    ' : 'FAILED'} ${subject.padEnd(16)} ${detail}`)
  }
  return isAllWell ? EXIT.ok : EXIT.failed
}
