import { messageOf } from '@shared/text'
import { useEffect, useEffectEvent, useState } from 'react'

interface Asked<T> {
  answer: T | null
  error: string | null
}

/**
 * Asks again whenever `key` changes, and keeps the old answer until the new one is there.
 * @param key null to wait
 */
export function useAnswer<T>(key: string | null, fetch: () => Promise<T | null>, delayMs = 0): Asked<T> {
  const [asked, setAsked] = useState<Asked<T>>({ answer: null, error: null })
  const fetchLatest = useEffectEvent(fetch)
  useEffect(() => {
    if (key === null) return
    let isWanted = true
    const timer = setTimeout(() => {
      fetchLatest().then(
        (answer) => isWanted && answer !== null && setAsked({ answer, error: null }),
        (error: unknown) => isWanted && setAsked({ answer: null, error: messageOf(error) }),
      )
    }, delayMs)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [key, delayMs])
  return asked
}
