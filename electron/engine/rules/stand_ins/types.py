from functools import partial
from typing import Any

from ..helpers.generators import as_generator

NoneType = type(None)
FunctionType = type(lambda: None)
GeneratorType = as_generator


def MethodType(function: Any, instance: Any) -> Any:
    return partial(function, instance)


class SimpleNamespace:
    def __init__(self, **attributes: Any) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)  # type: ignore

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and self._attributes_() == other._attributes_()

    def _attributes_(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __repr__(self) -> str:
        label = 'namespace' if type(self) is SimpleNamespace else type(self).__name__
        return f'{label}({", ".join([f"{name}={value!r}" for name, value in self.__dict__.items()])})'
