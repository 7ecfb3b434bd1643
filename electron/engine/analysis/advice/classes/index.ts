import type { Rule } from '../rule'
import { ABSTRACT_RULE } from './abstract'
import { CLASS_BODY_RULES } from './class-bodies'
import { DATACLASS_RULES } from './dataclasses'
import { ENUM_RULE } from './enums'
import { EXCEPTION_RULES } from './exceptions'
import { METHOD_DECORATOR_RULE } from './method-decorators'
import { RECORD_RULES } from './records'
import { SPECIAL_METHOD_RULES } from './special-methods'
import { SUPER_RULE } from './super'

export const CLASS_RULES: Rule[] = [
  ...CLASS_BODY_RULES,
  ABSTRACT_RULE,
  ...RECORD_RULES,
  ENUM_RULE,
  ...EXCEPTION_RULES,
  ...DATACLASS_RULES,
  METHOD_DECORATOR_RULE,
  SUPER_RULE,
  ...SPECIAL_METHOD_RULES,
]
