import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures'

const TOTAL = `def total(prices):
    result = 0
    for price in prices:
        result += price
        print('so far', result)
    return result`

function debuggerOf(app) {
  const region = app.page.getByRole('region', { name: 'Debugger' })
  return {
    region,
    slider: region.getByRole('slider'),
    stack: region.getByRole('list', { name: 'Call stack' }).getByRole('listitem'),
    variable: (name) => region.getByRole('row').filter({ has: app.page.getByText(name, { exact: true }) }),
    line: (text) => region.locator('.view-line', { hasText: text }),
  }
}

test('the debugger opens at the error, and moves both ways through a function of an earlier snippet', async ({
  app,
}) => {
  await app.command('Type Check: Off')
  await app.run(TOTAL)
  await app.run("prices = [1, 2, 'x']\nsame = prices\ntotal(prices)")
  await app.act(2, 'Debug')
  const { region, slider, stack, variable, line } = debuggerOf(app)
  await expect(region).toContainText('TypeError')
  await expect(stack).toHaveText(["total(prices=[1, 2, 'x']) snippet 1, line 4", 'top level snippet 2, line 3'])
  await expect(variable('price')).toContainText("'x'")
  await expect(region).toContainText('so far 3')
  await expect(slider).toBeFocused()

  await app.button('Go to where result last changed').click()
  await expect(variable('price')).toContainText('2')
  await line('result = 0').click({ modifiers: ['Shift'] })
  await expect(stack.first()).toContainText('line 2')
  await expect(region).not.toContainText('Output so far')
  await app.page.keyboard.press('ArrowRight')
  await expect(variable('result')).toHaveClass('changed')

  await stack.last().getByRole('button').click()
  await expect(line('same = prices')).toBeVisible()
  await expect(variable('same')).toContainText('same object as prices')
  await slider.fill('1')
  await expect(region).toContainText('Step 1 of')
  await app.page.keyboard.press('F8')
  await expect(stack).toHaveText(['top level snippet 2, line 2'])
  await app.page.keyboard.press('Escape')
  await expect(region).toBeHidden()
  await expect(app.cells).toHaveCount(2)
})

test('the prompt is debugged on a copy, and a run closes the debugger', async ({ app }) => {
  await app.run('seen = [0]')
  await app.write('for n in range(3):\n    seen.append(n)\nlen(seen)')
  await app.page.keyboard.press('F5')
  const { region, slider, variable } = debuggerOf(app)
  await expect(slider).toBeFocused()
  await app.page.keyboard.press('End')
  await expect(variable('seen')).toContainText('[0, 0, 1, 2]')
  await expect(await app.run('seen')).toHaveText('[0]')
  await expect(region).toBeHidden()
})

test("a traceback opens each frame's variables, and a name that the failure left is one key away", async ({ app }) => {
  await app.run('def down(n):\n    return 1 // n + down(n - 1)\nkept = 42\ndown(2)')
  await app.button('Variables').nth(1).click()
  await expect(debuggerOf(app).variable('n')).toContainText('2')
  await app.page.keyboard.press('Escape')
  await app.write('kept')
  await app.button('Run anyway').click()
  await expect(app.cell(2).locator('.outcome')).toContainText('42')
})

test('a paused call shows the stack and the variables so far', async ({ app }) => {
  await app.setStubs('def price(item: str) -> int: ...')
  await app.lens('price').getByText('Pause').click()
  const cell = await app.start("def cost(item):\n    tax = 7\n    return price(item) + tax\ncost('tea')")
  const context = app.page.getByRole('region', { name: 'Context' })
  await expect(context).toContainText(/cost\(item='tea'\) snippet 1, line 3.*'tea'.*tax.*7/s)
  await app.button('Show the steps so far').click()
  await expect(debuggerOf(app).region).toContainText('The call is paused here.')
  await app.page.keyboard.press('Escape')
  await app.page.getByLabel('Python expression').fill('5')
  await app.button('Answer').click()
  await expect(cell.locator('.value')).toHaveText('12')
  await expect(context).not.toContainText('tax')
})

test('previews reach inside loops and functions', async ({ app }) => {
  await app.write(`${TOTAL}\ntotal([1, 2, 3])`)
  await expect(app.prompt.locator('.view-line', { hasText: 'result += price' })).toContainText(
    /3\stimes,\slast:\sresult\s=\s6/,
  )
})

