/** The global stubs (`module` null) or one host module's. */
export interface StubFile {
  module: string | null
  source: string
}

/** The global stubs come first and are always present. */
export type Stubs = readonly StubFile[]

export const NO_STUBS: Stubs = [{ module: null, source: '' }]

export interface StubPlace {
  module: string | null
  line: number
}

/** A function or method in the stubs, for the controls above it. */
export interface StubSummary extends StubPlace {
  name: string
  answeredBy: 'body' | 'generated'
}

export interface ImportedStubs {
  text: string
  readAs: string
  /** What became `Any` or was left out, and why, in sentences. */
  losses: string[]
}

export function stubSource(stubs: Stubs, module: string | null): string {
  return stubs.find((file) => file.module === module)?.source ?? ''
}

export function withStubFile(stubs: Stubs, module: string | null, source: string): Stubs {
  if (!stubs.some((file) => file.module === module)) return [...stubs, { module, source }]
  return stubs.map((file) => (file.module === module ? { module, source } : file))
}

export function qualify(module: string | null, name: string): string {
  return module ? `${module}.${name}` : name
}
