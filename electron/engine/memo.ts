import { LRUCache } from 'lru-cache'

/** Computes once for each key, and forgets a result when its key is collected. */
export function weakMemo<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>()
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key))
    return known.get(key) as Result
  }
}

/** Computes once for each text, and keeps the results that were used last. */
export function recentMemo<Result extends object>(
  max: number,
  compute: (text: string) => Result,
): (text: string) => Result {
  const known = new LRUCache<string, Result>({ max, memoMethod: (text) => compute(text) })
  return (text) => known.memo(text)
}
