import type { Node } from './syntax'

/** One name of an import statement. */
export interface Import {
  module: string
  /** null for `import module`; '*' for a star import. */
  member: string | null
  alias: string | null
  node: Node
}

export const IMPORT_STATEMENTS = ['import_statement', 'import_from_statement', 'future_import_statement']

export function readImports(statement: Node): Import[] {
  const from = statement.type === 'future_import_statement' ? '__future__' : statement.get('module_name')?.text
  const names = statement.children.filter((child) => child.field === 'name' || child.type === 'wildcard_import')
  return names.map((node) => {
    const name = (node.get('name') ?? node).text
    return { module: from ?? name, member: from ? name : null, alias: node.get('alias')?.text ?? null, node }
  })
}

export function boundName({ module, member, alias }: Omit<Import, 'node'>): string {
  return alias ?? member ?? topLevelName(module)
}

export function topLevelName(dotted: string): string {
  return dotted.split('.')[0] ?? dotted
}

export function formatImport({ module, member, alias }: Omit<Import, 'node'>): string {
  return `${member ? `from ${module} import ${member}` : `import ${module}`}${alias ? ` as ${alias}` : ''}`
}
