# An enum as a plain class, with one instance for each member.
from typing import Any, Callable


class Enum:
    name: str
    value: Any
    _members_: list[Any]
    __members__: dict[str, Any]

    def __new__(cls, *args: Any) -> Any:
        return object.__new__(cls)

    def __init__(self, *args: Any) -> None:
        pass

    def __repr__(self) -> str:
        return f'<{type(self).__name__}.{self.name}: {self.value!r}>'

    def __str__(self) -> str:
        return f'{type(self).__name__}.{self.name}'

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self


class IntEnum(int, Enum):
    def __str__(self) -> str:
        return str(self.value)


class StrEnum(str, Enum):
    _automatic_ = 'name'

    def __str__(self) -> str:
        return self.value


class Flag(Enum):
    _automatic_ = 'bit'

    def _combined_(self, value: int) -> Any:
        cls: Any = type(self)
        if value & ~sum([each.value for each in cls._members_]):
            return None
        member = object.__new__(cls)
        member.value = member._value_ = value
        member.name = '|'.join([each.name for each in cls._members_ if each.value & value]) or None
        return cls._by_value_.setdefault(value, member)

    def __or__(self, other: Any) -> Any:
        return type(self)(self.value | other.value)

    def __and__(self, other: Any) -> Any:
        return type(self)(self.value & other.value)

    def __xor__(self, other: Any) -> Any:
        return type(self)(self.value ^ other.value)

    def __invert__(self) -> Any:
        return type(self)(sum([each.value for each in self._members_]) & ~self.value)

    def __contains__(self, other: Any) -> bool:
        return self.value & other.value == other.value

    def __iter__(self) -> Any:
        return iter([each for each in self._members_ if each.value & self.value])

    def __len__(self) -> int:
        return self.value.bit_count()

    def __repr__(self) -> str:
        return Enum.__repr__(self) if self.name else f'<{type(self).__name__}: {self.value}>'

    def __str__(self) -> str:
        return Enum.__str__(self) if self.name else f'{type(self).__name__}({self.value})'


def auto() -> Any:
    return auto


def unique[T](enumeration: T) -> T:
    cls: Any = enumeration
    aliases = [f'{name} -> {member.name}' for name, member in cls.__members__.items() if name != member.name]
    if aliases:
        raise ValueError(f'duplicate values found in <enum {cls.__name__!r}>: {", ".join(aliases)}')
    return enumeration


def _member_for(cls: Any, value: Any) -> Any:
    for member in [*cls.__members__.values(), *cls._by_value_.values()]:
        if member is value or member.value == value:
            return member
    found = cls._members_[0]._combined_(value) if hasattr(cls, '_combined_') else None  # type: ignore
    if found is None and hasattr(cls, '_missing_'):  # type: ignore
        found = cls._missing_(value)
    if found is None:
        raise ValueError(f'{value!r} is not a valid {cls.__name__}')
    return found


def _automatic_value(cls: Any, name: str) -> Any:
    values = [each.value for each in cls.__members__.values()]
    if hasattr(cls, '_generate_next_value_'):  # type: ignore
        return cls._generate_next_value_(name, 1, len(values), values)
    kind = getattr(cls, '_automatic_', '')  # type: ignore
    return (
        name.lower()
        if kind == 'name'
        else 2 ** max([0, *values]).bit_length()
        if kind == 'bit'
        else max([0, *values]) + 1
    )


def with_members[T](*names: str) -> Callable[[T], T]:
    """Turns these attributes of a class into its members. Calling the class then finds one by its value."""

    def decorate(cls: Any) -> Any:
        cls._members_, cls._by_value_, cls.__members__ = [], {}, {}
        for name in names:
            value = getattr(cls, name)  # type: ignore
            value = _automatic_value(cls, name) if value is auto else value
            args = value if isinstance(value, tuple) else (value,)
            member = cls.__new__(cls, *args)
            member.name = member._name_ = name
            member._value_ = getattr(member, '_value_', getattr(member, '_wrapped', value))  # type: ignore
            cls.__init__(member, *args)
            member.value = member._value_
            member = [*[each for each in cls.__members__.values() if each.value == member.value], member][0]
            if member.name == name and not (hasattr(cls, '_combined_') and member.value.bit_count() != 1):  # type: ignore
                cls._members_.append(member)
            cls.__members__[name] = member
            setattr(cls, name, member)  # type: ignore
        # In CPython an enum's own methods come before those of a builtin base.
        for name in ('__repr__', '__str__', '__copy__', '__deepcopy__'):
            for base in cls.__mro__:
                if (
                    hasattr(base, '_kind')  # type: ignore
                    and Enum not in base.__mro__
                    and getattr(cls, name) is getattr(base, name, None)  # type: ignore
                ):
                    setattr(cls, name, getattr(Enum, name))  # type: ignore
        cls.__new__, cls.__init__ = _member_for, Enum.__init__
        return cls

    return decorate


def make_enum(base: Any, name: str, names: Any, start: int = 1) -> Any:
    """`Enum('Colour', 'RED GREEN')`."""
    given = (
        names.replace(',', ' ').split()
        if isinstance(names, str)
        else list(names.items() if isinstance(names, dict) else names)
    )
    is_counted = not hasattr(base, '_automatic_')  # type: ignore
    pairs = [
        (each, start + at if is_counted else auto) if isinstance(each, str) else each for at, each in enumerate(given)
    ]
    return with_members(*[key for key, _ in pairs])(type(name, (base,), dict(pairs)))


def members_of(value: Any) -> Any:
    """An enum's members, since Monty cannot loop over a class. Any other value is given back."""
    return value._members_ if isinstance(value, type) and hasattr(value, '_members_') else value  # type: ignore


def members_by_name(value: Any) -> Any:
    return value.__members__ if members_of(value) is not value else value


def members_and_values(value: Any) -> Any:
    return [*value._members_, *[each.value for each in value._members_]] if members_of(value) is not value else value
