// Monty's worker and ty are native programs that their makers publish as wheels. Python only fetches them.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { announce, executableSuffix, fingerprint, once, onPath, root, run, runtimeDir, SetupError } from './steps.mjs'

/** Ubuntu's Python comes without pip, and on a new Mac or PC `python3` only offers to install itself. */
const GET_PIP =
  {
    darwin: 'To get pip, run: xcode-select --install',
    win32: 'To get uv, run: winget install astral-sh.uv',
  }[String(process.platform)] ?? 'To get pip on Ubuntu or Debian, run: sudo apt-get install -y python3-pip'

export function ensureWorker() {
  ensureWheels('runtime-requirements.txt', join(runtimeDir, 'monty'), 'the Monty worker and ty')
}

const WORKERS = ['bin', 'Scripts'].map((bin) => join(bin, `monty${executableSuffix}`))

const SLOW_IMPORTS = [
  'pydantic_ai',
  'pydantic_monty',
  'fastmcp.server',
  'mcp.server',
  'uvicorn',
  'fastmcp.client',
  'nbformat',
  'logfire',
  'pydantic_ai_harness',
  'fastmcp.experimental.transforms.code_mode',
]

/** What tests and benchmarks compare with: older workers, the official Python client and the frameworks that use it. */
export function ensureTestWheels() {
  for (const version of ['1.0.0', '1.4.0'])
    ensureWheels(`test-monty-${version}.txt`, join(runtimeDir, `monty-${version}`), `Monty ${version}, for the tests`)
  const target = join(runtimeDir, 'official-client')
  const what = 'the official Python client, pydantic-ai, FastMCP, nbformat and Ruff, for the tests'
  ensureWheels('test-official-client.txt', target, what)
  // It is kept apart, because every framework that finds it loads it, and then takes a quarter longer to start.
  const logfire = join(runtimeDir, 'logfire')
  ensureWheels('test-logfire.txt', logfire, 'Logfire, for the tests', ['logfire'])
  // With no bytecode, each test that starts a framework would compile it again, for seconds.
  const env = { ...process.env, PYTHONPATH: [target, logfire].join(delimiter), PYTHONDONTWRITEBYTECODE: '' }
  once({
    stamp: join(target, '.bytecode-stamp'),
    inputs: () => fingerprint(...SLOW_IMPORTS),
    intact: () => true,
    work: () => void run('python3', ['-c', `import ${SLOW_IMPORTS.join(', ')}`], { env }),
  })
}

/**
 * @param {string} pins a hash-pinned requirements file in this folder @param {string} target @param {string} what
 * @param {string[]} signs paths in the target, any of which shows that it is whole
 */
export function ensureWheels(pins, target, what, signs = WORKERS) {
  const requirements = join(root, 'scripts', 'setup', pins)
  once({
    stamp: join(target, '.setup-stamp'),
    inputs: () => fingerprint(readFileSync(requirements), process.platform, process.arch),
    intact: () => signs.some((path) => existsSync(join(target, path))),
    work() {
      const candidates = installers()
      if (candidates.length === 0) {
        throw new SetupError(`Fetching ${what} needs Python or uv.`, GET_PIP)
      }
      announce(`Installing ${what}`)
      const flags = ['--target', target, '--require-hashes', '--no-deps', '--only-binary', ':all:', '-r', requirements]
      const installed = candidates.some(({ command, args }) => {
        rmSync(target, { recursive: true, force: true })
        return run(command, [...args, ...flags], { env: { ...process.env, PIP_ROOT_USER_ACTION: 'ignore' } })
      })
      if (!installed) {
        throw new SetupError(`Could not install ${what}.`, `Check that pip or uv can reach PyPI, and retry. ${GET_PIP}`)
      }
    },
  })
}

function installers() {
  const pip = [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--no-compile',
    '--disable-pip-version-check',
    '--ignore-requires-python',
  ]
  return [
    { command: 'python3', args: pip },
    { command: 'uv', args: ['pip', 'install'] },
    { command: 'python', args: pip },
    // Python's installer for Windows puts only this launcher on the path.
    { command: 'py', args: ['-3', ...pip] },
  ].filter(({ command }) => onPath(command))
}
