# An enum as a plain class, with one instance for each member.
from typing import Any, Callable


class Enum:
    """Calling the class with a value finds its member."""

    name: str
    value: Any
    members: list[Any]
    members_and_values: list[Any]
    __members__: dict[str, Any]

    def __new__(cls, value: Any) -> Any:
        found = [member for member in cls.members if member is value or member.value == value]
        member = found[0] if found else cls._missing_(cls, value)
        if member is None:
            raise ValueError(f'{value!r} is not a valid {cls.__name__}')
        return member

    def __init__(self, *args: Any) -> None:
        pass

    def _missing_(cls: Any, value: Any) -> Any:
        return None

    def __repr__(self) -> str:
        return f'<{type(self).__name__}.{self.name}: {self.value!r}>'

    def __str__(self) -> str:
        return f'{type(self).__name__}.{self.name}'


class ValueEnum(Enum):
    """Its members equal their values."""

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, ValueEnum) else other)

    def __hash__(self) -> int:
        return hash(self.value)


class StrEnum(ValueEnum):
    automatic_value = 'name'

    def __str__(self) -> str:
        return self.value


class IntEnum(ValueEnum):
    def __str__(self) -> str:
        return str(self.value)

    def __index__(self) -> int:
        return self.value

    def __int__(self) -> int:
        return self.value

    def __add__(self, other: Any) -> Any:
        return self.value + other

    def __radd__(self, other: Any) -> Any:
        return other + self.value

    def __sub__(self, other: Any) -> Any:
        return self.value - other

    def __rsub__(self, other: Any) -> Any:
        return other - self.value

    def __mul__(self, other: Any) -> Any:
        return self.value * other

    def __rmul__(self, other: Any) -> Any:
        return other * self.value

    def __lt__(self, other: Any) -> bool:
        return self.value < (other.value if isinstance(other, Enum) else other)

    def __le__(self, other: Any) -> bool:
        return self.value <= (other.value if isinstance(other, Enum) else other)

    def __gt__(self, other: Any) -> bool:
        return self.value > (other.value if isinstance(other, Enum) else other)

    def __ge__(self, other: Any) -> bool:
        return self.value >= (other.value if isinstance(other, Enum) else other)


def auto() -> Any:
    return auto


def with_members[T](*names: str) -> Callable[[T], T]:
    """Turns these attributes of a class into its members."""

    def decorate(cls: Any) -> Any:
        cls.members, cls.__members__ = [], {}
        for name in names:
            value = getattr(cls, name)  # type: ignore
            if value is auto:
                is_named = hasattr(cls, 'automatic_value')  # type: ignore
                value = name.lower() if is_named else max([each.value for each in cls.members], default=0) + 1
            member: Any = next(iter([each for each in cls.members if each.value == value]), None)
            if member is None:
                member = object.__new__(cls)
                member.name, member.value = name, value
                cls.__init__(member, *(value if isinstance(value, tuple) else [value]))
                cls.members.append(member)
            cls.__members__[name] = member
            setattr(cls, name, member)  # type: ignore
        cls.members_and_values = cls.members + [each.value for each in cls.members]
        # Finding a member must not set it up again.
        cls.__init__ = Enum.__init__
        return cls

    return decorate
