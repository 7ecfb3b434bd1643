// Calls each written body once, from the fakes' first state, with arguments that name rows of their tables.
import { Catalog } from '../../host/declarations/catalog'
import { newContract, signaturesOf } from '../../host/declarations/signature'
import { generate } from '../../host/generate/generate'
import { repr } from '../../monty/repr'

/** @returns for each function what went wrong, or null */
export async function tryFakes(sessions, { stubs, written }) {
  const catalog = Catalog.of(stubs)
  const text = stubs.map(({ source }) => source).join('\n')
  const session = sessions.open({ typeCheck: 'off' })
  session.host.setStubs(stubs)
  const { findings } = await session.host.checkStubs()
  const problems = new Map()
  for (const { severity, module, line, message } of findings.filter(({ severity }) => severity === 'error')) {
    const lines = stubs.find((file) => file.module === module).source.split('\n')
    const owner = lines.slice(0, line).findLast((each) => /^(async def|def|class) |^\w+:/.test(each))
    problems.set(/\w+(?=[(:])/.exec(owner ?? 'top(')[0], `${severity}: ${message} in ${lines[line - 1].slice(0, 200)}`)
  }
  const firstKey = (helper) => {
    const lookUp = new RegExp(`def ${helper}\\(.*?for row in (\\w+):.*?row(?:\\['|\\.)(\\w+)`, 's').exec(text)
    // An operation can have a name like a helper's.
    if (!lookUp) return 'no_such_helper'
    const [, table, column] = lookUp
    const key = new RegExp(`^${table}:.*\\n.*?[{( ]'?${column}(?:': |=)('[^']*'|\\d+)`, 'm').exec(text)[1]
    return helper.endsWith('_as_str') ? `str(${key})` : key
  }
  for (const name of written) {
    const member = catalog.membersNamed(name).at(-1)
    const { node, isAsync } = member.declaration
    const isNew = (code) => node.text.includes(`${code}) is not None`)
    const keys = [...node.text.matchAll(/(_(?:get|find)_\w+)\(([\w[\]'.]+)\)/g)].filter(([, , code]) => !isNew(code))
    const required = signaturesOf(catalog, [member])[0].parameters.filter((each) => each.required)
    const facts = { seed: name, given: new Map(), contract: newContract(catalog) }
    const call = `${isAsync ? 'await ' : ''}${name}(${required.map((each) => `${each.name}=${each.name}`).join(', ')})`
    const result = await session.result(
      [
        'import datetime\nfrom decimal import Decimal',
        member.scope.module ? `import ${member.scope.module}` : '',
        ...required.map((each) => `${each.name} = ${repr(generate(each.type, each.name, facts), Infinity)}`),
        ...keys.map(([, helper, code]) => `try:\n    ${code} = ${firstKey(helper)}\nexcept Exception: pass`),
        ...[...node.text.matchAll(/_get_\w+(?=\(each.*for each in ([\w[\]']+)\])/g)].map(
          ([, code]) => `try:\n    ${code} = []\nexcept Exception: pass`,
        ),
        call,
      ].join('\n'),
    )
    const breach = result.findings.find(({ source }) => source === 'contract')
    const isMissing = /there is no such/.test(result.error?.message ?? '')
    if (!problems.has(name))
      problems.set(
        name,
        (!isMissing && result.error && `${result.error.type}: ${result.error.message}`) || breach?.message || null,
      )
    await session.reset('reset-stubs')
  }
  await session.dispose()
  return problems
}
