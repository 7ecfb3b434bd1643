// Recordings that the real frameworks made with a scripted model.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { recordIn } from '../../../cli/testing/agents'

const HERE = resolve('electron/engine/suite/testing')
export const BILLING = readFileSync(`${HERE}/billing.py`, 'utf8')

/**
 * A framework takes seconds to start, so one process makes all the runs, and its recording is cut into a file for each.
 * @param runs the snippets of each, by the name of its file
 */
export async function recordNight(profile, runs) {
  const folder = mkdtempSync(join(tmpdir(), 'monty-night-'))
  const marked = Object.values(runs).map(([first, ...rest]) => [`# a new run\n${first}`, ...rest])
  const { code, stderr } = await recordIn(folder, [`${HERE}/night.py`, profile], marked)
  if (code !== 0) throw new Error(stderr)
  const [head, ...texts] = readFileSync(`${folder}/run.py`, 'utf8').split(
    /(?:# %% \[restart\]\n+)?# %%.*\n# a new run\n/,
  )
  rmSync(folder, { recursive: true })
  return Object.fromEntries(Object.keys(runs).map((name, at) => [`${name}.py`, `${head}# %%\n${texts[at]}`]))
}

const LIST = "await list_invoices(customer='ada')"
const TOTAL = `sum(float(each['total']) for each in ${LIST})`

/** pydantic-ai type-checks only a session's first snippet, so a fault shows in two ways. */
export const NIGHT = {
  fine: [TOTAL],
  plan: ["(await get_customer(name='ada'))['plan']"],
  sum1: ['1', `sum(each['total'] for each in ${LIST})`, TOTAL],
  sum2: ["rows = await list_invoices(customer='grace')", "owed = 0\nfor row in rows:\n    owed += row['total']\nowed"],
  sum3: [`(${LIST})[0]['total'] * 1.2 + 1`, TOTAL],
  sum4: ['1', `big = [i for i in ${LIST} if i['total'] > 10]\nlen(big)`],
  amount1: [`(${LIST})[0]['amount']`],
  amount2: ['1', "for inv in await list_invoices(customer='bo'):\n    print(inv['amount'])"],
  state1: ["await list_invoices(customer='ada', state='open')"],
  state2: ['1', "await list_invoices(customer='bo', state='paid')"],
  status: ['1', "await list_invoices(customer='bo', status='late')"],
  due: ['1', `sorted(${LIST}, key=lambda each: each['due_in_days'])`],
  note: [`[each['note'] for each in ${LIST}]`],
  empty: ["found = await list_invoices(customer='nobody')\nfound[0]"],
  raises1: ["await get_customer(name='xavier')"],
  raises2: ["await get_customer(name='xena')"],
  yields: ['def ids():\n    yield 1\n\nlist(ids())', '[1]'],
  memory: ['[0] * 10**10', '0'],
  text: [`'Total: ' + (${LIST})[0]['total']`],
}
