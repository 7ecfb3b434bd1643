// Real agents, for `record` and `import` to take in.
import { resolve } from 'node:path'
import { builtCli, PYTHON_ENV } from './cli'

export const AGENT = resolve('electron/engine/importing/runs/testing/agent.py')
export const RAW_HOST = resolve('electron/engine/importing/runs/testing/raw_host.py')

/** With no `MONTY_BIN`, as on a user's machine, so the shim must find the host's worker. */
export const AGENT_ENV = { ...PYTHON_ENV, MONTY_BIN: '' }

export function recordIn(cwd, args, programs) {
  return builtCli(['record', '-o', 'run.py', '--', 'python3', ...args], {
    cwd,
    env: AGENT_ENV,
    input: JSON.stringify(programs),
  })
}
