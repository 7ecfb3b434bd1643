import type { Agreement } from '@shared/porting'
import type { Result } from '@shared/results'
import { useEffect, useState } from 'react'
import { here } from '../state/store'
import { askCPython } from './actions'
import { AgreementView } from './agreement'

/** An entry that scrolls out of sight and back is not compared again. */
const asked = new WeakMap<Result, Promise<Agreement>>()

export default function EntryAgreement({ entryId, result }: { entryId: string; result: Result }) {
  const [known, setKnown] = useState<{ result: Result; agreement: Agreement } | null>(null)
  useEffect(() => {
    let isShown = true
    const asking = asked.get(result) ?? askCPython('compareEntry', { ...here(), entryId })
    asked.set(result, asking)
    void asking.then((agreement) => isShown && setKnown({ result, agreement }))
    return () => {
      isShown = false
    }
  }, [entryId, result])
  return <AgreementView agreement={known?.result === result ? known.agreement : null} />
}
