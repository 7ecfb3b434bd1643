from typing import Any, Callable

from ..helpers.functions import function_attributes, is_function, name_of
from ..helpers.objects import is_instance


def update_wrapper[F](wrapper: F, wrapped: Any) -> F:
    """A Monty function has no attributes, so they are kept beside it."""
    attributes = {'__doc__': None, **(function_attributes.get(wrapped, {}) if is_function(wrapped) else {})}
    attributes['__wrapped__'] = wrapped
    try:
        attributes['__name__'] = name_of(wrapped)
    except AttributeError:
        pass
    if is_function(wrapper):
        function_attributes.setdefault(wrapper, {}).update(attributes)
    else:
        for name, value in attributes.items():
            setattr(wrapper, name, value)  # type: ignore
    return wrapper


def wraps[F](wrapped: Any) -> Callable[[F], F]:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


class _Key:
    def __init__(self, compare: Callable[[Any, Any], Any], obj: Any) -> None:
        self.compare, self.obj = compare, obj

    def __lt__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) < 0

    def __gt__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) > 0

    def __eq__(self, other: Any) -> bool:
        return self.compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    return lambda obj: _Key(mycmp, obj)


def total_ordering[T](cls: T) -> T:
    names = ['__lt__', '__le__', '__gt__', '__ge__']
    given = [name for name in names if hasattr(cls, name)][0]  # type: ignore

    def derived(name: str) -> Callable[[Any, Any], Any]:
        def compare(self: Any, other: Any) -> Any:
            holds = getattr(self, given)(other)  # type: ignore
            if holds is NotImplemented:
                return holds
            is_strict, is_alike = name[3] == 't', name[2] == given[2]
            # Equality is asked about only where the given method leaves it open.
            if bool(holds) == (given[3] == 't'):
                return bool(holds) == is_alike
            is_open = is_strict == (bool(holds) == is_alike)
            return (self != other if is_strict else self == other) if is_open else bool(holds) == is_alike

        return compare

    for name in names:
        if not hasattr(cls, name):  # type: ignore
            setattr(cls, name, derived(name))  # type: ignore
    return cls


class singledispatch:
    def __init__(self, func: Callable[..., Any]) -> None:
        self.registry: dict[Any, Any] = {object: func}
        self.__name__ = name_of(func)

    def register(self, cls: Any, func: Any = None) -> Any:
        if is_function(cls):
            cls, func = list(cls.__annotations__.values())[0], cls
        if func is None:
            return lambda given: self.register(cls, given)
        for each in getattr(cls, '__args__', [type(None) if cls is None else cls]):  # type: ignore
            self.registry[each] = func
        return func

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        exact = [cls for cls in type(args[0]).__mro__[:-1] if cls in self.registry]
        alike = [cls for cls in self.registry if cls is not object and is_instance(args[0], cls)]
        return self.registry[[*exact, *alike, object][0]](*args, **kwargs)
