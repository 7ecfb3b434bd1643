# `abc`: a class that still has an abstract method cannot be instantiated.
from typing import Any

from .functions import is_function, name_of

abstract_functions: dict[Any, str] = {}


def abstractmethod[F](funcobj: F) -> F:
    abstract_functions[funcobj] = name_of(funcobj)
    return funcobj


class ABC:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        lacking = set()
        for name in abstract_functions.values():
            member = getattr(cls, name, None)  # type: ignore
            parts = [member, *[getattr(member, part, None) for part in ('fget', 'fset', '__func__')]]  # type: ignore
            if any([is_function(part) and part in abstract_functions for part in parts]):
                lacking.add(repr(name))
        if lacking:
            methods = f'method{"s" if len(lacking) > 1 else ""} {", ".join(sorted(lacking))}'
            raise TypeError(
                f"Can't instantiate abstract class {cls.__name__} without an implementation for abstract {methods}"
            )
        for base in cls.__mro__[cls.__mro__.index(ABC) :]:
            if base.__new__ is not ABC.__new__ and base.__new__ is not object.__new__:
                return base.__new__(cls, *args, **kwargs)
        return object.__new__(cls)
