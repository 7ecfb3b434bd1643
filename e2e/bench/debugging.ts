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

  const table = await app.run("[{'id': n, 'name': f'item {n}', 'price': n / 4} for n in range(100_000)]")
  await expect(table).toContainText('of 100,000 rows', { timeout: 30_000 })
  const still = await scrollingFrame(app, '.data-table section', 0)
  report('Frame while scrolling 100,000 rows / at rest, p95', await scrollingFrame(app, '.data-table section', 60), {
    against: still,
    goal: 1.05,
  })
  await app.electron.close()
}
