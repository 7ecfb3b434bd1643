import type { Fix } from '@shared/findings'
import { Button } from '../ui/buttons'
import { applyFix } from './actions'

export function FixButton({ fix, cellId }: { fix: Fix; cellId?: string }) {
  return (
    <Button title={fix.caveat?.replaceAll('`', '')} onClick={() => applyFix(fix, cellId)}>
      {fix.title}
    </Button>
  )
}
