# Reading, setting and deleting an attribute by CPython's rules: descriptors, `__getattr__` and its kin, and `__dict__`.
from copy import copy
from typing import Any, Callable

from .functions import bound, function_attributes, is_function, name_of
from .objects import MISSING, Sentinel


def vars_of(owner: Any) -> Any:
    """`vars(owner)`. A class that says `_has_dict_` keeps its instances' attributes in a dict as well."""
    if is_function(owner):
        return function_attributes.setdefault(owner, {})
    if not hasattr(type(owner), '_has_dict_'):  # type: ignore
        raise TypeError('vars() argument must have __dict__ attribute')
    if not hasattr(owner, '_copied_'):  # type: ignore
        # The `__init__` that a dataclass is given sets its fields directly.
        fields = {name: getattr(owner, name, MISSING) for name in getattr(owner, '__dataclass_fields__', ())}  # type: ignore
        fields = {} if any([each is MISSING for each in fields.values()]) else fields
        object.__setattr__(owner, '__dict__', fields)
        # The attributes that Monty has a copy of, which is out of date once the dict has been changed.
        object.__setattr__(owner, '_copied_', set(fields))
    return owner.__dict__


def _builtin_method(owner: Any, name: str) -> Any:
    """On Monty a method of a builtin type exists only while it is being called."""
    if isinstance(owner, (str, bytes, list, tuple, dict, set, frozenset)) and name.isidentifier():
        method = eval(f'lambda owner, *args, **kwargs: owner.{name}(*args, **kwargs)')
        try:
            method(owner[:0] if isinstance(owner, tuple) else type(owner)())
        except AttributeError:
            return MISSING
        except Exception:
            pass
        return bound(method, owner)
    return MISSING


def _in_class(cls: Any, name: str) -> Any:
    value = getattr(cls, name, MISSING)  # type: ignore
    # One that has been deleted uncovers a base's.
    for base in cls.__mro__[1:] if value is MISSING and hasattr(cls, name) else ():  # type: ignore
        value = getattr(base, name, MISSING) if value is MISSING else value  # type: ignore
    return value


def _no_attribute(owner: Any, name: str) -> AttributeError:
    holder = f'type object {owner.__name__!r}' if isinstance(owner, type) else f'{type(owner).__name__!r} object'
    return AttributeError(f'{holder} has no attribute {name!r}')


def find_attribute(owner: Any, name: str) -> Any:
    """`object.__getattribute__`."""
    cls = type(owner)
    if is_function(owner):
        given = {'__name__': name_of(owner), '__doc__': None, '__module__': '__main__', '__call__': owner}
        given['__get__'] = lambda instance, cls=None: owner if instance is None else bound(owner, instance)
        value = vars_of(owner).get(name, given.get(name, MISSING))
    elif isinstance(owner, type):
        value = _in_class(owner, name)
        value = value.__get__(None, owner) if hasattr(type(value), '__get__') else value  # type: ignore
    else:
        shared = (
            MISSING if name in ('__name__', '__qualname__', '__mro__', '__bases__', 'mro') else _in_class(cls, name)
        )
        kind = type(shared)
        if hasattr(kind, '__get__') and (hasattr(kind, '__set__') or hasattr(kind, '__delete__')):  # type: ignore
            return shared.__get__(owner, cls)
        value = getattr(owner, name, MISSING)  # type: ignore
        if hasattr(cls, '_has_dict_'):  # type: ignore
            own = vars_of(owner)
            value = own if name == '__dict__' else own.get(name, MISSING if name in owner._copied_ else value)
        if value is MISSING or (value is shared and not is_function(value)):
            value = _builtin_method(owner, name) if shared is MISSING else bound(shared, owner)
    if value is MISSING:
        raise _no_attribute(owner, name)
    return value


def get_attribute(owner: Any, name: str, *default: Any) -> Any:
    """`getattr`, which on Monty knows nothing of descriptors or `__getattr__`."""
    cls: Any = type(owner)
    try:
        try:
            has_hook = hasattr(cls, '__getattribute__')  # type: ignore
            return cls.__getattribute__(owner, name) if has_hook else find_attribute(owner, name)
        except AttributeError:
            if not hasattr(cls, '__getattr__'):  # type: ignore
                raise
        return owner.__getattr__(name)
    except AttributeError:
        if len(default) == 0:
            raise
        return default[0]


