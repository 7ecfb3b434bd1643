// The secrets of one session: which they are, which of them can be masked, and what to tell the user.
import type { Recorded } from '@shared/results'
import { holdsStandIn } from '@shared/stand-ins'
import { counted } from '@shared/text'
import { asObject, readCallLine } from '../files/call-lines'
import { type GrantedDocument, holdsRealAnswers, type SessionDocument } from '../files/document'
import { Catalog, isKind } from '../host/declarations/catalog'
import { itemsOf, pairsOf } from '../monty/values'
import { readArguments, readValue } from '../python/read-value'
import { mapRecorded, mapTexts, type TextPlace } from './document-texts'
import { SecretFinder, STRING_LITERAL } from './find'
import { kindOfKey } from './key-names'
import { SecretReplacer } from './stand-ins'

export interface SecretOptions {
  /** The code is an agent's, so the user typed none of it. */
  isRecorded?: boolean
  /** The file as it is on the disk. Its variables, inputs and files are the user's own text. */
  saved?: SessionDocument
}

const MAX_NAMED_PLACES = 6
const COLUMNS = /'columns': [[(]/

export class SessionSecrets {
  /** Where each was masked. */
  private readonly masked = new Map<string, Set<string>>()

  private constructor(
    private readonly replacer: SecretReplacer | null,
    /** Where the user has written a secret. Masking it elsewhere would hide nothing, and would break the replay. */
    private readonly typedIn: Set<string>,
  ) {}

  static async of(document: GrantedDocument, { isRecorded, saved }: SecretOptions = {}): Promise<SessionSecrets> {
    const finder = new SecretFinder()
    const secrets = hasOutsideData(document) ? await secretsIn(document, finder, isRecorded) : []
    if (secrets.length === 0) return new SessionSecrets(null, new Set())
    const alsoOrdinary = new Set(secrets.filter((secret) => finder.isAlsoOrdinary(secret)))
    const all = new SecretReplacer(secrets, alsoOrdinary)
    const [kept, typedIn] = [new Set<string>(), new Set<string>()]
    const keep = (text: string, { isPython, label }: TextPlace) =>
      all.replace(text, isPython, (secret) => kept.add(secret) && typedIn.add(label))
    mapTexts(document, (text, place) => (place.kind === 'written' && !isRecorded ? keep(text, place) : text))
    if (saved) mapTexts(saved, (text, place) => (place.kind === 'setting' ? keep(text, place) : text))
    const maskable = secrets.filter((secret) => !kept.has(secret))
    return new SessionSecrets(maskable.length > 0 ? new SecretReplacer(maskable, alsoOrdinary) : null, typedIn)
  }

  get hasAny(): boolean {
    return this.replacer !== null
  }

  /** What has been masked so far and where, and what could not be. null if there is nothing to say. */
  get report(): string | null {
    const { masked, typedIn } = this
    const places = [...masked.values()].flatMap((labels) => [...labels])
    const sentences = [
      masked.size > 0 && `Masked ${counted(masked.size, 'secret')}, in ${listOf(places)}.`,
      typedIn.size > 0 && `A secret that is written out in ${listOf([...typedIn])} is left as it is.`,
    ]
    return sentences.filter(Boolean).join(' ') || null
  }

  mask<D extends SessionDocument>(document: D): D {
    return this.replacer ? mapTexts(document, (text, place) => this.maskText(text, place)) : document
  }

  /** For comparing a result with one that was masked. It is not counted. */
  maskResult(recorded: Recorded): Recorded {
    return mapRecorded(recorded, '', true, (text, { isPython }) => this.replacer?.replace(text, isPython) ?? text)
  }

  maskText(text: string, { label, isPython }: Pick<TextPlace, 'label' | 'isPython'>): string {
    const note = (secret: string) => this.masked.set(secret, (this.masked.get(secret) ?? new Set<string>()).add(label))
    return this.replacer?.replace(text, isPython, note) ?? text
  }
}

/** A session that has only code and stubs holds nothing but what the user typed, and what follows from that. */
function hasOutsideData(document: GrantedDocument): boolean {
  const { settings, files, folders = [] } = document
  return holdsRealAnswers(document) || Boolean(settings.env ?? settings.inputs) || files.length + folders.length > 0
}

async function secretsIn(document: SessionDocument, finder: SecretFinder, isRecorded = false): Promise<string[]> {
  const catalog = Catalog.of(document.stubs)
  const madeUp: string[] = []
  mapTexts(document, (text, { kind, isPython, name }) => {
    if (kind === 'madeUp') madeUp.push(readCallLine(text)?.answer?.text ?? '')
    else if (kind !== 'written' || isRecorded) finder.scan(text, isPython)
    if (kind === 'call') noteParameters(text, catalog, finder)
    const value = name && isPython ? readValue(text) : text
    if (name && typeof value === 'string') finder.noteNamed(name, value.trim())
    return text
  })
  // A password such as "status" may also be the name of a field, which must stay.
  const names = new Set(document.stubs.flatMap(({ source }) => source.replace(STRING_LITERAL, '').match(/\w+/g) ?? []))
  const generated = madeUp.join('\n')
  return (await finder.finish()).filter((each) => !holdsStandIn(each) && !names.has(each) && !generated.includes(each))
}

/** A value has no key beside it in `login('ada', 'hunter2')`, in `get_token() => 'abc123'`, or in a query's rows. */
function noteParameters(line: string, catalog: Catalog, finder: SecretFinder): void {
  const call = readCallLine(line)
  if (!call) return
  const member = catalog.membersNamed(call.name).at(-1)
  const names = isKind(member, 'function') ? member.declaration.parameters.map(({ name }) => name) : []
  const given = names.some(kindOfKey) ? (readArguments(call.arguments, asObject)?.args ?? []) : []
  for (const [at, value] of given.entries()) if (typeof value === 'string') finder.noteNamed(names[at] ?? '', value)
  const answerName = /(log|sign)_?in$|authenticate$/i.test(call.name) ? 'token' : call.name
  const text = call.answer?.isRaised === false ? call.answer.text : ''
  const answer = text && (kindOfKey(answerName) || COLUMNS.test(text)) ? readValue(text) : undefined
  const parts = new Map(pairsOf(answer))
  finder.noteRows(itemsOf(parts.get('columns')), itemsOf(parts.get('rows') ?? parts.get('data')).map(itemsOf))
  if (typeof answer === 'string') finder.noteNamed(answerName, answer)
}

function listOf(places: string[]): string {
  const distinct = [...new Set(places)].sort(new Intl.Collator('en', { numeric: true }).compare)
  const more = distinct.length - MAX_NAMED_PLACES
  return new Intl.ListFormat('en-GB').format([
    ...distinct.slice(0, MAX_NAMED_PLACES),
    ...(more > 0 ? [counted(more, 'more place')] : []),
  ])
}
