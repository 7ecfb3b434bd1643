from typing import Any, Callable

from .objects import wrapped_functions


def wraps[F](original: Any) -> Callable[[F], F]:
    """A Monty function has no name to change, so this only notes what it wraps."""

    def note(wrapper: F) -> F:
        wrapped_functions[wrapper] = original
        return wrapper

    return note


class cmp_to_key:
    def __init__(self, compare: Callable[[Any, Any], Any], value: Any = None) -> None:
        self.compare = compare
        self.value = value

    def __call__(self, value: Any) -> Any:
        return cmp_to_key(self.compare, value)

    def __lt__(self, other: Any) -> bool:
        return self.compare(self.value, other.value) < 0


def total_ordering(cls: Any) -> Any:
    names = ['__lt__', '__le__', '__gt__', '__ge__']
    given = [name for name in names if hasattr(cls, name)][0]  # type: ignore

    def derived(name: str) -> Callable[[Any, Any], Any]:
        def compare(self: Any, other: Any) -> Any:
            holds = getattr(self, given)(other)  # type: ignore
            if holds is NotImplemented:
                return holds
            return name[3] == 'e' if self == other else bool(holds) == (name[2] == given[2])

        return compare

    for name in names:
        if not hasattr(cls, name):  # type: ignore
            setattr(cls, name, derived(name))  # type: ignore
    return cls
