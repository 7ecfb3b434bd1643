// Every panel and dialog, in both themes. With SCREENSHOTS=FOLDER it also keeps a picture of each.
import axeCore from 'axe-core'
import { expect, test } from './fixtures'

const DIALOG = '[role=dialog]'
const PANELS = {
  "Checker's view": 'get_temperature',
  'Host calls': 'Atlantis',
  Problems: 'Use a lambda',
  Context: 'cities',
  Environment: 'Time zone',
  Files: 'No files',
}
const DIALOGS = {
  Limits: 'memory',
  Preferences: 'Theme',
  'Keyboard Shortcuts': 'Ctrl',
  'Stub Behaviour': 'Delay',
  'Add Host Module': 'Module name',
  'New File': 'Path in the sandbox',
  'Import Stubs': 'appear here',
  'Export…': 'pydantic_monty',
  'Real Tools': 'No tool',
  'What a Model Would See': 'objection',
  'Choose the Runtime': 'bundled',
  Compare: 'different results',
  'Learn Monty': 'First steps',
  'Can I Use': 'Measured on',
  'Add Exercise': 'Starting code',
  'Close Tab': 'Save',
}

for (const [colorScheme, width, height] of [
  ['dark', 1360, 860],
  ['light', 900, 600],
]) {
  test(`${colorScheme}, ${width}x${height}: axe finds nothing serious, and nothing overflows`, async ({
    launch,
    folder,
  }) => {
    test.slow()
    const app = await launch({ colorScheme })
    const { page } = app
    await app.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
      [width, height],
    )
    await page.evaluate(axeCore.source)
    // The page has the same elements in both runs, so the second asks only what its colours and its size can change.
    const runOnly = [
      'color-contrast',
      'link-in-text-block',
      'scrollable-region-focusable',
      'button-name',
      'aria-hidden-focus',
    ]
    const options = { resultTypes: ['violations'], ...(colorScheme === 'light' && { runOnly }) }
    /** @param part what has changed since the whole page was looked at */
    const inspect = async (name, part = 'html') => {
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${colorScheme} ${name}.png` })
      const { violations } = await page.evaluate(([part, options]) => axe.run(part, options), [part, options])
      const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
      expect
        .soft(
          serious.flatMap(({ id, nodes }) =>
            nodes.map(({ html, any }) => `${id}: ${html.slice(0, 150)} ${any[0]?.message ?? ''}`),
          ),
          name,
        )
        .toEqual([])
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name).toBe(true)
    }
    await expect(app.verdict).toContainText('Runs.')
    await inspect('first launch')
    await app.button('Run').click()
    await expect(page.getByRole('status', { name: 'Last result' })).toContainText("'London': 21.5")
    await app.run("get_temperature('Atlantis')")
    await app.run('get_temperature(51.5)')
    await app.write('warmest = max(temps.values())\nsorted(cities, key=str.lower)')
    await expect(app.verdict).toContainText('Will fail.')
    for (const [panel, text] of Object.entries(PANELS)) {
      await expect(await app.panel(panel)).toContainText(text)
      await inspect(panel, panel === 'Problems' ? 'html' : `section[aria-label="${panel}"]`)
    }
    await page.keyboard.press('ControlOrMeta+Shift+p')
    await expect(app.dialog).toBeVisible()
    await inspect('palette', DIALOG)
    await page.keyboard.press('Escape')
    for (const [command, text] of Object.entries(DIALOGS)) {
      await app.command(command)
      await expect(app.dialog).toContainText(text, { ignoreCase: true, timeout: 30_000 })
      await inspect(command, DIALOG)
      await page.keyboard.press('Escape')
    }
    await app.write('import string\nsorted(string.digits, key=str.lower)')
    await app.command('Fix All')
    await expect(page.getByRole('region', { name: "Fix all's report" })).toContainText('agree', { timeout: 60_000 })
    await inspect('Fix all')
    await app.run("[{'city': city, 'degrees': temps[city]} for city in temps]")
    await app.act(1, 'Debug')
    await expect(page.getByRole('slider')).toBeFocused()
    await page.keyboard.press('End')
    await inspect('table and debugger')
    await page.keyboard.press('Escape')
    await app.drop([folder.write('sales.csv', 'region,total\nEU,30\n'), folder.write('rates.json', '{}')])
    await app.run(
      "from pathlib import Path\nPath('out').mkdir()\nPath('out/a.txt').write_text('a')\nPath('sales.csv').write_text('region,total\\nUS,1\\n')\nopen('/etc/b')",
    )
    await expect(await app.panel('Files')).toContainText('a.txt')
    await inspect('changed files')
    await app.button('sales.csv').click()
    await expect(app.dialog).toContainText('+US,1')
    await inspect('diff', DIALOG)
    await page.keyboard.press('Escape')
    await app.command('Learn Monty')
    await app.dialog.getByRole('button', { name: 'The standard library' }).click()
    await app.button('Run All').click()
    await expect(app.page.locator('.banner')).toHaveCount(0)
    await inspect('lesson')
  })
}

test('zoom and font size apply, and are remembered', async ({ launch }) => {
  const app = await launch()
  await app.page.keyboard.press('ControlOrMeta+=')
  await app.command('Preferences')
  await app.dialog.getByLabel('Font size').fill('18')
  await app.page.keyboard.press('Escape')
  await expect(app.prompt.locator('.view-lines')).toHaveCSS('font-size', '18px')
  await app.electron.close()
  const again = await launch()
  await expect(again.prompt.locator('.view-lines')).toHaveCSS('font-size', '18px')
  await expect.poll(() => again.page.evaluate(() => devicePixelRatio)).toBeCloseTo(1.1)
})
