# Bases for subclasses of builtin types, which Monty does not allow. Each instance keeps a real value in `_wrapped`.
from functools import partial
from typing import Any, Callable

from .special_methods import format_of


def unwrapped(value: Any) -> Any:
    """The builtin value itself, for a function that takes nothing else."""
    return value._plain() if hasattr(type(value), '_plain') else value  # type: ignore


def unwrapped_throughout(value: Any) -> Any:
    plain = unwrapped(value)
    if type(plain) in (list, tuple, set) or (plain is not value and isinstance(plain, tuple)):
        return (tuple if isinstance(plain, tuple) else type(plain))([unwrapped_throughout(item) for item in plain])
    if type(plain) is dict:
        return {unwrapped(key): unwrapped_throughout(item) for key, item in plain.items()}
    return plain


def forwarding[T](methods: str, operators: str = '') -> Callable[[T], T]:
    """Gives a class these methods of the value that it keeps, and these operators, as in `add:+`."""

    def method(code: str) -> Any:
        function = eval(f'lambda own, *args, **kwargs: {code}')
        return lambda self, *args, **kwargs: function(self._wrapped, *[unwrapped(each) for each in args], **kwargs)

    def keeping(name: str) -> Any:
        function = eval(f'lambda own, *args, **kwargs: own.{name}(*args, **kwargs)')
        return lambda self, *args, **kwargs: function(self._wrapped, *args, **kwargs)

    def decorate(cls: Any) -> Any:
        for name in methods.split():
            # A collection must keep the very object that it is given.
            setattr(cls, name, method(f'own.{name}(*args, **kwargs)') if cls._kind is str else keeping(name))  # type: ignore
        for name, sign in [pair.split(':') for pair in operators.split()]:
            setattr(cls, f'__{name}__', method(f'own {sign} args[0]'))  # type: ignore
            setattr(cls, f'__r{name}__', method(f'args[0] {sign} own'))  # type: ignore
        return cls

    return decorate


class _Wrapper:
    # The type of the value that is kept.
    _kind: Any
    _wrapped: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        is_filled_later = cls._kind in (dict, list, set)
        value = cls._kind() if is_filled_later else cls._kind(*args, **kwargs)
        object.__setattr__(self, '_wrapped', value)
        return self

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if self._kind in (dict, set):
            self._wrapped.update(*[unwrapped(each) for each in args], **kwargs)
        elif self._kind is list:
            self._wrapped[:] = list(*args)

    def _plain(self) -> Any:
        return self._wrapped

    def __eq__(self, other: object) -> bool:
        return self._wrapped == unwrapped(other)

    def __hash__(self) -> int:
        return hash(self._wrapped)

    def __repr__(self) -> str:
        text = repr(self._wrapped)
        if self._kind is set:
            return f'{type(self).__name__}({text if self._wrapped else ""})'
        is_named = self._kind not in (dict, list, tuple, str, int, float)
        return type(self).__name__ + text[text.index('(') :] if is_named else text


# The checker cannot see the methods that `forwarding` adds.
Wrapper: Any = _Wrapper


class _Collection(Wrapper):
    def __len__(self) -> int:
        return len(self._wrapped)

    def __iter__(self) -> Any:
        return iter(self._wrapped)

    def __contains__(self, item: Any) -> bool:
        return item in self._wrapped


class _Indexed(_Collection):
    def __getitem__(self, key: Any) -> Any:
        return self._wrapped[key]

    def __reversed__(self) -> Any:
        return iter(reversed(self._wrapped))


class _Ordered(Wrapper):
    def __lt__(self, other: Any) -> bool:
        return self._wrapped < unwrapped(other)

    def __le__(self, other: Any) -> bool:
        return self._wrapped <= unwrapped(other)

    def __gt__(self, other: Any) -> bool:
        return self._wrapped > unwrapped(other)

    def __ge__(self, other: Any) -> bool:
        return self._wrapped >= unwrapped(other)


