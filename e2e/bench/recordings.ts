// What recording costs an agent, and how `import` grows with a trace.
import { readFileSync, writeFileSync } from 'node:fs'
import { AGENT, recordIn } from '../../electron/cli/testing/agents'
import { builtCli, python } from '../../electron/cli/testing/cli'
import { paired } from './baseline'
import { timed } from './report'

const THOUSAND_CALLS = Array(10).fill('for n in range(100):\n    await add(a=n)')

export async function recordings(cwd) {
  const input = JSON.stringify(THOUSAND_CALLS)
  const agent = [AGENT, 'pydantic_ai']
  await python(agent, { input })
  await paired(
    'A pydantic-ai agent that makes 1,000 calls, recorded / not',
    1.1,
    () => timed(() => recordIn(cwd, agent, THOUSAND_CALLS)),
    () => timed(() => python(agent, { input })),
  )

  await python([...agent, cwd], { input: JSON.stringify(THOUSAND_CALLS.slice(0, 1)) })
  const run = readFileSync(`${cwd}/pydantic-ai-console.json`, 'utf8')
  const importOf = (megabytes) => {
    const path = `${cwd}/trace-${megabytes}.json`
    const count = Math.ceil((megabytes * 1e6) / run.length)
    // Each copy is another run of the agent, with ids of its own.
    writeFileSync(path, Array.from({ length: count }, (_, at) => run.replaceAll('"0x', `"${at}x`)).join(''))
    return () =>
      timed(async () => (await builtCli(['import', path])).code === 0 || Promise.reject(new Error('It failed.')))
  }
  await paired('`import` of a 20 MB trace / of 5 MB', 4, importOf(20), importOf(5))
}
