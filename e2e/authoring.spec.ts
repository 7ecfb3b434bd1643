// Writing fakes, finding edge cases and keeping stubs up, in the window.
import { readFileSync } from 'node:fs'
import { PYTHON_ENV } from '../electron/cli/testing/cli'
import { expect, test } from './fixtures'

const STUBS = `from typing import TypedDict

class Ticket(TypedDict):
    id: int
    title: str

def list_tickets() -> list[Ticket]: ...
def get_ticket(id: int) -> Ticket: ...
`

test('one click writes the fakes, Context shows their table, and Undo takes them back', async ({ app }) => {
  await app.setStubs(STUBS)
  await app.button('Write the fakes').click()
  await expect(app.stubs).toContainText('_tickets: list')
  await expect(await app.run("first = list_tickets()[0]\nget_ticket(first['id']) == first")).toContainText('True')
  await app.screenshot('fakes')
  await app.button('Show as a table', app.page.getByRole('table', { name: "The stubs' own state" })).click()
  await expect(app.dialog.getByRole('columnheader', { name: 'title' })).toBeVisible()
  await app.screenshot('fakes-table')
  await app.page.keyboard.press('Escape')
  await app.command('Undo')
  await expect(app.stubs).not.toContainText('_tickets: list')
})

test('an edge case is shown at its line, can be debugged, and can be kept', async ({ app }) => {
  await app.setStubs(STUBS)
  await app.run("tickets = list_tickets()\ntickets[0]['title'].split()[1]")
  await app.act(1, 'Find edge cases')
  const found = app.dialog.getByRole('listitem').filter({ hasText: 'IndexError if list_tickets() returns []' })
  await expect(found).toContainText('Line 2')
  await app.screenshot('edge-cases')
  await app.button('Debug', found).click()
  await app.command('Step')
  await expect(app.page.getByRole('region', { name: 'Debugger' })).toContainText('[]')
  await app.act(1, 'Find edge cases')
  await app.button('Keep as a test', found).click()
  await expect(app.cell(2)).toContainText('IndexError')
})

test('F2 renames a field everywhere, and Shift+F12 lists its uses', async ({ app }) => {
  await app.setStubs(STUBS)
  await app.run("get_ticket(1)['title']")
  await app.write("list_tickets()[0]['title")
  await app.page.keyboard.type("']")
  await app.page.keyboard.press('ControlOrMeta+ArrowLeft')
  await app.page.keyboard.press('ArrowLeft')
  await app.page.keyboard.press('Shift+F12')
  await expect(app.dialog).toContainText('3 uses of Ticket.title')
  await app.page.keyboard.press('Escape')
  await app.page.keyboard.press('F2')
  await app.dialog.getByLabel('New name').fill('subject')
  await app.screenshot('rename')
  await app.page.keyboard.press('Enter')
  await expect(app.cell(1)).toContainText("get_ticket(1)['subject']")
  await expect(app.stubs).toContainText('subject: str')
  await expect(app.prompt).toContainText("['subject']")
})

test('Problems lists a snippet that the stubs would now refuse', async ({ app }) => {
  await app.setStubs(STUBS)
  await app.run('get_ticket(1)')
  await app.setStubs(STUBS.replace('get_ticket(id: int)', 'get_ticket(id: str)'))
  await expect(await app.panel('Problems')).toContainText('The stubs would now refuse this')
})

test('a linked .pyi gets declarations and gives its changes, and a conflict asks', async ({ app, folder }) => {
  const path = folder.write('tools.pyi', 'def other() -> int: ...\n')
  await app.setStubs('def area(side: int) -> int:\n    return side * side\n')
  await expect(app.lens('area')).toBeVisible()
  await app.answerDialogs({ path })
  await app.command('Link Stubs')
  await app.screenshot('link')
  await app.button('Write the stubs to it').click()
  await expect.poll(() => readFileSync(path, 'utf8')).toBe('def area(side: int) -> int: ...\n')
  folder.write('tools.pyi', 'def area(side: float) -> float: ...\n')
  await expect(app.stubs).toContainText('side: float')
  await expect(await app.run('area(1.5)')).toContainText('2.25')
  await app.setStubs('def area(width: float) -> float:\n    return width\n')
  await expect.poll(() => readFileSync(path, 'utf8')).toBe('def area(width: float) -> float: ...\n')
})

