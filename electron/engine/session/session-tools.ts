// What a session can do with its real tools, besides calling them.
import { type Stubs, stubSource } from '@shared/stubs'
import type { ListedTool } from '@shared/tools'
import type { SessionView } from '@shared/transcript'
import type { GrantedDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import { newContract } from '../host/declarations/signature'
import type { FieldType } from '../host/declarations/types'
import { CannotGenerate, generate } from '../host/generate/generate'
import { withRepliesKept } from '../host/generate/keep-replies'
import { withSavedTools } from '../host/tools/saved-tools'
import type { Toolbox } from '../host/tools/toolbox'
import { repr, reprString } from '../monty/repr'
import { sandboxNameOf } from '../profiles/pydantic-ai/tools'
import { CALL_TOOL, keyOf, ToolTable } from '../profiles/tool-table'

interface Owner {
  view: SessionView
  host: { stubs: Stubs; toolbox: Toolbox }
  document: GrantedDocument
}

const MAX_SAMPLE_CHARS = 200

export class SessionTools {
  constructor(private readonly session: Owner) {}

  /** As the session's profile offers them. */
  get offered(): Toolbox {
    return this.session.host.toolbox.under(this.session.view.settings.profile)
  }

  list(): ListedTool[] {
    const { offered, session } = this
    const catalog = Catalog.of(offered.addedTo(session.host.stubs))
    const { profile } = session.view.settings
    const isBridged = ['code-mode', 'fastmcp'].includes(profile)
    const tools = [...new ToolTable(catalog, offered).tools.values()].filter(({ target }) =>
      offered.tools.has(target.name),
    )
    return tools.map((tool) => {
      const { name, target, real } = tool
      const required = target.signatures[0]?.parameters.filter((each) => each.required) ?? []
      const given = required.map((each) => {
        const sample = sampleFor(each, catalog)
        if (isBridged) return `${reprString(keyOf(tool, each.name))}: ${sample}`
        return each.kind === 'positional' ? sample : `${each.name}=${sample}`
      })
      const called = profile === 'pydantic-ai' ? sandboxNameOf(tool) : target.name
      const { module } = target.place
      const code = isBridged
        ? `await ${CALL_TOOL}(${reprString(name)}, {${given.join(', ')}})`
        : `${module ? `import ${module}\n` : ''}${target.isAsync ? 'await ' : ''}${called}(${given.join(', ')})`
      const about = real?.description?.trim().split('\n')[0] ?? ''
      return {
        name: isBridged ? name : called,
        stubName: target.name,
        about,
        isReadOnly: real?.isReadOnly ?? false,
        code,
      }
    })
  }

  /** With a stub for every tool, whether or not a snippet has called it. */
  documentWithAll(): GrantedDocument {
    const { document } = this.session
    const { tools } = this.offered
    return tools.size > 0 ? withSavedTools(document, tools.values()) : document
  }

  /** The global stubs with the tools in them, each answering as it has so far. */
  asStubs({ stubs, cells } = this.documentWithAll()): string {
    const lines = cells.flatMap(({ recorded }) => recorded?.calls ?? [])
    return stubSource(withRepliesKept(stubs, [...this.offered.tools.keys()], lines), null)
  }
}

function sampleFor({ name, type }: FieldType, catalog: Catalog): string {
  try {
    return repr(
      generate(type, name, { seed: name, given: new Map(), contract: newContract(catalog) }),
      MAX_SAMPLE_CHARS,
    )
  } catch (error) {
    if (error instanceof CannotGenerate) return 'None'
    throw error
  }
}
