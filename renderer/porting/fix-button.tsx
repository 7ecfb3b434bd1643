import type { Fix } from '@shared/findings'
import { Button } from '../ui/buttons'
import { applyFix } from './actions'

export function FixButton({ fix, entryId }: { fix: Fix; entryId?: string }) {
  return (
    <Button title={fix.caveat?.replaceAll('`', '')} onClick={() => applyFix(fix, entryId)}>
      {fix.title}
    </Button>
  )
}
