// Every rule, in the order that Fix all takes them. One that may bring in work for another comes before it.

import { attributeFunctions } from './attributes/attribute-functions'
import { classOfBuiltin } from './attributes/class-of-builtin'
import { descriptors } from './attributes/descriptors'
import { getattrHook } from './attributes/getattr-hook'
import { hasattrOnBuiltin } from './attributes/hasattr-on-builtin'
import { instanceDict } from './attributes/instance-dict'
import { setattrHook } from './attributes/setattr-hook'
import { asyncFor } from './awaiting/async-for'
import { asyncWith } from './awaiting/async-with'
import { gatherReturnExceptions } from './awaiting/gather-return-exceptions'
import { missingAwait } from './awaiting/missing-await'
import { builtinSubclass } from './classes/builtin-subclass'
import { classBody } from './classes/class-body'
import { classRepr } from './classes/class-repr'
import { dataclassInheritance } from './classes/dataclass-inheritance'
import { dataclassOptions } from './classes/dataclass-options'
import { enumClass } from './classes/enum'
import { instanceChecks } from './classes/instance-checks'
import { metaclass } from './classes/metaclass'
import { descriptorCall, methodDecorator } from './classes/method-decorator'
import { privateName } from './classes/private-name'
import { standInsForBuiltins } from './classes/stand-ins-for-builtins'
import { superCall } from './classes/super'
import { carriedExceptions } from './exceptions/carried-exceptions'
import { customException } from './exceptions/custom-exception'
import { exceptionArguments } from './exceptions/exception-arguments'
import { keyErrorText } from './exceptions/key-error-text'
import { functionAttribute } from './functions/function-attribute'
import { functionName } from './functions/function-name'
import { mapFilter } from './functions/map-filter'
import { methodAsValue } from './functions/method-as-value'
import { lastValue } from './habits/last-value'
import { magic } from './habits/magic'
import { topLevelReturn } from './habits/top-level-return'
import { typography } from './habits/typography'
import { unusedIgnore } from './habits/unused-ignore'
import { dictForTypedDict } from './host/dict-for-typeddict'
import { hostCallInKey } from './host/host-call-in-key'
import { keyAsAttribute } from './host/key-as-attribute'
import { eagerIteration } from './iteration/eager-iteration'
import { extendAtOnce } from './iteration/extend-at-once'
import { generator } from './iteration/generator'
import { nextOnList } from './iteration/next-on-list'
import { reusedIterator } from './iteration/reused-iterator'
import { bareObject } from './library/bare-object'
import { fractionalTimedelta } from './library/fractional-timedelta'
import { missingBuiltin } from './library/missing-builtin'
import { missingMethod } from './library/missing-method'
import { orderedDict } from './library/ordered-dict'
import { printToAnObject } from './library/print-to-an-object'
import { setOrder } from './library/set-order'
import { setPop } from './library/set-pop'
import { asDict, standIn } from './library/stand-in'
import { streamMethods } from './library/stream-methods'
import { unusedImport } from './library/unused-import'
import { utcNow } from './library/utcnow'
import { dollar } from './regex/dollar'
import { emptyMatch } from './regex/empty-match'
import { replacementEscape } from './regex/replacement-escape'
import { subCallable } from './regex/sub-callable'
import { verbose } from './regex/verbose'
import type { Rule } from './rule'
import { comparisonAsKey } from './special-methods/comparison-as-key'
import { format } from './special-methods/format'
import { inPlace } from './special-methods/in-place'
import { inequality } from './special-methods/inequality'
import { iterationByIndex } from './special-methods/iteration-by-index'
import { length } from './special-methods/length'
import { neverCalled } from './special-methods/never-called'
import { ordering } from './special-methods/ordering'
import { reversed } from './special-methods/reversed'
import { truth } from './special-methods/truth'
import { comprehensionVariable } from './statements/comprehension-variable'
import { del } from './statements/del'
import { futureImport } from './statements/future-import'
import { moduleDoc } from './statements/module-doc'
import { systemExit } from './statements/system-exit'
import { abstractTypes } from './typing/abstract-types'
import { annotationImport } from './typing/annotation-import'
import { collectionsAbc } from './typing/collections-abc'
import { namedTuple } from './typing/namedtuple'
import { protocol } from './typing/protocol'
import { typeAlias, typeExpression } from './typing/type-alias'
import { typeArguments } from './typing/type-arguments'
import { typeVariable } from './typing/type-variable'
import { typedDict } from './typing/typeddict'
import { typingCalls } from './typing/typing-calls'

export const RULES: Rule[] = [
  // What is not Python, or is only for the checker.
  magic,
  typography,
  lastValue,
  topLevelReturn,
  unusedIgnore,
  futureImport,
  // Statements that Monty lacks.
  moduleDoc,
  comprehensionVariable,
  asyncWith,
  asyncFor,
  gatherReturnExceptions,
  // Types. What only annotations use must be put aside before a stand-in is defined for it.
  typeVariable,
  typeArguments,
  protocol,
  typeAlias,
  typeExpression,
  typedDict,
  namedTuple,
  typingCalls,
  abstractTypes,
  collectionsAbc,
  annotationImport,
  // The library. Stand-ins are ordinary Python, which the rules after these go on to rewrite.
  classRepr,
  privateName,
  metaclass,
  enumClass,
  orderedDict,
  asDict,
  standIn,
  missingBuiltin,
  utcNow,
  missingMethod,
  fractionalTimedelta,
  bareObject,
  printToAnObject,
  streamMethods,
  subCallable,
  verbose,
  dollar,
  emptyMatch,
  replacementEscape,
  // Classes. Bases come before `super()`, and that before the decorators that it may reach.
  classBody,
  dataclassInheritance,
  dataclassOptions,
  builtinSubclass,
  customException,
  superCall,
  methodDecorator,
  descriptorCall,
  exceptionArguments,
  carriedExceptions,
  del,
  // Functions and attributes.
  methodAsValue,
  mapFilter,
  hostCallInKey,
  functionName,
  hasattrOnBuiltin,
  classOfBuiltin,
  functionAttribute,
  instanceDict,
  attributeFunctions,
  descriptors,
  getattrHook,
  setattrHook,
  // Iterators, and then the special methods that their rewrites may have to call.
  iterationByIndex,
  nextOnList,
  extendAtOnce,
  eagerIteration,
  reusedIterator,
  standInsForBuiltins,
  instanceChecks,
  reversed,
  comparisonAsKey,
  ordering,
  inequality,
  inPlace,
  format,
  length,
  truth,
  ...neverCalled,
  // These indent code, so the others have had it as it was written.
  generator,
  systemExit,
  unusedImport,
  // Warnings, and what the host's stubs call for.
  setOrder,
  setPop,
  keyErrorText,
  missingAwait,
  keyAsAttribute,
  dictForTypedDict,
]
