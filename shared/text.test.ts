import fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatCount } from './text'

test('a count is written as English writes it', () => {
  const agrees = (count) => void expect(formatCount(count)).toBe(count.toLocaleString('en'))
  fc.assert(fc.property(fc.oneof(fc.nat(2_000), fc.maxSafeInteger()), agrees), { seed: 1 })
})
