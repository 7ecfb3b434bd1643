import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from './fixtures'
import { ROOT } from './playground'

const OLD_MONTY = `${ROOT}/.runtime/monty-1.0.0`

test('a learner is graded by behaviour, in place or at the prompt, and that is remembered', async ({ launch }) => {
  const app = await launch()
  await app.page.getByRole('button', { name: 'Take a lesson' }).click()
  await app.dialog.getByRole('button', { name: 'First steps' }).click()
  const tab = app.page.getByRole('navigation', { name: 'Sessions' }).getByRole('button', { name: /^First steps/ })
  await app.button('Try it', app.cell(4)).click()
  await expect(app.cell(1)).toHaveClass(/done/)
  await expect(app.status).toContainText('Draft kept')
  await expect(tab).toHaveText('First steps')

  await app.write("def dearest(prices):\n    return 'scone'")
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(4)).toContainText(/Not yet\. dearest\(.*\) should be 'cake', and is 'scone'/)
  await expect(tab).not.toHaveText('First steps')
  await app.button('Show a hint', app.cell(4)).click()
  await expect(app.cell(4)).toContainText('takes a key=')
  await expect(app.button('Show the next hint')).toBeVisible()
  await app.button('Try again').click()
  await app.write('def dearest(menu):\n    return sorted(menu, key=lambda name: menu[name])[-1]')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(4)).toContainText('Solved.')

  await app.write('def cost(order, prices):\n    return sum([prices[item] for item in order if item in prices])')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(7)).toContainText('Solved “a price that may be missing”.')
  await expect(app.cell(5)).toContainText('Solved further down.')
  await expect(app.button('Next lesson: What the checker sees')).toBeVisible()
  await app.screenshot('lesson-end')
  await app.act(7, 'Branch from here')
  await expect(app.page).toHaveTitle(/^Untitled/)
  await expect(app.cell(7)).toContainText('Solved “a price that may be missing”.')
  await app.electron.close()

  const again = await launch()
  await again.page.keyboard.press('F1')
  await expect(again.dialog).toContainText(/2 of \d+ exercises solved.*First steps 2 of 3/s)
  await again.screenshot('learn')
  await again.button('Continue').click()
  await expect(again.page).toHaveTitle(/^First steps/)
  await expect(again.page.getByRole('log')).toContainText('Exercises solved: 2 of 3')
})

test('a teacher makes a lesson, Learn lists its folder, and it exports as one page', async ({ launch, folder }) => {
  const app = await launch()
  await app.command('New Lesson')
  await expect(app.page.getByRole('heading', { name: 'My lesson' })).toBeVisible()
  await app.command('Add Exercise')
  const fill = (label, text) => app.dialog.getByLabel(label).fill(text)
  await fill('Name', 'double')
  await fill('Task', 'See [the table](https://example.com/a).\n\n| n | double |\n|---|---|\n| 2 | 4 |')
  await app.fill('Starting code', 'def double(n):\n    return n')
  await app.fill('Solution', 'def double(n):\n    return n * n')
  await app.fill('Check, which runs after the answer', 'assert double(2) == 4\nassert double(3) == 6')
  await app.screenshot('add-exercise')
  await app.button('Add', app.dialog).click()
  await expect(app.dialog.getByRole('alert')).toContainText(/solution does not pass.*should be 6, and is 9/)
  await app.fill('Solution', 'def double(n):\n    return n * 2')
  await app.button('Add', app.dialog).click()
  await expect(app.page.getByRole('table')).toContainText('double')
  await expect(app.page.getByRole('log')).not.toContainText('n * 2')

  await app.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void globalThis.opened.push(url)
    globalThis.opened = []
  })
  for (const button of [0, 1]) {
    await app.answerDialogs({ button })
    await app.page.getByRole('link', { name: 'the table' }).click()
    await expect
      .poll(() => app.electron.evaluate(() => globalThis.asked))
      .toEqual([expect.stringContaining('https://example.com/a')])
  }
  expect(await app.electron.evaluate(() => globalThis.opened)).toEqual(['https://example.com/a'])

  await app.answerDialogs({ path: folder.write('course/1.py', '') })
  await app.page.keyboard.press('ControlOrMeta+s')
  await expect(app.status).toContainText('Saved')
  execFileSync(process.execPath, [`${ROOT}/scripts/launch.mjs`, 'test', `${folder.path}/course`])

  await app.answerDialogs({ path: `${folder.path}/lesson.html` })
  await app.command('Export…')
  await app.dialog.getByLabel('Export as').selectOption('html')
  await app.button('Save…').click()
  await expect(app.page.getByText('Exported', { exact: true })).toBeVisible()
  expect(readFileSync(`${folder.path}/lesson.html`, 'utf8')).toMatch(/<h1>My lesson<\/h1>.*<table>.*def.*double/s)
  await app.answerDialogs({ path: `${folder.path}/handout.py` })
  await app.dialog.getByLabel('Export as').selectOption('handout')
  await expect(app.dialog).toContainText('Starting code:')
  await app.button('Save…').click()
  await expect.poll(() => existsSync(`${folder.path}/handout.py`)).toBe(true)
  await app.page.keyboard.press('Escape')

  const handout = readFileSync(`${folder.path}/handout.py`, 'utf8')
  const answering = (value) => handout.replace(/^ {4}return n$/m, `    return ${value}`)
  folder.write('class/ada.py', answering('n + n'))
  folder.write('class/bo.py', answering('n + 2'))
  await app.answerDialogs({ path: `${folder.path}/class` })
  await app.command('Mark a Folder of Answers')
  const marks = app.page.getByRole('region', { name: 'Marks' })
  await expect(marks.getByRole('row', { name: /^ada/ })).toContainText('Solved')
  folder.write('class/cy.py', handout)
  await expect(marks.getByRole('row', { name: /^cy/ })).toContainText('Not answered')
  await app.button('The commonest wrong answers to “double”').click()
  await app.screenshot('marks')
  await marks.getByRole('row', { name: /^bo/ }).getByRole('button').click()
  await expect(app.cell(1)).toContainText(/n \+ 2.*Not yet\. double\(3\) should be 6, and is 5/s)
  await app.screenshot('answer')

  await app.answerDialogs({ path: `${folder.path}/course` })
  await app.page.keyboard.press('F1')
  await app.button('List a folder of lessons…').click()
  await app.dialog.getByRole('button', { name: 'My lesson' }).click()
  await expect(app.page).toHaveTitle(/^My lesson/)
  await expect(app.page.getByRole('log')).not.toContainText('Not yet')
  await app.button('Show a solution').click()
  await expect(app.prompt).toContainText('n * 2')
  await app.page.keyboard.press('ControlOrMeta+Enter')
  await expect(app.cell(1)).toContainText('Solved.')
})

