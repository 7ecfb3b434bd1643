// The command line: a second, thin front end to the engine.

import { DIAGNOSTIC_FORMATS, EXPORT_TARGETS, PROFILES } from '@shared/settings'
import { Command, CommanderError, Option } from 'commander'
import { version } from '../../package.json'
import { type CPython, FileError, onFirstUse, RuntimeUnusable } from '../engine/api'
import { check } from './check'
import type { CPythonOptions } from './cpython'
import { collect } from './environment-options'
import { EXIT, UsageError } from './exit'
import { withChangeOptions, withGrantOptions } from './grants'
import { MONTY_OPTION, RUN_STOPPED_OPTION, withDocumentOptions, withSessionOptions } from './options'
import { run } from './run'
import { KEEP_SECRETS_OPTION } from './saving'
import { warn } from './text'

export { headlessCPython } from './cpython'

const canIUse = onFirstUse(async () => (await import('./can-i-use')).canIUse)
const compare = onFirstUse(async () => (await import('./compare')).compare)
const exportCommand = onFirstUse(async () => (await import('./convert')).exportCommand)
const importCommand = onFirstUse(async () => (await import('./convert')).importCommand)
const importTraceCommand = onFirstUse(async () => (await import('./convert')).importTraceCommand)
const doctor = onFirstUse(async () => (await import('./doctor')).doctor)
const edgeCases = onFirstUse(async () => (await import('./edge-cases')).edgeCases)
const fake = onFirstUse(async () => (await import('./fake')).fake)
const fix = onFirstUse(async () => (await import('./fix')).fix)
const grade = onFirstUse(async () => (await import('./grade')).grade)
const record = onFirstUse(async () => (await import('./record')).record)
const report = onFirstUse(async () => (await import('./report')).report)
const stubsDiff = onFirstUse(async () => (await import('./stubs-diff')).stubsDiff)
const test = onFirstUse(async () => (await import('./test')).test)
const serve = onFirstUse(async () => (await import('./serve')).serve)

const PYTHON_OPTION = [
  '--python <path>',
  'compare with this CPython instead; it runs the file outside any sandbox',
] as const