@forwarding('clear copy get items keys pop popitem setdefault values', 'or:|')
class DictBase(_Indexed):
    _kind: Any = dict
    _stands_for_: Any = (dict,)

    def __init_subclass__(cls) -> None:
        def fromkeys(keys: Any, value: Any = None) -> Any:
            made = cls()
            for key in keys:
                made[key] = value
            return made

        cls.fromkeys = partial(fromkeys)

    def __getitem__(self, key: Any) -> Any:
        if key not in self._wrapped and hasattr(type(self), '__missing__'):  # type: ignore
            return self.__missing__(key)
        return self._wrapped[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._wrapped[key] = value

    def __delitem__(self, key: Any) -> None:
        self._wrapped.pop(key)

    def __ior__(self, other: Any) -> Any:
        self._wrapped.update(unwrapped(other))
        return self

    def update(self, *args: Any, **kwargs: Any) -> None:
        self._wrapped.update(*[unwrapped(each) for each in args], **kwargs)


class DefaultDictBase(DictBase):
    def __init__(self, default_factory: Any = None, *args: Any, **kwargs: Any) -> None:
        object.__setattr__(self, 'default_factory', default_factory)
        DictBase.update(self, *args, **kwargs)

    def __missing__(self, key: Any) -> Any:
        self[key] = value = self._wrapped[key] if self.default_factory is None else self.default_factory()
        return value

    def __repr__(self) -> str:
        return f'{type(self).__name__}({self.default_factory!r}, {self._wrapped!r})'


@forwarding('append clear copy count extend index insert pop remove reverse sort', 'add:+ mul:*')
class ListBase(_Indexed, _Ordered):
    _kind: Any = list
    _stands_for_: Any = (list,)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._wrapped[key] = value

    def __delitem__(self, key: Any) -> None:
        places = list(range(len(self._wrapped)))[key]
        for place in sorted(places, reverse=True) if isinstance(key, slice) else [places]:
            self._wrapped.pop(place)

    def __iadd__(self, other: Any) -> Any:
        self._wrapped.extend(list(other))
        return self

    def __imul__(self, times: int) -> Any:
        self._wrapped *= times
        return self


@forwarding('count index', 'add:+ mul:*')
class TupleBase(_Indexed, _Ordered):
    _kind: Any = tuple
    _stands_for_: Any = (tuple,)


class NamedTupleBase(TupleBase):
    """`_kind` is the named tuple that the class would have had as its base."""

    def __init_subclass__(cls) -> None:
        cls._fields = cls.__match_args__ = cls._kind._fields
        cls._field_defaults = cls._kind._field_defaults
        cls._make = partial(lambda items: NamedTupleBase.__new__(cls, *items))

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = TupleBase.__new__(cls, *args, **kwargs)
        for name, value in self._asdict().items():
            object.__setattr__(self, name, value)
        return self

    def _asdict(self) -> dict[str, Any]:
        return self._wrapped._asdict()

    def _replace(self, **changes: Any) -> Any:
        return type(self)._make(self._wrapped._replace(**changes))


@forwarding(
    'add clear copy difference discard intersection isdisjoint issubset issuperset pop remove '
    'symmetric_difference union update',
    'or:| and:& sub:- xor:^',
)
class SetBase(_Collection, _Ordered):
    _kind: Any = set
    _stands_for_: Any = (set,)

    def __ior__(self, other: Any) -> Any:
        self._wrapped.update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        self._wrapped -= unwrapped(other)
        return self


@forwarding(
    """capitalize casefold center count encode endswith expandtabs find format index isalnum isalpha isascii isdecimal
    isdigit isidentifier islower isnumeric isspace istitle isupper join ljust lower lstrip partition removeprefix
    removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title
    upper zfill""",
    'add:+ mul:* mod:%',
)
class StrBase(_Indexed, _Ordered):
    _kind: Any = str
    _stands_for_: Any = (str,)

    def __contains__(self, item: Any) -> bool:
        return unwrapped(item) in self._wrapped

    def __str__(self) -> str:
        return self._wrapped

    def __format__(self, spec: str) -> str:
        return format_of(self._wrapped, spec) if spec else str(self)


@forwarding('', 'add:+ sub:- mul:* truediv:/ floordiv:// mod:% pow:**')
class FloatBase(_Ordered):
    _kind: Any = float
    _stands_for_: Any = (float,)

    def __bool__(self) -> bool:
        return bool(self._wrapped)

    def __int__(self) -> int:
        return int(self._wrapped)

    def __float__(self) -> float:
        return float(self._wrapped)

    def __neg__(self) -> Any:
        return -self._wrapped

    def __abs__(self) -> Any:
        return abs(self._wrapped)

    def __round__(self, *digits: int) -> Any:
        return round(self._wrapped, *digits)

    def __format__(self, spec: str) -> str:
        return format_of(self._wrapped, spec) if spec else str(self)


@forwarding('bit_length bit_count', 'and:& or:| xor:^ lshift:<< rshift:>>')
class IntBase(FloatBase):
    _kind: Any = int
    _stands_for_: Any = (int,)

    def __index__(self) -> int:
        return self._wrapped


def unwrapped_tuple(value: Any) -> Any:
    """For the right of `%`, where only a tuple is taken apart."""
    return tuple(value) if isinstance(unwrapped(value), tuple) else value
