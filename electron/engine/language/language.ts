// Completion, hover, signatures and definitions. Without ty each answer is empty, and nothing else is lost.
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Completion, Cursor, Definition, Signatures } from '@shared/language'
import type {
  CompletionItem,
  CompletionList,
  Hover,
  Location,
  MarkupContent,
  SignatureHelp,
} from 'vscode-languageserver-types'
import type { StartingPoint } from '../analysis/analyser'
import { outlineOf } from '../analysis/analyser'

import type { Pool } from '../monty/pool'
import type { Pipeline } from '../run/pipeline'
import { Inspector } from '../values/inspector'
import { corrected, fromTy, groupFor, keyAccess, keyCompletion, textOf } from './completions'
import { projectOf } from './project'
import { TyClient } from './ty-client'

export interface Question extends Cursor {
  pipeline: Pipeline
  start: StartingPoint
  source: string
  /** Set if `source` is a stub file. */
  stubModule?: string | null
}

/** In a hover, it stands between the type and the docstring. */
const HOVER_RULE = '\n---\n'
const MAX_COMPLETIONS = 600

export class Language {
  /** It knows the standard library as Monty's checker does. */
  readonly ty: TyClient
  /** Monty's typeshed has no docstrings, and the one that ty comes with has. */
  private readonly tyWithDocstrings: TyClient

  constructor(
    private readonly pool: Pool,
    cacheFolder: string,
  ) {
    this.ty = new TyClient(join(cacheFolder, 'project'), async () =>
      (await import('./typeshed')).unpackTypeshed(pool.runtime, cacheFolder),
    )
    this.tyWithDocstrings = new TyClient(join(cacheFolder, 'docstrings'))
  }

  async complete(question: Question): Promise<Completion[]> {
    const { source, line, column, pipeline, start, stubModule } = question
    const before = source.split('\n')[line - 1]?.slice(0, column - 1) ?? ''
    const { answer } = await this.ask<CompletionList | CompletionItem[]>('completion', question)
    const word = /\w*$/.exec(before)?.[0] ?? ''
    const items = (Array.isArray(answer) ? answer : (answer?.items ?? [])).filter(
      ({ label }) => word.startsWith('_') || !label.startsWith('_'),
    )
    const offered = items.slice(0, MAX_COMPLETIONS).map(fromTy)
    if (stubModule !== undefined) return offered

    const access = keyAccess(before)
    const copy = access && start.history && (await pipeline.inspect(start.after))
    const inspector = copy && new Inspector(copy)
    const live =
      access && inspector ? (await inspector.keys(access.path)).map((key) => keyCompletion(key, access, 'key')) : []
    const openString = /^(?:[^'"#]|'[^']*'|"[^"]*")*(['"])([^'"]*)$/.exec(before.slice(-2_000))
    if (openString) {
      const [, quote = '', typed = ''] = openString
      const declared = offered.map(({ label, detail }) =>
        keyCompletion(label.replace(/^["']|["']$/g, ''), { quote, typed }, detail),
      )
      return [...declared, ...live.filter(({ label }) => !declared.some((each) => each.label === label))]
    }
    if (before.includes('#') && offered.length === 0) return []
    const dot = before.length - word.length - 1
    const receiver = /\w\.\w*$/.test(before) ? await this.hover({ ...question, column: dot }) : null
    const group = groupFor(before, /```\w*\n(.*)/.exec(receiver ?? '')?.[1] ?? '', offered)
    if (!group) return [...live, ...offered]
    const { catalog } = start.conditions.host
    const outline = outlineOf(start, source)
    const isOwn = (name: string) =>
      group === 'builtins'
        ? outline.meaningOf(name) !== null || catalog.members(null, name).length > 0
        : catalog.moduleNames.includes(group === 'modules' ? name : group)
    const { namesIn } = await import('../learn/reference')
    const measured = [...(await namesIn(this.pool, group))].filter(
      ([name, exists]) => !exists || name.toLowerCase().startsWith(word.toLowerCase()),
    )
    return [...live, ...corrected(offered, new Map(measured), isOwn)]
  }

  /** As Markdown. */
  async hover(question: Question): Promise<string | null> {
    const { answer } = await this.ask<Hover>('hover', question)
    return answer && textOf(answer.contents as MarkupContent)
  }

  /** What `name?` shows, as Markdown: the docstring, and below it the type. */
  async describe(question: Question): Promise<string | null> {
    const [own, standard] = await Promise.all(
      [this.ty, this.tyWithDocstrings].map(async (ty) => {
        const { answer } = await this.ask<Hover>('hover', question, ty)
        const [type = '', ...docstring] = (textOf(answer?.contents as MarkupContent) ?? '').split(HOVER_RULE)
        return { type, docstring: docstring.join(HOVER_RULE) }
      }),
    )
    return [own?.docstring || standard?.docstring, own?.type].filter(Boolean).join('\n\n') || null
  }

  async signatures(question: Question): Promise<Signatures | null> {
    const { answer } = await this.ask<SignatureHelp>('signatureHelp', question)
    if (!answer) return null
    const signatures = answer.signatures.map(({ label, documentation, parameters = [], activeParameter }) => ({
      label,
      documentation: textOf(documentation),
      parameters: parameters.map((each) => each.label),
      activeParameter: activeParameter ?? undefined,
    }))
    return { signatures, active: answer.activeSignature ?? 0, activeParameter: answer.activeParameter ?? 0 }
  }

  async definition(question: Question): Promise<Definition | null> {
    const { answer, project } = await this.ask<Location[]>('definition', question)
    const found = (answer ?? []).map(({ uri, range: { start } }) =>
      project.definitionAt(
        relative(this.ty.folder, fileURLToPath(uri)).replaceAll('\\', '/'),
        start.line,
        start.character,
      ),
    )
    return found.findLast(Boolean) ?? null
  }

  close(): void {
    this.ty.close()
    this.tyWithDocstrings.close()
  }

  private async ask<T>(method: string, question: Question, ty = this.ty) {
    const project = projectOf(question.start, question.source, question.stubModule)
    return { answer: await ty.ask<T>(method, project, question), project }
  }
}