function program(sandboxed: () => CPython, onEnd: (status: number) => void = () => {}): Command {
  const cli = new Command('monty-playground')
    .description("A REPL for Monty, Pydantic's sandboxed Python. With no command, or only files, it opens the window.")
    .version(version)
    .showSuggestionAfterError()
    .exitOverride()
  const command = <Args extends unknown[]>(
    usage: string,
    summary: string,
    action: (...args: Args) => Promise<number>,
    parent = cli,
  ) =>
    parent
      .command(usage)
      .description(summary)
      .action(async (...args) => onEnd(await action(...(args as Args))))
  const comparing =
    <Options>(action: (path: string, options: Options & CPythonOptions) => Promise<number>) =>
    (path: string, options: Options) =>
      action(path, { ...options, sandboxed })

  withSessionOptions(command('run <paths...>', 'run the snippets in order, carrying on after a failure', run))
    .option(...RUN_STOPPED_OPTION)
    .addOption(
      new Option('--steps', 'add each statement that ran, with its variables, to the JSON').implies({ json: true }),
    )
  withSessionOptions(command('check <paths...>', 'report findings and verdicts', check))
    .addOption(
      new Option('--type-check-format <format>', "print Monty's own rendering of the diagnostics").choices(
        DIAGNOSTIC_FORMATS,
      ),
    )
    .option('--color', 'with --type-check-format: keep the colours')
  withSessionOptions(command('test <paths...>', 'run files or folders, and compare with the recorded results', test))
    .option('--must-succeed', 'fail a file in which a snippet fails, even as it is recorded')
    .option('--update', 'rewrite the recorded results')
    .option('--take-files', 'with --update and --mount: keep the files that were read in the session')
    .option('--calls', 'with --update: also rewrite a file whose only lack is its host calls')
    .option(...KEEP_SECRETS_OPTION)
    .option('--junit <file>', 'also write a JUnit report')
    .option(...RUN_STOPPED_OPTION)
  withDocumentOptions(
    command(
      'compare <file>',
      'run on several Monty versions and on CPython, and show what differs',
      comparing(compare),
    ),
  )
    .option(...PYTHON_OPTION)
    .option(MONTY_OPTION[0], `${MONTY_OPTION[1]}; repeatable`, collect)
    .option('--json', 'print one JSON object')
  withDocumentOptions(
    command(
      'fix <file>',
      'print the file rewritten into the subset that Monty runs, and compare it with CPython',
      comparing(fix),
    ),
  )
    .option('--write', 'rewrite the file itself')
    .option(...KEEP_SECRETS_OPTION)
    .option('--diff', 'print what changes, as a unified diff')
    .option(...PYTHON_OPTION)
    .option(...MONTY_OPTION)
    .option('--json', 'print one JSON object')
  withSessionOptions(
    command('edge-cases <file>', 'look for answers, allowed by the stubs, that break a snippet', edgeCases),
  ).option('--raising', 'make each call raise instead, and say what had been done by then')
  withChangeOptions(
    command('report <paths...>', 'group the failures of many runs by cause, and try a change on them', report),
  )
    .option(...MONTY_OPTION)
    .option('--html <file>', 'also write the report as one page')
    .option('--json', 'print one JSON object')
  command('grade <lesson> <paths...>', "mark learners' files against the lesson's checks", grade)
    .option(...MONTY_OPTION)
    .addOption(new Option('--csv', 'print a table for a spreadsheet').conflicts('json'))
    .option('--json', 'print one JSON object')
  const stubs = cli.command('stubs').description('import stubs, write fakes for them, or compare them with real tools')
  command('fake <file>', 'print a session or a stub file with a working body for each stub that has none', fake, stubs)
    .option('--write', 'rewrite the file itself')
    .option('--json', 'print one JSON object')
  withChangeOptions(
    command(
      'diff <paths...>',
      'say how the stubs in files differ from real tools, and what that breaks',
      stubsDiff,
      stubs,
    ),
  )
    .option('--write', 'bring the stubs up to date')
    .option('--json', 'print one JSON object')
  command(
    'import <file>',
    'print stubs for a Python module, tool definitions, OpenAPI, a JSON Schema or a sample response',
    importCommand,
    stubs,
  )
    .option('--name <name>', "the function's name, for a schema or a sample")
    .addOption(
      new Option('--profile <name>', 'declare a Python module as this framework would offer it').choices(PROFILES),
    )
  withGrantOptions(
    withDocumentOptions(
      command(
        'export <file>',
        'print the session to be read or handed out, or its stubs as a host, a .pyi or a prompt',
        exportCommand,
      ),
    ),
  )
    .addOption(new Option('--to <kind>', 'what to print').choices(EXPORT_TARGETS).makeOptionMandatory())
    .option(...KEEP_SECRETS_OPTION)
    .option(...MONTY_OPTION)
  command('record <command...>', 'run a command, and write what it does on Monty as a session', record)
    .usage('-o <file> -- <command...>')
    .requiredOption('-o, --output <file>', 'the session file to write; one that is there is moved aside')
    .option(...KEEP_SECRETS_OPTION)
  command('import <trace>', 'print a session made from a trace or a message history', importTraceCommand)
    .option(...MONTY_OPTION)
    .option(...KEEP_SECRETS_OPTION)
  withGrantOptions(
    withDocumentOptions(command('serve [file]', "offer the profile's code tools as an MCP server on stdio", serve)),
  )
    .option(...MONTY_OPTION)
    .option('--record <file>', 'add every call to this session file')
    .option(...KEEP_SECRETS_OPTION)
  command('can-i-use [query...]', 'say whether Monty has something, from examples run on the worker', canIUse)
    .option('--gaps', 'only what fails, differs or is refused')
    .addOption(
      new Option('--page <format>', 'print the whole page "Monty versus Python"').choices(['markdown', 'html']),
    )
    .option(...MONTY_OPTION)
    .option('--json', 'print one JSON object')
  command('doctor', 'say which Monty and ty were found, then try them', doctor).option(...MONTY_OPTION)
  return cli
}

export function isCommand(word: string, sandboxed: () => CPython): boolean {
  return word === 'help' || program(sandboxed).commands.some((command) => command.name() === word)
}

/**
 * @param sandboxed makes the CPython that `fix` and `compare` use
 * @returns the exit status
 */
export async function main(args: string[], sandboxed: () => CPython): Promise<number> {
  let status: number = EXIT.ok
  try {
    const onEnd = (given: number) => {
      status = given
    }
    await program(sandboxed, onEnd).parseAsync(args, { from: 'user' })
    return status
  } catch (error) {
    if (error instanceof UsageError || error instanceof FileError || error instanceof RuntimeUnusable)
      warn(`error: ${error.message}`)
    else if (!(error instanceof CommanderError)) throw error
    return error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.badUsage
  }
}
