// A class's methods and properties, each as a piece of code that installs it.
import { reprString } from '../../monty/repr'
import { type Catalog, placeOf, qualifiedName } from '../declarations/catalog'
import { type ClassInfo, isProperty, methodsNamed } from '../declarations/class-info'
import { fake, type PieceDraft } from './piece'
import { functionCode } from './program-functions'

/** @param base what `super()` stands for */
export function methodPieces(catalog: Catalog, info: ClassInfo, base: string | null): PieceDraft[] {
  return [...ownMethods(catalog, info, base), ...propertyPieces(catalog, info, base), ...inheritedClassMethods(info)]
}

/** What the prelude's `read` and `assign` look for. */
function propertyPieces(catalog: Catalog, { declared }: ClassInfo, base: string | null): PieceDraft[] {
  const { name: className, methods } = declared.declaration
  return methods.flatMap((declaration): PieceDraft[] => {
    const { name, decorators, hasBody } = declaration
    if (isProperty(declaration)) {
      const marker = `${className}.__property_${name}`
      return [
        { name: marker, role: 'code', code: `${marker} = '${decorators.includes('property') ? 'plain' : 'cached'}'` },
      ]
    }
    if (!decorators.includes('setter')) return []
    const [setter, method] = [`${className}.__setter_${name}`, { ...declared, declaration }]
    if (!hasBody) return [{ name: setter, role: 'code', code: `${setter} = lambda self, value: None` }]
    const { code, firstLine } = functionCode(catalog, method, { base })
    return [
      {
        name: setter,
        role: 'code',
        place: placeOf(method),
        firstLine,
        code: `${code}\n${setter} = __holder__.${name}`,
      },
    ]
  })
}

/** A class method is bound to one class here, so each heir gets its own. */
function inheritedClassMethods(info: ClassInfo): PieceDraft[] {
  const heir = info.declared.declaration.name
  const names = new Set(info.lineage.slice(1).flatMap(({ declaration }) => declaration.methods.map(({ name }) => name)))
  return [...names].flatMap((name): PieceDraft[] => {
    const method = methodsNamed(info, name).at(-1)
    if (!method?.declaration.decorators.includes('classmethod') || method.owner === heir) return []
    const call = `lambda *args, **kwargs: __space__(${reprString(method.scope.module ?? '')})['${method.owner}'].${name}.function(*args, **kwargs)`
    return [{ name: `${heir}.${name}`, role: 'code', code: `${heir}.${name} = __Unbound__(${call}, ${heir})` }]
  })
}

function ownMethods(catalog: Catalog, info: ClassInfo, base: string | null): PieceDraft[] {
  const { name: className, methods } = info.declared.declaration
  const qualified = qualifiedName(info.declared)
  return [...new Set(methods.map(({ name }) => name))].flatMap((name): PieceDraft[] => {
    const method = methodsNamed(info, name).at(-1)
    if (!method) return []
    const { hasBody, isAsync, decorators } = method.declaration
    const isStatic = decorators.includes('staticmethod')
    const install = (source: string) => {
      if (decorators.includes('classmethod')) return `${className}.${name} = __Unbound__(${source}, ${className})`
      return `${className}.${name} = ${isStatic ? `__Unbound__(${source})` : source}`
    }
    const piece = { name: `${className}.${name}`, role: 'code' as const, place: placeOf(method) }
    if (hasBody) {
      const { code, firstLine } = functionCode(catalog, method, { base })
      return [{ ...piece, firstLine, code: `${code}\n${install(`__holder__.${name}`)}` }]
    }
    if (name === '__init__' && info.style !== 'exception') {
      return [{ ...piece, code: install(`__fake_init__(${reprString(qualified)})`) }]
    }
    // A generated `__eq__` or `__repr__` would only break the bodies that meet it.
    return name.startsWith('__')
      ? []
      : [{ ...piece, code: install(fake(`${qualified}:${name}`, isAsync, isStatic ? 0 : 1)) }]
  })
}
