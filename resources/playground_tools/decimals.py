"""pydantic's schemas call a `Decimal` plain text. This marks it again, so that a generated value looks like one."""

from __future__ import annotations

import contextlib
import copy
import importlib
from collections.abc import Callable

from .declarations import hints_of
from .offers import Foreign


def with_decimals(schema: Foreign, function: Callable[..., object] | None, *, is_result: bool) -> Foreign:
    """A tool's schema, with `format: decimal` wherever the annotations of its function have one."""
    schema, hints = copy.deepcopy(schema), hints_of(function) if function else {}
    for name, hint in hints.items():
        if (name == 'return') == is_result:
            # `RunContext` and its kin have no schema.
            with contextlib.suppress(Exception):
                marked = _marked_schema(hint, 'serialization' if is_result else 'validation')
                # A lone model's fields are the arguments themselves.
                part = schema if is_result else schema['properties'].get(name, schema)
                _copy_marks(marked, marked, part, schema, set())
    return schema


def _marked_schema(hint: object, mode: str) -> Foreign:
    pydantic: Foreign = importlib.import_module('pydantic')
    generator = type(
        'MarkingDecimals',
        (importlib.import_module('pydantic.json_schema').GenerateJsonSchema,),
        {'decimal_schema': lambda *_: {'type': 'string', 'format': 'decimal'}},
    )
    if getattr(hint, '__name__', '') == 'ToolReturn':
        hint = getattr(hint, '__args__', [object])[0]
    return pydantic.TypeAdapter(hint).json_schema(mode=mode, schema_generator=generator)


def _copy_marks(source: Foreign, source_root: Foreign, target: Foreign, root: Foreign, seen: set[object]) -> None:
    for marked in options_of(source, source_root):
        for each in options_of(target, root):
            if marked.get('type') != each.get('type') or (id(marked), id(each)) in seen:
                continue
            seen.add((id(marked), id(each)))
            if marked.get('format') == 'decimal':
                each['format'] = 'decimal'
                each.pop('pattern', None)
            pairs = [(marked.get(key), each.get(key)) for key in ('items', 'additionalProperties')]
            pairs += [(part, each.get('properties', {}).get(key)) for key, part in marked.get('properties', {}).items()]
            for inner_source, inner_target in pairs:
                _copy_marks(inner_source, source_root, inner_target, root, seen)


def options_of(schema: Foreign, root: Foreign, depth: int = 0) -> list[dict[str, Foreign]]:
    """The alternatives that a schema allows, with references followed."""
    if not isinstance(schema, dict) or depth > 10:
        return []
    if isinstance(schema.get('$ref'), str):
        return options_of(root.get('$defs', {}).get(schema['$ref'].split('/')[-1]), root, depth + 1)
    inner = schema.get('anyOf') or schema.get('oneOf')
    return [option for each in inner for option in options_of(each, root, depth + 1)] if inner else [schema]
