// The expected results in sessions.json are those of the official Python client.
import { test } from 'vitest'
import { readCase } from '../engine/testing/sessions'
import { cli } from './testing/cli'

function sessionFile({ typeCheck, limits = {}, stubs, modules = {}, snippets }) {
  const header = [
    '/// monty-playground',
    `type-check = "${typeCheck}"`,
    '[limits]',
    ...Object.entries(limits).map(([key, value]) => `${key} = ${value}`),
    '///',
  ]
  return [
    header.map((line) => `# ${line}`).join('\n'),
    ...(stubs ? [`# %% [stubs]\n${stubs}`] : []),
    ...Object.entries(modules).map(([name, source]) => `# %% [module ${name}]\n${source}`),
    ...snippets.map((source) => `# %%\n${source}`),
  ].join('\n\n')
}

test.for(JSON.parse(readCase('sessions.json')))('$id', async (session, { expect }) => {
  const { snippets } = (await cli(['run', '-', '--json'], { input: sessionFile(session) })).json()
  const actual = snippets.map(({ status, stdout, value, error, findings }) => {
    const objections = findings.filter(({ source, severity }) => source === 'checker' && severity === 'error')
    const codes = [...new Set(objections.map(({ code }) => code))].sort()
    return {
      status,
      stdout,
      value,
      errorType: error?.type,
      codes,
      line: status === 'refused' ? objections[0].line : error?.line,
    }
  })
  expect(actual).toMatchObject(
    session.expected.map((each) => ({ ...each, ...(each.codes && { codes: each.codes.toSorted() }) })),
  )
})
