// Writing fakes, and looking for edge cases.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { edgeCasesOf } from '../../electron/engine/authoring/edge-cases'
import { writeFakes } from '../../electron/engine/authoring/fakes'
import { EMPTY_DOCUMENT } from '../../electron/engine/files/document'
import { startServices } from '../../electron/engine/session/services'
import { Session } from '../../electron/engine/session/session'
import { median, report, sampled, timed } from './report'

const KINDS =
  'order user book ticket invoice project task event product review team room course lesson note file tag song city car'
const apiOf = (noun) => {
  const Noun = noun[0].toUpperCase() + noun.slice(1)
  return `
class ${Noun}(TypedDict):
    id: int
    name: str
    user_id: int
    status: Literal['open', 'closed']
    created_at: str

def list_${noun}s(status: str | None = None, offset: int = 0, limit: int = 10) -> list[${Noun}]: ...
def get_${noun}(id: int) -> ${Noun}: ...
def create_${noun}(name: str, user_id: int) -> ${Noun}: ...
def close_${noun}(id: int) -> ${Noun}: ...
def delete_${noun}(id: int) -> None: ...
`
}

export async function authoring() {
  const services = await startServices()
  const source = `from typing import Literal, TypedDict\n${KINDS.split(' ').map(apiOf).join('')}`
  const write = () =>
    writeFakes([{ module: null, source }]).written.length === 100 || Promise.reject(new Error('Some are left.'))
  report('Fakes for 100 operations, the first time', await timed(write), { goal: 2_000 })

  const { stubs } = JSON.parse(
    readFileSync(join(import.meta.dirname, '../../electron/engine/testing/cases/edge-cases.json'), 'utf8'),
  )
  const session = new Session(services, { ...EMPTY_DOCUMENT, stubs: [{ module: null, source: stubs }] })
  const { id } = await session.run(
    "owed = {}\nfor each in list_invoices():\n    total = sum(line['price'] * line['quantity'] for line in each['lines'])\n    owed[each['customer']] = owed.get(each['customer'], 0) + total\nowed",
  )
  const perTry = await sampled(5, async () => {
    let tries = 0
    return (await timed(async () => ({ tries } = await edgeCasesOf(session, id, {})))) / tries
  })
  report('200 tries for edge cases', median(perTry) * 200, { goal: 2_000 })
  await session.dispose()
  services.pool.close()
}
