// The host's files, environment and recorded calls, in the window.
import { readdirSync, readFileSync } from 'node:fs'
import { builtCli } from '../electron/cli/testing/cli'
import { expect, test } from './fixtures'

test('drop files, set a variable and the clock, write a report, rewind, save, and pass test elsewhere', async ({
  app,
  app: { page },
  folder,
}) => {
  await app.drop([
    folder.write('in/sales.csv', '\ufeffregion,total\r\nEU,30\r\nUS,12\r\n'),
    folder.write('in/rates.json', '{"EU": 2}'),
  ])
  const files = page.getByRole('region', { name: 'Files' })
  await expect(files).toContainText(/\/data.*rates\.json.*sales\.csv/)
  for (let left = 2; left > 0; left--) await app.button('Insert the code that reads it').first().click()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1).locator('.value')).toHaveText("{'EU': 2}")

  const environment = await app.panel('Environment')
  await environment.getByLabel('Variables').fill('REGION=EU\noops')
  await expect(environment.getByRole('alert')).toHaveText('Line 2 must read NAME=value.')
  await environment.getByLabel('Variables').fill('REGION=EU')
  await environment.getByLabel('Inputs').fill('title = "Sales"\nbonus = nope')
  await expect(environment.getByRole('alert')).toContainText('Line 2: nope raises NameError')
  await environment.getByLabel('Inputs').fill('title = "Sales"')
  await environment.getByLabel('Clock').fill('2025-02-30')
  await expect(environment.getByRole('alert')).toContainText('a time that exists')
  await environment.getByLabel('Clock').fill('2025-03-01T09:00:00Z')
  await app.run(`import os
from datetime import date
region = os.environ['REGION']
total = sum(int(row['total']) for row in sales if row['region'] == region) * rates[region]
Path('report.txt').write_text(f'{title} {date.today()}: {total}\\n')`)
  await app.run("Path('sales.csv').write_text('region,total\\r\\n')")

  await app.panel('Files')
  await expect(files).toContainText(/report\.txtadded.*sales\.csvchanged/)
  await app.button('sales.csv', files).click()
  await expect(app.dialog).toContainText('-EU,30')
  await page.keyboard.press('Escape')
  await app.act(2, 'Rewind to here')
  await expect(files).not.toContainText('changed')
  await app.answerDialogs({ path: `${folder.path}/report.txt` })
  await app.button('Save report.txt to disk').click()
  await expect(page.getByLabel('Notifications')).toContainText('Saved')
  expect(readFileSync(`${folder.path}/report.txt`, 'utf8')).toBe('Sales 2025-03-01: 60\n')

  await app.answerDialogs({ path: `${folder.path}/session.py` })
  await page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  expect(await builtCli(['test', `${folder.path}/session.py`], { cwd: '/' })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('(2 snippets)'),
  })
})

test('a refused file is offered, then edited, renamed and deleted, and outlives a quit', async ({ launch, folder }) => {
  let app = await launch()
  await expect(await app.run("open('/etc/motto.txt').read()")).toContainText('A host can mount a folder')
  await app.answerDialogs({ path: folder.write('any.txt', 'first') })
  await app.button('Add motto.txt…').click()
  await expect(app.cell(1).locator('.value')).toHaveText("'first'")
  const files = await app.panel('Files')
  await app.button('motto.txt', files).click()
  await app.dialog.getByLabel('Text').fill('second')
  await app.page.keyboard.press('Escape')
  await app.button('motto.txt', files).click()
  await app.button('Apply').click()
  await app.button('Rename motto.txt').click()
  await app.dialog.getByLabel('New path').fill('old/m.txt')
  await app.page.keyboard.press('Enter')
  await app.button('Delete m.txt').click()
  await expect(files).toContainText('No files')
  await app.page.keyboard.press('ControlOrMeta+Alt+z')
  await expect(files).toContainText('m.txt')
  await app.electron.close()
  app = await launch()
  await expect(await app.run("open('/etc/old/m.txt').read()")).toContainText("'second'")
})

test('a dropped folder is mounted and never written to, and a file too large to hold says what to do', async ({
  app,
  folder,
}) => {
  await app.drop([folder.write('logs/big.csv', 'a\n'.repeat(8e6))])
  await expect(app.page.getByLabel('Notifications')).toContainText('Mount its folder instead')
  await app.drop([`${folder.path}/logs`])
  await expect(await app.run("open('/logs/new', 'w')")).toContainText('Read-only file system')
  await app.page.getByLabel('Mode of /logs').selectOption('rw')
  await expect(await app.run("open('new', 'w').write('x'), len(open('big.csv').read())")).toContainText('(1, 16000000)')
  expect(readdirSync(`${folder.path}/logs`)).toEqual(['big.csv'])
})

test('the clock freezes in one click; a stub is scripted, and its state shown and reset', async ({ app }) => {
  await app.run('import time\ntime.time() % 1')
  await app.button('Freeze the clock').click()
  await expect(app.cell(1).locator('.value')).toHaveText('0.0')

  await app.setStubs('_sent = []\ndef send(to: str) -> int:\n    _sent.append(to)\n    return len(_sent)')
  await app.lens('send').getByText('Raise, script or delay').click()
  await app.dialog.getByLabel('Replies, in turn').fill('busy')
  await app.button('Apply').click()
  await expect(app.dialog.getByRole('alert')).toContainText("name 'busy' is not defined")
  await app.dialog.getByLabel('Replies, in turn').fill('-1')
  await app.dialog.getByLabel('Fail only on call').fill('3')
  await app.button('Apply').click()
  await expect(await app.run("print(send('a'), send('b'))\nsend('c')")).toContainText(/-1 1.*fails on call 3/s)
  const context = await app.panel('Context')
  await expect(context).toContainText(/_sent\['b'\].*3 calls so far/)
  await app.button('Reset', context).click()
  await expect(context).toContainText('_sent[]')
  await expect(await app.run("send('a')")).toContainText('-1')
})

test('real answers are saved after a warning, and answer when the file is opened again', async ({ launch, folder }) => {
  let app = await launch()
  folder.write('ws/a.txt', 'private')
  await app.answerDialogs({ path: `${folder.path}/ws` })
  await app.page.evaluate(async () => {
    const { activeId } = (await window.playground.request('start', {})).value
    await window.playground.request('grantFolder', { tabId: activeId })
  })
  await app.run("await read_file(path='a.txt')")
  await app.answerDialogs({ path: `${folder.path}/s.py`, button: 0 })
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.asked.join()))
    .toContain('The file will hold real data')
  expect(readdirSync(folder.path)).not.toContain('s.py')
  await app.answerDialogs({ path: `${folder.path}/s.py`, button: 1 })
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  await app.electron.close()
  app = await launch()
  await expect(app.status).toContainText('No real tools')
  await app.button('Run All').click()
  await expect(await app.panel('Host calls')).toContainText(/private.*recording/)
})
