import { expect, test } from 'vitest'
import { python } from '../../cli/testing/cli'
import { useSessions } from '../testing/sessions'

const sessions = useSessions()
const GATHER = 'import asyncio\nlen(await asyncio.gather(*[get(n) for n in range(600)]))'
const OFFICIAL = `
import asyncio, os, sys, pydantic_monty
async def get(n): return n
async def main():
    async with pydantic_monty.AsyncMonty() as pool, pool.checkout(limits={'max_suspensions': int(sys.argv[1])}) as session:
        try: print(await session.feed_run(sys.argv[2], external_lookup={'get': get}), flush=True)
        except pydantic_monty.MontyError as error: print(error, flush=True)
asyncio.run(main())
os._exit(0)`

test('gathered calls that are due together cost one suspension to settle', async () => {
  const ours = async (max_suspensions) => {
    const session = sessions.open({ stubs: 'async def get(n: int) -> int: ...', limits: { max_suspensions } })
    const { value, error } = await session.result(GATHER)
    return value ?? `${error.type}: ${error.message}`
  }
  expect(await ours(601)).toBe('600')
  expect(`${await ours(600)}\n`).toBe((await python(['-c', OFFICIAL, '600', GATHER])).stdout)
  // How many replies the official client needs depends on its threads, but it is well inside a default host's 1,000.
  expect((await python(['-c', OFFICIAL, '1000', GATHER])).stdout).toBe('600\n')
})

test.for([
  "TimeoutError('API time limit exceeded')",
  "TimeoutError('feed time limit exceeded: 11s > 10s')",
  "MemoryError('cache memory limit exceeded')",
  "RuntimeError('suspension limit 3 exceeded')",
])("a program's or a stub's own %s is an ordinary exception", async (error) => {
  const session = sessions.open({
    stubs: `_n = []\ndef fail() -> None:\n    _n.append(1)\n    raise ${error}\ndef n() -> int:\n    return len(_n)`,
    typeCheck: 'off',
  })
  expect((await session.result(`kept = 1\nraise ${error}`)).notices).toEqual([])
  const caught = await session.value('try:\n    fail()\nexcept Exception as e:\n    caught = e\ncaught, kept, n()')
  expect(caught).toBe(`(${error}, 1, 1)`)
})