def has_attribute(owner: Any, name: str) -> bool:
    return get_attribute(owner, name, MISSING) is not MISSING


def with_attribute(owner: Any, name: str) -> Any:
    """An object on which Monty finds the method that CPython would. That is `owner`, if it is of a builtin type."""
    if not (is_function(owner) or hasattr(owner, '__class__')):  # type: ignore
        return owner
    holder = Sentinel()
    object.__setattr__(holder, name, get_attribute(owner, name))
    return holder


def store_attribute(owner: Any, name: str, value: Any, write: Callable[..., Any] = object.__setattr__) -> None:
    """`object.__setattr__`."""
    shared: Any = getattr(type(owner), name, MISSING)  # type: ignore
    if is_function(owner):
        vars_of(owner)[name] = value
    elif hasattr(type(shared), '__set__'):  # type: ignore
        shared.__set__(owner, value)
    elif hasattr(type(owner), '_has_dict_') and name != '__class__':  # type: ignore
        own = vars_of(owner)
        write(owner, name, value)
        if name != '__dict__':
            own[name] = value
            owner._copied_.add(name)
    else:
        write(owner, name, value)
        # Only this tells such an attribute from the class's.
        if value is shared and hasattr(owner, '__class__'):  # type: ignore
            object.__setattr__(owner, f'_own_{name}', True)


def set_attribute(owner: Any, name: str, value: Any) -> None:
    """`setattr`, which on Monty knows nothing of descriptors or `__setattr__`."""
    if getattr(type(owner), '__setattr__', object.__setattr__) is object.__setattr__:  # type: ignore
        store_attribute(owner, name, value, setattr)  # type: ignore
    else:
        owner.__setattr__(name, value)


def remove_attribute(owner: Any, name: str) -> None:
    """`object.__delattr__`. Monty cannot take an attribute away, so it is left as `MISSING`."""
    shared = getattr(type(owner), name, MISSING)  # type: ignore
    if hasattr(type(shared), '__delete__'):  # type: ignore
        return shared.__delete__(owner)
    if is_function(owner) or hasattr(type(owner), '_has_dict_'):  # type: ignore
        value = vars_of(owner).pop(name, MISSING)
    else:
        value = getattr(owner, name, MISSING)  # type: ignore
        is_marked = hasattr(owner, f'_own_{name}') or name in getattr(owner, '__dataclass_fields__', ())  # type: ignore
        if (value is shared and not is_marked) or (is_function(shared) and not is_function(value)):
            value = MISSING
    if value is MISSING:
        raise _no_attribute(owner, name)
    if not is_function(owner):
        setattr(owner, name, MISSING)  # type: ignore


def delete_attribute(owner: Any, name: str) -> None:
    """`del owner.name`."""
    if hasattr(type(owner), '__delattr__'):  # type: ignore
        type(owner).__delattr__(owner, name)
    else:
        remove_attribute(owner, name)


class Attributes:
    """`Attributes(owner)['name']` can be assigned to wherever `owner.name` can."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, name: str) -> Any:
        return get_attribute(self.owner, name)

    def __setitem__(self, name: str, value: Any) -> None:
        set_attribute(self.owner, name, value)


def copy_object[T](original: T) -> T:
    """`copy.copy`, which would let the two objects share the dict or the builtin value that they keep."""
    made: Any = copy(original)
    for name in ('__dict__', '_wrapped') if made is not original and not hasattr(made, '__copy__') else ():  # type: ignore
        if hasattr(made, name):  # type: ignore
            object.__setattr__(made, name, copy(getattr(made, name)))  # type: ignore
    return made


def naming_descriptors[T](*names: str) -> Callable[[T], T]:
    """Calls `__set_name__`, as CPython does when it makes a class."""

    def decorate(cls: Any) -> Any:
        for name in names:
            if hasattr(type(getattr(cls, name)), '__set_name__'):  # type: ignore
                getattr(cls, name).__set_name__(cls, name)  # type: ignore
        return cls

    return decorate
