// A note in Markdown. HTML stays text, images load nothing, and a web link opens only once the user has confirmed it.
import { clip, isWebLink } from '@shared/text'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { Code } from '../editor/code'
import { send } from '../state/bridge'
import { Link } from '../ui/buttons'

const MAX_RENDERED_CHARS = 50_000

const COMPONENTS: Components = {
  a: ({ children, href = '' }) =>
    isWebLink(href) ? (
      <Link role="link" title={href} onClick={() => send('openLink', { url: href })}>
        {children}
      </Link>
    ) : (
      <span>
        {children}
        {href && href !== children && <span className="muted"> ({href})</span>}
      </span>
    ),
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  img: ({ alt }) => <span className="muted">[image: {alt}]</span>,
  h1: 'h2',
  pre({ node }) {
    const code = node?.children[0]
    const text = code?.type === 'element' ? code.children[0] : undefined
    return <Code source={text?.type === 'text' ? text.value.trimEnd() : ''} />
  },
}

export function Note({ markdown, maxChars = MAX_RENDERED_CHARS }: { markdown: string; maxChars?: number }) {
  return (
    <div className="prose">
      {markdown ? (
        <Markdown components={COMPONENTS} remarkPlugins={[remarkGfm]}>
          {clip(markdown, maxChars)}
        </Markdown>
      ) : (
        <p className="muted">An empty note</p>
      )}
    </div>
  )
}
