// How certain it is that a gap in Monty ends the run, from where it stands in the snippet.
import { type Finding, finding } from '@shared/findings'
import type { Range } from '@shared/positions'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isCaughtByTheWay } from '../../rules/find'

export function foreseenFailure(code: string, message: string, node: Node, at: Range, outline: Outline): Finding {
  if (!isCaughtByTheWay(node, outline))
    return finding('probe', outline.isUnconditional(node) ? 'error' : 'warning', code, message, at)
  const hidden = `${message.replace(/\.?$/, '.')} The \`except\` around it would hide that.`
  return { ...finding('probe', 'warning', code, hidden, at), differs: true }
}
