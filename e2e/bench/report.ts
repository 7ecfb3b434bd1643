export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)]
export const median = (values) => percentile(values, 0.5)

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function sampled(count, measure) {
  const samples = []
  for (let index = 0; index < count; index++) samples.push(await measure(index))
  return samples
}

const figure = (value, unit) => `${Number(value.toPrecision(3))} ${unit}`.trim()

/** One row of a Markdown table. With a baseline, the goal is a ratio. */
export function report(measure, ours, { against, goal, unit = 'ms' } = {}) {
  const score = against === undefined ? ours : ours / against
  const verdict =
    goal === undefined
      ? ''
      : `${against === undefined ? figure(goal, unit) : `${goal}x`}: ${score <= goal ? 'met' : 'MISSED'}`
  console.log(
    `| ${measure} | ${figure(ours, unit)} | ${against === undefined ? '' : `${figure(against, unit)}; ${score.toFixed(2)}x`} | ${verdict} |`,
  )
}

/** Snippets that build on one another, as a session's do. */
export function history(count) {
  return Array.from(
    { length: count },
    (_, n) =>
      [
        `v${n} = [${n}, ${n + 1}]`,
        `def f${n}(x: int) -> int:\n    return x + len(v${n - 1})`,
        `s${n} = f${n - 1}(2)`,
        `print(s${n - 1})\ns${n - 1} * 2`,
      ][n % 4],
  )
}

/** About 63 bytes each. */
export const functions = (count) =>
  Array.from({ length: count }, (_, n) => `def step_${n}(x: int) -> int:\n    return abs(x) + len([${n}])\n\n`).join('')

export const sessionFile = (snippets) => snippets.map((source) => `# %%\n${source}\n`).join('\n')
