// Finds and renames what the stubs declare, across stubs, snippets, scripts and call lines.
import type { NameUses } from '@shared/authoring'
import type { Cursor } from '@shared/language'
import { lineAt, offsetAt, positionAt } from '@shared/positions'
import type { Settings } from '@shared/settings'
import { qualify } from '@shared/stubs'
import { clip } from '@shared/text'
import { readCallLine, writeCallLine } from '../../files/call-lines'
import { Catalog, isKind, qualifiedName } from '../../host/declarations/catalog'
import { classInfo } from '../../host/declarations/class-info'
import { targetOf } from '../../host/declarations/targets'
import type { Type } from '../../host/declarations/types'
import { applyEdits, replace } from '../../python/edits'
import { SessionNames } from '../../python/session-names'
import { isIdentifier } from '../../python/statements'
import type { Draft } from '../../session/draft-checks'
import type { Session } from '../../session/session'
import type { SessionCell } from '../../session/transcript'
import { PythonText } from './texts'
import { declaresField, isOnlyOwner, namesAt, type StubName, type Use, usesIn } from './uses'

/** A place in the prompt or, with `stubModule`, in a stub file. `source` is the prompt's text either way. */
export type NamePlace = Draft & Cursor & { stubModule?: string | null }

const MAX_LISTED = 200

export class Renaming {
  private readonly catalog: Catalog
  private readonly stubs: PythonText[]
  private readonly snippets = new Map<string, PythonText>()
  private readonly prompt: PythonText
  private readonly wanted: StubName
  /** No other class has the field, and no snippet makes a dict with it, so a value of unknown type must be ours. */
  private readonly takesUnsure: boolean

  /** Throws if there is nothing of the stubs' at that place. */
  constructor(
    private readonly session: Session,
    place: NamePlace,
  ) {
    const catalog = Catalog.of(session.host.stubs)
    this.catalog = catalog
    this.stubs = catalog.stubs.map(({ module, source }) => new PythonText(catalog, source, catalog.scopes.get(module)))
    const start = { names: SessionNames.NONE, text: undefined }
    let before: PythonText['before'] = start
    let beforePrompt: PythonText['before']
    for (const { id, kind, source } of session.transcript.cells) {
      if (id === place.editing) beforePrompt = before
      if (kind === 'restart') before = start
      if (kind !== 'snippet') continue
      const text: PythonText = new PythonText(catalog, source, undefined, before)
      this.snippets.set(id, text)
      before = { names: before.names.after(source), text }
    }
    this.prompt = new PythonText(catalog, place.source, undefined, beforePrompt ?? before)
    const text =
      place.stubModule === undefined ? this.prompt : this.stubs.find(({ scope }) => scope?.module === place.stubModule)
    const at = offsetAt(text?.outline.source ?? '', place)
    const node = text?.outline.of('identifier', 'string_content').find(({ start, end }) => start <= at && at <= end)
    const [wanted] = text && node ? namesAt(text, node) : []
    if (!wanted) throw new Error('Put the cursor on a function, a parameter, a type or a field that the stubs declare.')
    this.wanted = wanted
    const makesOwn = (each: PythonText) =>
      each.outline
        .of('pair')
        .some(
          (pair) =>
            pair.get('key')?.text.slice(1, -1) === wanted.name &&
            !usesIn(each, wanted).some((use) => pair.contains(use)),
        ) || each.outline.of('class_definition').some((definition) => definition.text.includes(wanted.name))
    this.takesUnsure = isOnlyOwner(catalog, wanted) && ![...this.snippets.values(), this.prompt].some(makesOwn)
  }

  get uses(): NameUses {
    const { kind, name, member } = this.wanted
    const listed = (text: PythonText, owner: NameUses['uses'][number]['owner']) =>
      usesIn(text, this.wanted).map(({ start, isUnsure }) => {
        const { line, column } = positionAt(text.outline.source, start)
        return {
          owner,
          line,
          column,
          text: clip(lineAt(text.outline.source, line).trim(), 120),
          isUnsure: Boolean(isUnsure && !this.takesUnsure),
        }
      })
    const uses = [
      ...[...this.snippets].flatMap(([cellId, text]) => listed(text, { cellId })),
      ...listed(this.prompt, 'prompt'),
      ...this.stubs.flatMap((text) => listed(text, { module: text.scope?.module ?? null })),
    ]
    const label =
      kind === 'name'
        ? qualifiedName(member)
        : kind === 'field'
          ? `${member.declaration.name}.${name}`
          : `${member.declaration.name}(${name})`
    return { name, label, uses: uses.slice(0, MAX_LISTED), total: uses.length }
  }

