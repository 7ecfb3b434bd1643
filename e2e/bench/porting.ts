// Fix all before its proof, on a short program and on one that is ten times as long.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fixDraft } from '../../electron/engine/port/porting'
import { startServices } from '../../electron/engine/session/services'
import { Session } from '../../electron/engine/session/session'
import { median, report, sampled, timed } from './report'

/** 40 lines that need six kinds of rewrite, with names of their own. */
const part = (n) => `class Empty${n}(Exception):
    pass

class Store${n}:
    def __init__(self, name):
        self.name = name
        self.items = {}

    def __len__(self):
        return len(self.items)

    @property
    def total${n}(self):
        return sum(self.items.values())

    def take(self, key):
        if not self:
            raise Empty${n}(self.name)
        value = self.items[key]
        del self.items[key]
        return value

class Shop${n}(Store${n}):
    def __init__(self):
        super().__init__('shop')

def priced${n}(count):
    for index in range(count):
        yield f'item {index}', index * ${n}

shop${n} = Shop${n}()
for key, price in list(priced${n}(2)):
    shop${n}.items[key] = price
print(len(shop${n}), shop${n}.total${n})
try:
    for key in ['item 0', 'item 1', 'item 2']:
        print(shop${n}.take(key))
except Empty${n} as error:
    print(error)

`

export async function porting() {
  const services = await startServices()
  const session = new Session(services)
  const fixMs = async (program) =>
    median(
      await sampled(5, (round) =>
        timed(async () => {
          const { verdict, left } = await fixDraft(session, { source: `${program}turn = ${round}`, editing: null })
          if (verdict !== 'runs' || left.length > 0) throw new Error(JSON.stringify([verdict, left]))
        }),
      ),
    )
  const ordinary = readFileSync(
    join(import.meta.dirname, '../../electron/engine/testing/cases/ordinary-programs.py'),
    'utf8',
  )
    .split(/^# %% /m)
    .filter((text) => /^(properties|super|__len__|exception|enums|dataclasses|contextlib|generators)/.test(text))
    .map((text) => `# ${text}`)
    .join('')
  report(`Fix all on ${ordinary.split('\n').length} lines`, await fixMs(ordinary), { goal: 1_000 })
  const ofParts = (count) => Array.from({ length: count }, (_, n) => part(n)).join('')
  const [short, long] = [await fixMs(ofParts(5)), await fixMs(ofParts(50))]
  report('Fix all on 2,000 lines', long, { goal: 4_000 })
  report('… / on 200 lines', long, { against: short, goal: 10 })
  await session.dispose()
  await services.pool.close()
}
