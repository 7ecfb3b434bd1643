from typing import Any

from ..helpers.byte_arrays import bytearray as bytearray
from .sys import sys_exit


def callable(value: object) -> bool:
    kinds = ('function', 'builtin_function_or_method', 'method', 'type', 'partial', '_lru_cache_wrapper')
    return type(value).__name__.split('.')[-1] in kinds or hasattr(type(value), '__call__')  # type: ignore


def ascii(value: object) -> str:
    def escaped(code: int) -> str:
        return f'\\x{code:02x}' if code < 0x100 else f'\\u{code:04x}' if code < 0x10000 else f'\\U{code:08x}'

    return ''.join([character if ord(character) < 128 else escaped(ord(character)) for character in repr(value)])


def aiter(source: Any) -> Any:
    return source.__aiter__()


async def anext(source: Any, *default: Any) -> Any:
    try:
        return await source.__anext__()
    except StopIteration:
        if len(default) == 0:
            raise
        return default[0]


exit = sys_exit
quit = sys_exit


IOError = OSError
EnvironmentError = OSError
GeneratorExit = KeyboardInterrupt
StopAsyncIteration = StopIteration


class BufferError(Exception):
    pass


class EOFError(Exception):
    pass


class SystemError(Exception):
    pass


class ReferenceError(Exception):
    pass


class FloatingPointError(ArithmeticError):
    pass


class InterruptedError(OSError):
    pass


class ConnectionError(OSError):
    pass


class BrokenPipeError(ConnectionError):
    pass


class ConnectionRefusedError(ConnectionError):
    pass


class ConnectionResetError(ConnectionError):
    pass


class Warning(Exception):
    pass


class UserWarning(Warning):
    pass


class DeprecationWarning(Warning):
    pass


class RuntimeWarning(Warning):
    pass
