import { expect } from '@playwright/test'
import { median, report, sampled } from './report'
import { afterKey, opened, ready, scrollingFrame } from './window'

const TEN_THOUSAND_STEPS = `def cost(n: int) -> int:
    return n % 7
total = 0
seen = {}
for n in range(2500):
    total += cost(n)
    seen[n % 20] = total`

const FIFTY_OBJECTS = `rows = [[{'id': 6 * a + b, 'seen': 0} for b in range(6)] for a in range(7)]
for n in range(100):
    rows[n % 7][n % 6]['seen'] += 1`

const CHARTED_ROWS = {
  bars: "{'id': n, 'shop': f'shop {n % 12}', 'total': n / 4}",
  line: "{'at': datetime.datetime(2025, 1, 1) + datetime.timedelta(minutes=n), 'total': n % 977 / 4}",
  scatter: '(n * n % 9973 / 7, n * n * n % 7919 / 3)',
  histogram: 'n * n % 9973 / 7',
}

export async function debugging(scratch) {
  const app = await opened(scratch, 4)
  await ready(app, TEN_THOUSAND_STEPS)
  const openings = await sampled(5, async (round) => {
    if (round > 0) await app.page.keyboard.press('Escape')
    await app.page.waitForTimeout(300)
    return afterKey(app, 'F5', "/of 1\\d,\\d{3}/.test(text('.step-count'))")
  })
  report(`Debug to ${(await app.page.locator('.step-count').innerText()).split('of ')[1]} steps`, median(openings), {
    goal: 1_000,
  })
  await app.page.getByRole('slider').fill('5000')
  const moves = await sampled(40, async (n) => {
    await app.page.waitForTimeout(100)
    return afterKey(app, 'F7', `text('.step-count').startsWith('Step ${(5_001 + n).toLocaleString('en')} ')`)
  })
  report('A move in the debugger', median(moves), { goal: 16 })

  await app.page.keyboard.press('Escape')
  await diagram(app)

  const table = await app.run("[{'id': n, 'name': f'item {n}', 'price': n / 4} for n in range(100_000)]")
  await expect(table).toContainText('100,000 rows', { timeout: 30_000 })
  const still = await scrollingFrame(app, '.data-table', 0)
  report('Frame while scrolling 100,000 rows / at rest, p95', await scrollingFrame(app, '.data-table', 60), {
    against: still,
    goal: 1.05,
  })
  await charts(app)
  await app.electron.close()
}

async function diagram(app) {
  await ready(app, FIFTY_OBJECTS)
  await app.page.keyboard.press('F5')
  await app.page.getByRole('slider').fill('20')
  await app.page.getByRole('tab', { name: 'Diagram' }).click()
  await expect(app.page.locator('.object-box')).toHaveCount(50)
  const steps = await sampled(40, async (n) => {
    await app.page.waitForTimeout(100)
    return afterKey(app, 'F7', `document.querySelector('figure').ariaLabel.endsWith(' ${21 + n}')`, {
      untilPainted: true,
    })
  })
  report('A step in a diagram of 50 objects, to the painted frame', median(steps), { goal: 50 })
  await app.page.keyboard.press('Escape')
}

/** The first is the slowest, since it loads the library. */
async function charts(app) {
  for (const [kind, row] of Object.entries(CHARTED_ROWS)) {
    await app.command('Restart and Clear')
    await ready(app, `import datetime\nrows = [${row} for n in range(100_000)]\nlen(rows)`, 'Cannot tell|Runs')
    await app.page.keyboard.press('Control+Enter')
    await ready(app, 'rows', 'Cannot tell|Runs')
    const reading = await afterKey(app, 'Control+Enter', "document.querySelector('.chart-button')", {
      untilPainted: true,
    })
    await app.button('Chart').focus()
    await app.page.waitForTimeout(500)
    const drawing = await afterKey(app, 'Enter', "document.querySelector('figure svg')", { untilPainted: true })
    report(`Chart to painted ${kind}, 100,000 rows`, drawing, { goal: 1_000 })
    report('  before that, Run to the rows and their Chart button', reading)
  }
}