test('a linked .pyi takes no body with it, and is not overwritten by an undo', async ({ app, folder }) => {
  const declared = 'def area(side: int) -> int: ...\n'
  const path = folder.write('tools.pyi', declared)
  await app.setStubs('def area(side: int) -> int:\n    return side * _one\n# A unit.\n_one = 1\n')
  await expect(app.lens('area')).toBeVisible()
  await app.answerDialogs({ path })
  await app.command('Link Stubs')
  await expect(app.page.getByText(/tools\.pyi/).first()).toBeVisible()
  folder.write('tools.pyi', '')
  await expect(app.page.getByRole('alert').filter({ hasText: 'no longer declares area' })).toBeVisible()
  folder.write('tools.pyi', `${declared}def added() -> int: ...\n`)
  await expect(app.stubs).toContainText(/side\s\*\s_one.*added.*#\sA\sunit/)
  await app.page.keyboard.press('ControlOrMeta+Alt+z')
  await expect(app.button('Load the file')).toBeVisible()
  expect(readFileSync(path, 'utf8')).toContain('added')
  folder.write('tools.pyi', '')
  // Long enough for the link to have looked at the file twice.
  await app.page.waitForTimeout(1_200)
  expect(readFileSync(path, 'utf8')).toBe('')
})

test('F2 works in the stubs of a tab that was opened while they had the focus', async ({ app, app: { page } }) => {
  for (const name of ['first', 'second']) {
    await app.setStubs('')
    await page.keyboard.press('ControlOrMeta+n')
    await expect(page.getByRole('textbox', { name: 'Snippet' })).toBeFocused()
    await app.setStubs(`def ${name}() -> int: ...`)
    // The controls push the line down.
    await expect(app.lens(name)).toBeVisible()
    await app.stubs.locator('.view-line').getByText(name).click()
    await page.keyboard.press('F2')
    await expect(app.dialog.getByLabel('New name')).toHaveValue(name)
    await page.keyboard.press('Escape')
  }
})

test('a .pyi that declares the same in another layout is linked with no conflict', async ({ app, folder }) => {
  const path = folder.write('tools.pyi', '# Exported.\ndef area(\n    side: int,\n) -> int: ...\n')
  await app.setStubs('def area(side: int) -> int:\n    return side * side\n')
  await expect(app.lens('area')).toBeVisible()
  await app.answerDialogs({ path })
  await app.command('Link Stubs')
  await expect(app.page.getByText(/tools\.pyi/).first()).toBeVisible()
  await app.setStubs('def area(width: int) -> int:\n    return width\n')
  await expect.poll(() => readFileSync(path, 'utf8')).toContain('width')
})

test('connected tools that differ from the stubs are pointed out, with what they break', async ({ launch, folder }) => {
  const app = await launch({ env: PYTHON_ENV })
  await app.setStubs(STUBS)
  await app.run("get_ticket(1)['title']")
  await app.answerDialogs({ path: folder.write('tools.py', STUBS.replace('title', 'subject')), button: 1 })
  await app.button('No real tools').click()
  await app.button('Choose a Python file…').click()
  await expect(app.button('Call get_ticket')).toBeVisible()
  await app.page.keyboard.press('Escape')
  await app.button('Review').click()
  await expect(app.dialog).toContainText('Ticket.title is gone')
  await expect(app.dialog).toContainText('Snippet 1 would fail')
  await app.screenshot('drift')
  await app.button('Update the stubs').click()
  await expect(app.stubs).toContainText('subject: str')
  await expect(app.button('Review')).toBeHidden()
})