test('the reference is browsed and filtered, shows a gap with its rewrite, and makes one page', async ({ app }) => {
  await app.page.keyboard.press('ControlOrMeta+k')
  const [details, rows] = [app.dialog.getByLabel('Details'), app.dialog.getByRole('listbox').getByRole('option')]
  await app.dialog.getByPlaceholder('inheritance').fill('re.sub')
  await app.button('re.sub with a function', details).click({ timeout: 30_000 })
  await expect(details).toContainText(/As Fix all rewrites it.*sub_with\(/s)
  await app.dialog.getByPlaceholder('inheritance').fill('')
  await app.dialog.getByLabel('Topic or module').selectOption('Classes')
  await expect(rows.filter({ hasText: /^Inheritance/ })).toHaveCount(1)
  await app.dialog.getByLabel('Only what fails or differs').check()
  await expect(rows.filter({ hasText: /^Inheritance/ })).toHaveCount(0)
  await expect(rows.filter({ hasText: '@property' })).toHaveCount(1)
  await app.button('Monty versus Python').click()
  await expect(app.dialog.getByRole('heading', { name: 'del: fails' })).toBeVisible({ timeout: 30_000 })
})

test('a finding links to its row, and an example opens in the prompt', async ({ app }) => {
  await app.write('import heapq')
  await app.button('Can I use it?', await app.panel('Problems')).click()
  await expect(app.dialog.getByLabel('Details')).toContainText(/heapq.*ModuleNotFoundError.*bisect/s, {
    timeout: 30_000,
  })
  await app.dialog.getByPlaceholder('inheritance').fill('math.sqrt')
  await expect(app.dialog.getByRole('listbox').getByRole('option').first()).toContainText(/math\.sqrt.*yes.*yes.*yes/)
  await app.button('Open in the prompt').click()
  await expect(app.prompt).toContainText('math.sqrt(')
})

test('a learner compares versions, then works on the old one', async ({ launch }) => {
  const app = await launch()
  await app.run('(5).bit_length()')
  await app.command('Compare')
  await app.answerDialogs({ path: OLD_MONTY })
  await app.button('Find one in a project…').click()
  await expect(app.dialog.getByRole('columnheader')).toHaveText([
    'Snippet',
    'Monty 1.7.0',
    'Monty 1.0.0',
    /@pydantic\/monty 0\.0\.18/,
    /^CPython 3\.14/,
  ])
  await expect(app.dialog.getByRole('row').last()).toContainText(/differs.*3.*AttributeError/)
  await app.page.keyboard.press('Escape')
  await app.button('Monty 1.7.0').click()
  await app.dialog.getByRole('radio', { name: 'Monty 1.0.0' }).click()
  await expect(app.dialog.getByRole('radio', { name: 'Monty 1.0.0' })).toBeChecked()
  await app.page.keyboard.press('Escape')
  await expect(await app.run('(5).bit_length()')).toContainText('AttributeError')
  await app.button('Add a host module').click()
  await expect(app.page.getByLabel('Notifications')).toContainText('has no host modules')
  await app.electron.close()
  await expect((await launch()).status).toContainText('Monty 1.0.0')
})
