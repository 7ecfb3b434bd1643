// Corrects ty's completions by what the worker really has.
import type { Completion } from '@shared/language'
import { type CompletionItem, CompletionItemKind } from 'vscode-languageserver-types'
import { sampleFor } from '../analysis/probes/samples'

const KEY_ACCESS =
  /([A-Za-z_]\w*(?:\.\w+|\[(?:-?\d+|'[^'\\]*'|"[^"\\]*")\])*)(?:\[|\.get\()\s*(['"]?)((?<=['"])[^'"]*|)$/

export function textOf(content: string | { value: string } | undefined): string {
  return typeof content === 'object' ? content.value : (content ?? '')
}

export function fromTy({ label, insertText, kind, detail, documentation }: CompletionItem): Completion {
  return {
    label,
    insertText: insertText ?? label,
    kind: kind ?? CompletionItemKind.Variable,
    detail: detail ?? '',
    documentation: textOf(documentation),
    isMissing: false,
  }
}

function plain(label: string, kind: number, detail: string): Completion {
  return { label, insertText: label, kind, detail, documentation: '', isMissing: false }
}

/** The reference's group for what is being completed. @param receiver ty's type for what is before a dot */
export function groupFor(before: string, receiver: string, offered: Completion[]): string | null {
  if (/^\s*(import\s+(\w+\s*,\s*)*|from\s+)\w*$/.test(before)) return 'modules'
  // A name that is being defined.
  if (/\b(as|class|for|lambda|global|nonlocal)\s+\w*$|\bdef\s+[^:]*$/.test(before)) return null
  const imported = /^\s*from\s+([\w.]+)\s+import\s/.exec(before)?.[1]
  if (imported) return imported
  if (!/\.\w*$/.test(before))
    return offered.some(({ label }) => label === 'isinstance') || /(^|[\s([,=])[a-z]\w*$/i.test(before)
      ? 'builtins'
      : null
  const bound = offered.map(({ detail }) => /bound method ([^.]+)\./.exec(detail)?.[1]).find(Boolean)
  return /^<module '(.+)'>/.exec(receiver)?.[1] ?? sampleFor(receiver || (bound ?? ''))?.name ?? null
}

/** @param measured CPython's names, and whether the worker has each @param isOwn whether the session defines the name */
export function corrected(
  offered: Completion[],
  measured: Map<string, boolean>,
  isOwn: (name: string) => boolean,
): Completion[] {
  const labels = new Set(offered.map(({ label }) => label))
  const marked = offered.map((each) =>
    measured.get(each.label) === false && !isOwn(each.label)
      ? { ...each, isMissing: true, detail: 'not in Monty' }
      : each,
  )
  const added = [...measured]
    .filter(([name, exists]) => exists && !labels.has(name))
    .map(([name]) => plain(name, CompletionItemKind.Function, "runs, but Monty's checker does not know it"))
  return [...marked.filter(({ isMissing }) => !isMissing), ...added, ...marked.filter(({ isMissing }) => isMissing)]
}

/** The expression whose key is being typed, as in `user['na`. */
export function keyAccess(before: string): { path: string; quote: string; typed: string } | null {
  const [, path, quote = '', typed = ''] = KEY_ACCESS.exec(before.slice(-300)) ?? []
  return path ? { path, quote, typed } : null
}

export function keyCompletion(
  key: string,
  { quote, typed }: { quote: string; typed: string },
  detail: string,
): Completion {
  const escaped = JSON.stringify(key).slice(1, -1).replaceAll("'", "\\'")
  return {
    ...plain(key, CompletionItemKind.Field, detail),
    insertText: quote ? escaped : `'${escaped}'`,
    replaces: typed.length,
  }
}
