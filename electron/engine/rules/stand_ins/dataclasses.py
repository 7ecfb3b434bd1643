from copy import deepcopy
from typing import Any, Callable


def _taken_apart(value: Any, build: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    """A deep copy in which `build` has made something else of each dataclass's fields."""
    if hasattr(type(value), '__dataclass_fields__'):  # type: ignore
        pairs = [(name, getattr(value, name)) for name in value.__dataclass_fields__]  # type: ignore
        return build([(name, _taken_apart(item, build)) for name, item in pairs])
    if isinstance(value, dict):
        return {key: _taken_apart(item, build) for key, item in value.items()}
    if not isinstance(value, (list, tuple)):
        return deepcopy(value)
    items = [_taken_apart(item, build) for item in value]
    kind: Any = type(value)
    return kind(items) if kind in (list, tuple) else kind(*items)


def asdict(obj: Any, *, dict_factory: Callable[[Any], Any] = dict) -> dict[str, Any]:
    return _taken_apart(obj, dict_factory)


def astuple(value: Any) -> tuple[Any, ...]:
    return _taken_apart(value, lambda pairs: tuple([item for _, item in pairs]))


def fields(value: Any) -> tuple[Any, ...]:
    return tuple(value.__dataclass_fields__.values())


def replace[T](_obj: T, **changes: Any) -> T:
    given = getattr(_obj, '_init_fields_', _obj.__dataclass_fields__)  # type: ignore
    kept = {name: getattr(_obj, name) for name in given if name not in changes}  # type: ignore
    return type(_obj)(**{**kept, **changes})