test('the arrows step after a click among the variables, and a rewind closes the debugger', async ({ app }) => {
  await app.run('first = 1')
  await app.run('total = 0\nfor n in range(3):\n    total += n')
  await app.act(2, 'Debug')
  const { region, slider } = debuggerOf(app)
  await expect(slider).toBeFocused()
  await app.page.keyboard.press('End')
  await app.button('Go to where total last changed').click()
  await expect(region).toContainText('Step 7 of')
  await app.page.keyboard.press('ArrowLeft')
  await expect(region).toContainText('Step 6 of')
  await app.act(1, 'Rewind to here')
  await expect(region).toBeHidden()
})

const ORDERS = `def load():
    return [
        {'id': 1000 + n, 'discount': 15 if n == 237 else 0.15, 'prices': [5.0 + (n * 7 + k) % 40 for k in range(9)]}
        for n in range(400)
    ]
def with_tax(price):
    return price * 1.2
def to_usd(order):
    amount = 0
    for price in order['prices']:
        amount += with_tax(price)
    usd = amount * (1 - order['discount'])
    return usd
def report():
    total = 0
    for order in load():
        total += to_usd(order)
    return total
total = report()`

test('one wrong order among 400, in over 17,000 steps, is found in three actions, or by its line in four', async ({
  app,
}) => {
  await app.run(ORDERS)
  const { region, variable, line, stack, slider } = debuggerOf(app)
  await app.act(1, 'Debug')
  await expect(region).toContainText(/Step 1 of 17,\d{3}/)

  await line('usd = amount').click({ position: { x: 60, y: 8 } })
  await region.getByRole('tab', { name: 'Values of line 12' }).click()
  await app.button('usd', region).click()
  await expect(region.getByRole('row').nth(1)).toContainText(/^237-\d+\.\d+1237/)
  await region.getByRole('row').nth(1).click()
  await app.button('Chart', region).click()
  await expect(region.getByRole('figure', { name: 'usd by index' })).toBeVisible()
  await region.getByRole('tab', { name: 'Variables' }).click()
  await expect(variable('order')).toContainText("'id': 1237")

  await slider.fill('1')
  await region.getByLabel('Condition').fill('usd < 0')
  await app.page.keyboard.press('Enter')
  await expect(variable('order')).toContainText("'id': 1237, 'discount': 15,")
  await expect(line('usd = amount')).toContainText(/usd\s=\s-\d/)
  await expect(region).toContainText('1 of 1')

  await region.getByRole('tab', { name: 'Calls' }).click()
  await region.getByRole('button', { name: /^to_usd\(order=\{'id': 1236/ }).click()
  await region.getByRole('tab', { name: 'Variables' }).click()
  await expect(stack.first()).toContainText(/1236.*line 9/)
})

test('the diagram draws each object once, holds still, unfolds and is saved', async ({ app, folder }) => {
  await app.run("a = ['<b>']\nb = a\nlong = list(range(300))\nb.append('x')\nc = list(a)")
  await app.act(1, 'Debug')
  const { region, slider } = debuggerOf(app)
  await slider.fill('4')
  await app.button('long', region).click()
  await expect(region).toContainText(/99 … 190 items that the debugger did not record290/)
  await region.getByRole('tab', { name: 'Diagram' }).click()
  const lists = region.getByRole('figure').getByRole('group', { name: /^list/ })
  await expect(lists).toHaveCount(2)
  const places = () => lists.evaluateAll((all) => all.map((box) => box.getAttribute('transform')))
  const before = await places()
  await app.page.keyboard.press('End')
  await expect(lists).toHaveCount(3)
  expect((await places()).slice(0, 2)).toEqual(before)
  await expect(region.getByRole('img', { name: /^[ab] of top level refers to list/ })).toHaveCount(2)
  await lists.getByRole('button').click()
  await expect(lists.nth(1)).toContainText('9999')

  const path = join(folder.path, 'a.svg')
  await app.answerDialogs({ path })
  await app.choose('More for the diagram', 'Save as SVG…')
  await expect(() => expect(readFileSync(path, 'utf8')).toContain("'&lt;b&gt;'")).toPass({ intervals: [50] })
})
