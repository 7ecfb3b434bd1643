import type { Agreement } from '@shared/porting'
import type { Result } from '@shared/results'
import { useEffect, useState } from 'react'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'
import { askCPython } from './actions'
import { AgreementView } from './agreement'

/** A cell that scrolls out of sight and back is not compared again. */
const asked = new WeakMap<Result, Promise<Agreement>>()

export function CellAgreement({ cellId, result }: { cellId: string; result: Result }) {
  const [known, setKnown] = useState<{ result: Result; agreement: Agreement } | null>(null)
  useEffect(() => {
    let isShown = true
    const asking =
      asked.get(result) ??
      askCPython(
        () => ask('compareCell', { ...activeTabId(), cellId }),
        (failure) => failure,
      )
    asked.set(result, asking)
    void asking.then((agreement) => isShown && setKnown({ result, agreement }))
    return () => {
      isShown = false
    }
  }, [cellId, result])
  return <AgreementView agreement={known?.result === result ? known.agreement : null} />
}
