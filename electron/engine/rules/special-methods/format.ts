// Monty formats an instance with `__str__`, and never calls `__format__`.
//
//   f'{price:>8}'             →      f'{format_of(price, f'>8')}'
//   '{:x}'.format(price)      →      format_with('{:x}', price)
import { insert, replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { isEchoed } from '../../python/names'
import { argumentsOf } from '../../python/outline'
import { around, isSplat, methodAsFunction, passTo } from '../editing/expressions'
import { helper } from '../helpers/library'
import { isUsers, outsideHelpers } from '../helpers/section'
import { cannot } from '../rule'
import { ignoredMethod } from './ignored'
import { replacingBuiltin } from './truth'

export const format = ignoredMethod({
  methods: { __format__: "def __format__(self, spec): return 'x'\nassert f'{C()}' == 'x'" },
  help: 'An f-string uses `__str__`. Call a named method.',
  edits(instances, outline) {
    // A subclass of a builtin type gives its `__str__` where there is no spec, as Monty does.
    const needsASpec = !hierarchyOf(outline)
      .defining('__format__')
      .some(({ definition }) => isUsers(definition, outline))
    const fields = outsideHelpers(outline.of('interpolation'), outline).flatMap((field) => {
      const [value = field, spec] = [field.get('expression'), field.get('format_specifier')]
      if (
        field.get('type_conversion') ||
        (!spec && (needsASpec || isEchoed(field))) ||
        instances.includes(value) === false
      )
        return []
      if (!spec) return passTo(helper('format_of'), value)
      if (isEchoed(field)) cannot(`Line ${outline.rangeOf(field).line} has both \`=\` and a format in one field.`)
      const quote = spec.text.includes("'") ? '"' : "'"
      return [
        ...around(value, `${helper('format_of')}(`, ''),
        replace({ start: spec.start, end: spec.start + 1 }, `, f${quote}`),
        insert(spec.end, `${quote})`),
      ]
    })
    const templates = outsideHelpers(outline.methodCalls('format'), outline).filter((call) => {
      const { positional, keywords } = argumentsOf(call)
      const isText =
        typesOf(call.get('function')?.get('object'), outline)?.some((type) => type.kind === 'builtin') ?? true
      return (
        isText &&
        [...positional, ...keywords.values()].some((each) => isSplat(each) || instances.includes(each) !== false)
      )
    })
    return [
      ...fields,
      ...templates.flatMap((call) => (isUsers(call, outline) ? methodAsFunction(call, helper('format_with')) : [])),
      ...replacingBuiltin(
        'format',
        'format_of',
        ([value]) => value !== undefined && instances.includes(value) !== false,
        outline,
      ),
    ]
  },
})