  /** As one step that can be undone. The snippets are replayed, so no real tool is called. @returns the prompt's new text */
  async renameTo(name: string): Promise<string> {
    const { session } = this
    const problem = this.problemWith(name)
    if (problem) throw new Error(problem)
    const renamed = (text: PythonText, type?: Type) => {
      const uses = usesIn(text, this.wanted, type).filter((use: Use) => !use.isUnsure || this.takesUnsure)
      return applyEdits(
        text.outline.source,
        uses.map((use) => replace(use, name)),
      )
    }
    const { member, kind, name: old } = this.wanted
    const expression = (source: string, stub = '', isAnswer = true) => {
      const members = this.catalog.membersNamed(stub)
      const type = isAnswer ? targetOf(this.catalog, members)?.signatures[0]?.returns : undefined
      return source.includes(old)
        ? renamed(new PythonText(this.catalog, source, members.at(-1)?.scope ?? this.catalog.scopes.get(null)), type)
        : source
    }
    const oldName = kind === 'field' ? `${qualifiedName(member)}.${old}` : qualifiedName(member)
    const newName = kind === 'field' ? `${qualifiedName(member)}.${name}` : qualify(member.scope.module, name)
    const stubName = (each: string) =>
      kind !== 'parameter' && `${each}.`.startsWith(`${oldName}.`) ? newName + each.slice(oldName.length) : each
    const callLine = (line: string) => {
      const call = line.includes(old) ? readCallLine(line) : null
      if (!call) return line
      const own = call.name.replace(/.*\./, '')
      const given = expression(`${own}(${call.arguments})`, call.name, false).replace(/^\w+\(|\)$/g, '')
      return writeCallLine({
        ...call,
        name: stubName(call.name),
        arguments: given,
        answer: call.answer && { ...call.answer, text: expression(call.answer.text, call.name) },
      })
    }
    const cell = (each: SessionCell): SessionCell => {
      const [text, { recorded }] = [this.snippets.get(each.id), each]
      const lines = recorded && {
        ...recorded,
        calls: recorded.calls?.map(callLine),
        spareCalls: recorded.spareCalls?.map(callLine),
      }
      return text ? { ...each, source: renamed(text), recorded: lines, callLines: each.callLines.map(callLine) } : each
    }
    const { settings, pausePoints } = session.transcript.state
    const behaviours = Object.entries(settings.behaviours).map(([stub, { replies, raises, ...rest }]) => [
      stubName(stub),
      {
        ...rest,
        ...(replies && { replies: replies.map((reply) => expression(reply, stub)) }),
        ...(raises && { raises: expression(raises, stub, false) }),
      },
    ])
    const inputs =
      settings.inputs && Object.entries(settings.inputs).map(([input, source]) => [input, expression(source)])
    const changed: Settings = {
      ...settings,
      behaviours: Object.fromEntries(behaviours),
      ...(inputs && { inputs: Object.fromEntries(inputs) }),
    }
    const stubs = this.stubs.map((text) => ({ module: text.scope?.module ?? null, source: renamed(text) }))
    const prompt = renamed(this.prompt)

    const restoreStubs = session.host.rewriteStubs(stubs)
    session.setSettings(changed)
    session.setPausePoints(pausePoints.map(stubName))
    await session.revisions.rewriteAll('Rename', cell, () => {
      restoreStubs()
      session.setSettings({
        ...session.transcript.state.settings,
        behaviours: settings.behaviours,
        inputs: settings.inputs,
      })
      session.setPausePoints(pausePoints)
    })
    return prompt
  }

  private problemWith(name: string): string | false | undefined {
    const { catalog, session, wanted } = this
    const { kind, member } = wanted
    if (!isIdentifier(name)) return `"${name}" cannot be a name in Python.`
    if (name === wanted.name) return 'That is its name already.'
    const tools = session.tools.offered.stubText()
    if (tools && Catalog.of([{ module: null, source: tools }]).members(null, member.declaration.name).length > 0)
      return `${member.declaration.name} comes from a real tool. Rename it there, and then update the stubs.`
    if (kind === 'field') {
      const related = [...catalog.all()].filter(
        (other) =>
          isKind(other, 'class') &&
          isKind(member, 'class') &&
          [
            classInfo(catalog, other).lineage.includes(member),
            classInfo(catalog, member).lineage.includes(other),
          ].includes(true),
      )
      return related.some((other) => declaresField(other, name)) && `${member.declaration.name} has a ${name} already.`
    }
    if (kind === 'parameter')
      return (
        member.declaration.node.find('identifier').some(({ text, field }) => text === name && field !== 'attribute') &&
        `${member.declaration.name} uses the name ${name} already.`
      )
    const user = [...this.stubs, ...this.snippets.values(), this.prompt].find(
      ({ outline }) => !outline.scopes.isFree(name),
    )
    return user && `${user.scope ? 'The stubs use' : 'A snippet uses'} the name ${name} already.`
  }
}
