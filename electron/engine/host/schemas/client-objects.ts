// A value of the sandbox as the official Python client hands it to a host. Frameworks quote that in their errors.
import { reprString, type SourceRules, toPythonSource } from '../../monty/repr'
import { dict, isCompound, typeName, type Value } from '../../monty/values'

const CLIENT_CLASSES: Record<string, string> = {
  path: 'PurePosixPath',
  instance: 'MontyClassProxy',
  builtin: 'MontyStdTypeProxy',
}
const MAX_CHARS = 10_000_000

/** How the official client's own objects show themselves. */
const CLIENT_OBJECTS: SourceRules = {
  path: ({ text }) => `PurePosixPath(${reprString(text)})`,
  repr: ({ text }) => reprString(text),
  builtin: ({ text }) => `MontyStdTypeProxy(kind='function', name=${reprString(text)})`,
  instance: ({ type, attrs }, write) =>
    `MontyClassProxy(name=${reprString(type.name)}, attributes=${write(dict(attrs))})`,
}

export function hostRepr(value: Value): string {
  return toPythonSource(value, CLIENT_OBJECTS, MAX_CHARS)
}

export function hostTypeName(value: Value): string {
  return value === null ? 'NoneType' : (isCompound(value) && CLIENT_CLASSES[value.kind]) || typeName(value)
}
