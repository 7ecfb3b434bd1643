"""Stubs for pydantic-ai's tools, from its own renderer.

The renderer drops formats and ranges, so they are put back as `Annotated[str, {'format': 'date'}]`. Generated values
and the playground's own validation need them, and the playground takes them out again for the checker.
"""

from __future__ import annotations

import copy
import dataclasses

from .decimals import options_of, with_decimals
from .offers import Foreign, says_read_only

IMPORTS = 'import asyncio\nfrom typing import Any, TypedDict, NotRequired, Literal'
JSON_TYPES = {'str': 'string', 'int': 'integer', 'float': 'number', 'list': 'array', 'dict': 'object'}
LIMITS = (
    *('format', 'pattern', 'minLength', 'maxLength', 'minItems', 'maxItems'),
    *('minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'),
)


def declarations_of(definitions: dict[str, Foreign], tools: dict[str, Foreign]) -> dict[str, dict[str, object]]:
    """Each tool's stub, and the classes that it needs. Joined in order, they are what the framework's checker gets."""
    signatures = copy.deepcopy([each.function_signature for each in definitions.values()])
    if not signatures:
        return {}
    renderer = type(signatures[0])
    conflicting = renderer.get_conflicting_type_names(signatures)
    marked: set[int] = set()
    for signature, (name, definition) in zip(signatures, definitions.items(), strict=True):
        arguments = with_decimals(definition.parameters_json_schema, _function_of(tools.get(name)), is_result=False)
        result = with_decimals(definition.return_schema or {}, _function_of(tools.get(name)), is_result=True)
        for key, parameter in signature.params.items():
            parameter.type = _with_limits(parameter.type, arguments['properties'][key], arguments, marked)
        signature.return_type = _with_limits(signature.return_type, result, result, marked)
    classes = renderer.collect_unique_referenced_types(signatures)
    texts = dict(zip(map(id, classes), renderer.render_type_definitions(signatures, conflicting), strict=True))

    def declared(name: str, definition: Foreign, signature: Foreign) -> dict[str, object]:
        code = signature.render(
            'raise NotImplementedError()',
            name=name,
            description=definition.description,
            is_async=not definition.sequential,
            conflicting_type_names=conflicting,
        )
        needs = [texts[id(each)] for each in signature.referenced_types if id(each) in texts]
        annotated = ['from typing import Annotated'] if any('Annotated[' in each for each in [code, *needs]) else []
        return {'code': code, 'needs': [IMPORTS, *annotated, *needs]}

    return {
        name: declared(name, *pair) for name, *pair in zip(definitions, definitions.values(), signatures, strict=True)
    }


def _with_limits(expression: Foreign, schema: Foreign, root: Foreign, marked: set[int]) -> Foreign:
    """`marked` holds the classes that have been done. They change in place, since their identity names them."""
    options = options_of(schema, root)
    if expression.kind == 'union':
        return dataclasses.replace(
            expression, members=[_with_limits(each, schema, root, marked) for each in expression.members]
        )
    if expression.kind == 'type':
        fitting = [each for each in options if each.get('properties', {}).keys() == expression.fields.keys()]
        if fitting and id(expression) not in marked:
            marked.add(id(expression))
            for key, field in expression.fields.items():
                field.type = _with_limits(field.type, fitting[0]['properties'][key], root, marked)
        return expression
    name = getattr(expression, 'name', None) or getattr(expression, 'base', '')
    fitting = [each for each in options if each.get('type') == JSON_TYPES.get(name, '') and 'enum' not in each]
    if len(fitting) != 1:
        return expression
    if expression.kind == 'generic':
        *keys, item = expression.args
        inner = fitting[0].get('additionalProperties' if keys else 'items')
        expression = dataclasses.replace(expression, args=[*keys, _with_limits(item, inner, root, marked)])
    limits = {key: fitting[0][key] for key in LIMITS if key in fitting[0]}
    return Limited(expression, limits) if limits else expression


@dataclasses.dataclass
class Limited:
    """Stands in a signature as one of the renderer's own type expressions."""

    inner: object
    limits: dict[str, object]
    kind: str = 'limited'

    def __str__(self) -> str:
        return f'Annotated[{self.inner}, {self.limits!r}]'


def _function_of(tool: Foreign) -> Foreign:
    while hasattr(tool, 'source_tool'):
        tool = tool.source_tool
    return getattr(getattr(getattr(tool, 'call_func', None), '__self__', None), 'function', None)


def is_read_only(tool: Foreign) -> bool:
    """In the playground's way of saying so, or in one of pydantic-ai's."""
    definition = tool.tool_def
    metadata = definition.metadata or {}
    return (
        says_read_only(_function_of(tool))
        or says_read_only(getattr(definition, 'annotations', None))
        or metadata.get('read_only') is True
        or (isinstance(metadata.get('annotations'), dict) and metadata['annotations'].get('readOnlyHint') is True)
    )
