import { expect, test } from 'vitest'
import { boundFindings, finding } from './findings'
import { START } from './positions'

test('findings past the limit keep their count however often they are bounded', () => {
  const many = (count, severity) => Array.from({ length: count }, () => finding('checker', severity, 'x', 'x', START))
  const twice = boundFindings([...boundFindings([...many(599, 'warning'), ...many(1, 'error')]), ...many(5, 'info')])
  expect(twice.slice(200)).toMatchObject([{ message: '405 more findings not shown', severity: 'error' }])
})
