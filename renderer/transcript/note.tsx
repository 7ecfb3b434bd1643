// A note in Markdown. HTML stays text, and links and images lead nowhere.
import { clip } from '@shared/text'
import Markdown, { type Components } from 'react-markdown'
import { Code } from '../editor/code'

const MAX_RENDERED_CHARS = 50_000

const COMPONENTS: Components = {
  a: ({ children, href }) => (
    <span>
      {children}
      {href && href !== children && <span className="muted"> ({href})</span>}
    </span>
  ),
  img: ({ alt }) => <span className="muted">[image: {alt}]</span>,
  h1: 'h2',
  pre({ node }) {
    const code = node?.children[0]
    const text = code?.type === 'element' ? code.children[0] : undefined
    return <Code source={text?.type === 'text' ? text.value.trimEnd() : ''} />
  },
}

export default function Note({ markdown }: { markdown: string }) {
  return (
    <div className="prose">
      {markdown ? (
        <Markdown components={COMPONENTS}>{clip(markdown, MAX_RENDERED_CHARS)}</Markdown>
      ) : (
        <p className="muted">An empty note</p>
      )}
    </div>
  )
}
