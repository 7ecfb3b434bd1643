// Markdown that is safe to hand on. The libraries are slow to load, so this module is imported when it is wanted.
import { isWebLink } from '@shared/text'
import highlighter from 'highlight.js/lib/core'
import python from 'highlight.js/lib/languages/python'
import type { Nodes, Root } from 'mdast'
import { remark } from 'remark'
import remarkGfm from 'remark-gfm'
import remarkHtml from 'remark-html'
import { CONTINUE, visit } from 'unist-util-visit'

highlighter.registerLanguage('python', python)

/** HTML becomes text, an image loads nothing, and only a web link leads anywhere. As in the window. */
function asText(node: Nodes): string | null {
  if (node.type === 'html') return node.value
  if (node.type === 'image' || node.type === 'imageReference') return `[image: ${node.alt ?? ''}]`
  return null
}

function harmless(tree: Root): void {
  visit(tree, (node, index, parent) => {
    if (node.type === 'definition' && !isWebLink(node.url)) node.url = '#'
    if (node.type === 'link' && !isWebLink(node.url) && parent && index !== undefined) {
      parent.children.splice(index, 1, ...node.children, { type: 'text', value: ` (${node.url})` })
      return index
    }
    const value = asText(node)
    if (value === null || !parent || index === undefined) return CONTINUE
    const isBlock = ['root', 'blockquote', 'listItem', 'footnoteDefinition'].includes(parent.type)
    parent.children[index] = isBlock
      ? { type: 'paragraph', children: [{ type: 'text', value }] }
      : { type: 'text', value }
    return CONTINUE
  })
}

const markdown = () =>
  remark()
    .use(remarkGfm)
    .use(() => harmless)

/** Written anew, which also closes a fence that the note left open. */
export function safeMarkdown(note: string): string {
  return String(markdown().data('settings', { bullet: '-' }).processSync(note)).trimEnd()
}

/** Text as Markdown that reads as that text. */
export function asMarkdownText(text: string): string {
  return remark()
    .use(remarkGfm)
    .stringify({ type: 'root', children: [{ type: 'paragraph', children: [{ type: 'text', value: text }] }] })
    .trimEnd()
}

/** As remark writes text. */
function escaped(text: string): string {
  return text.replaceAll('&', '&#x26;').replaceAll('<', '&#x3C;')
}

const STYLE = `:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
pre, code { font: 0.875rem/1.5 ui-monospace, monospace }
pre { margin: 0.5rem 0; padding: 0.6rem 0.8rem; border-radius: 6px; background: #8881; white-space: pre-wrap; overflow-wrap: anywhere }
pre:has(.language-text) { margin-bottom: 1.2rem; border-left: 3px solid #8886; border-radius: 0; background: none }
.hljs-keyword, .hljs-meta { color: light-dark(#b0206a, #ff8ac2) }
.hljs-string { color: light-dark(#26702b, #9fd88f) }
.hljs-number, .hljs-literal { color: light-dark(#9a4a00, #f2b170) }
.hljs-title, .hljs-built_in, .hljs-type { color: light-dark(#1f5cb8, #8cb8ff) }
.hljs-comment { color: light-dark(#636872, #9aa0ad) }
figure { margin: 0 0 1.5rem }
figcaption { font-size: 0.8rem; opacity: 0.75 }
table { border-collapse: collapse }
th, td { padding: 0.25rem 0.7rem; border: 1px solid #8886 }`

/**
 * One file, with no script. Its own policy forbids any, and any request.
 * @param figures HTML of ours, by the paragraph whose place each takes
 */
export function htmlPage(text: string, figures = new Map<string, string>()): string {
  const programs: string[] = []
  visit(markdown().parse(text), 'code', ({ lang, value }) => void (lang === 'python' && programs.push(value)))
  // The colours are added last, since the sanitizer would take them out.
  const prose = String(markdown().use(remarkHtml).processSync(text)).replace(
    /(?<=<code class="language-python">)[^<]*/g,
    (plain) => {
      const at = programs.findIndex((program) => escaped(program) === plain.replace(/\n$/, ''))
      return at < 0
        ? plain
        : `${highlighter.highlight(programs.splice(at, 1).join(''), { language: 'python' }).value}\n`
    },
  )
  const body = prose.replace(/<p>([\w-]+)<\/p>/g, (paragraph, words: string) => figures.get(words) ?? paragraph)
  const title = /<h[12]>([^<]*)/.exec(prose)?.[1] || 'A Monty session'
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
${STYLE}
</style>
</head>
<body>
${body}</body>
</html>
`
}
