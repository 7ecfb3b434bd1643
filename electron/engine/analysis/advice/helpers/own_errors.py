# Exception classes. Monty raises only builtin exceptions, so each of a program's own travels in one.
from typing import Any


class OwnError:
    """The base of this program's exceptions. Each travels in a builtin one, of the class `raised_as`."""

    raised_as: Any = Exception
    args: tuple[Any, ...]

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        error = object.__new__(cls)
        object.__setattr__(error, 'args', args)
        return error

    def __init__(self, *args: Any) -> None:
        self.args = args

    def __str__(self) -> str:
        if len(self.args) == 1:
            return repr(self.args[0]) if self.raised_as is KeyError else str(self.args[0])
        return str(self.args) if self.args else ''

    def __repr__(self) -> str:
        return f'{type(self).__name__}({", ".join([repr(each) for each in self.args])})'


carried_errors: list[tuple[BaseException, OwnError]] = []


def as_builtin(error: Any) -> BaseException:
    """What to raise in place of one of this program's exceptions."""
    if type(error) is type(Exception):
        error = error()
    if not isinstance(error, OwnError):
        return error
    # A KeyError quotes its text itself.
    carrier = error.raised_as(str(error.args[0] if error.raised_as is KeyError and error.args else error))
    carried_errors[:] = [(carrier, error), *carried_errors[:99]]
    return carrier


def as_raised(caught: BaseException) -> Any:
    """The program's own exception, if that is what was caught."""
    same = [error for carrier, error in carried_errors if carrier is caught]
    # One that has passed through a builtin, such as `list`, is a copy.
    alike = [error for carrier, error in carried_errors[:1] if repr(carrier) == repr(caught)]
    return [*same, *alike, caught][0]


def catching(*classes: Any) -> Any:
    """For an `except` clause that names this program's exceptions."""
    try:
        raise
    except BaseException as caught:
        return BaseException if isinstance(caught, classes) or isinstance(as_raised(caught), classes) else ()


def is_error(value: Any, classes: Any) -> bool:
    """`isinstance`, where one of this program's exceptions and the builtin one that carries it count as one."""
    if isinstance(value, OwnError):
        return isinstance(value, classes) or isinstance(value.raised_as(), classes)
    return isinstance(value, classes) or (isinstance(value, BaseException) and isinstance(as_raised(value), classes))
