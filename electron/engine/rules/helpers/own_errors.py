# Exception classes. Monty raises only builtin exceptions, so each of a program's own travels in one: its carrier.
from typing import Any

from .objects import is_instance


class OwnBaseError:
    """The base of this program's exceptions. `_stands_for_` has the builtin bases that a class would have had."""

    _stands_for_: Any = (BaseException,)
    __cause__: Any = None
    __context__: Any = None
    __suppress_context__: Any = False
    __traceback__: Any = None
    args: tuple[Any, ...]

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        error = object.__new__(cls)
        object.__setattr__(error, 'args', args)
        return error

    def __init__(self, *args: Any) -> None:
        object.__setattr__(self, 'args', args)

    def __str__(self) -> str:
        if len(self.args) == 1:
            return repr(self.args[0]) if is_instance(self, KeyError) else str(self.args[0])
        return str(self.args) if self.args else ''

    def __repr__(self) -> str:
        return f'{type(self).__name__}({", ".join([repr(each) for each in self.args])})'

    def with_traceback(self, traceback: object) -> Any:
        return self

    def add_note(self, note: str) -> None:
        self.__notes__ = [*getattr(self, '__notes__', []), note]  # type: ignore


class OwnError(OwnBaseError):
    _stands_for_: Any = (Exception,)


def builtin_error(kind: Any, *args: Any) -> Any:
    """A builtin exception whose arguments are not just one string."""
    code = args[0] if len(args) == 1 else args or None
    return type(kind.__name__, (OwnBaseError,), {'_stands_for_': (kind,), 'code': code, 'value': code})(*args)


carried_errors: dict[int, tuple[BaseException, OwnBaseError]] = {}

# The carrier that has been raised and not yet caught, if there is one.
raised_carriers: list[BaseException] = []


def as_builtin(error: Any) -> Any:
    """What to raise in place of one of this program's exceptions."""
    error = error() if isinstance(error, type) else error
    if not isinstance(error, OwnBaseError):
        return error
    kind = error._stands_for_[0]
    # A KeyError quotes its text itself.
    carrier = kind(str(error.args[0]) if kind is KeyError and len(error.args) == 1 else OwnBaseError.__str__(error))
    if len(carried_errors) >= 1000:
        carried_errors.pop(next(iter(carried_errors)))
    carried_errors[id(carrier)] = (carrier, error)
    raised_carriers[:] = [carrier]
    return carrier


def as_raised(caught: Any) -> Any:
    """The program's own exception, if that is what the caught one carries."""
    # One that has passed through a builtin, such as `sorted`, arrives as a copy.
    for carrier in raised_carriers if id(caught) not in carried_errors else []:
        if repr(carrier) == repr(caught):
            carried_errors[id(caught)] = (caught, carried_errors[id(carrier)][1])
    if id(caught) not in carried_errors:
        return caught
    error = carried_errors[id(caught)][1]
    cause, context = [carried_errors.get(id(link), (link, link))[1] for link in (caught.__cause__, caught.__context__)]
    if cause is not None:
        object.__setattr__(error, '__cause__', cause)
    if context is not None and context is not error:
        object.__setattr__(error, '__context__', context)
    object.__setattr__(error, '__suppress_context__', error.__suppress_context__ or caught.__suppress_context__)
    return error


def current_error() -> Any:
    try:
        raise
    except BaseException as caught:
        return caught


def catching(*classes: Any) -> Any:
    """For an `except` clause: it gives a class that matches if the exception is one of these."""
    if not is_instance(as_raised(current_error()), classes):
        return ()
    raised_carriers.clear()
    return BaseException


def raised_again() -> Any:
    """For a bare `raise`."""
    caught = current_error()
    raised_carriers[:] = [caught] if id(caught) in carried_errors else []
    return caught


def exit_details(kind: Any, error: Any) -> tuple[Any, Any]:
    """What `__exit__` would be given in CPython."""
    own = as_raised(error)
    return (kind if own is error else type(own)), own


class exiting:
    """Ends the snippet quietly at a `sys.exit` that says all went well."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        return kind is SystemExit and str(error) in ('', '0', 'None', 'False')
