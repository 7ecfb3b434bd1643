def callable(value: object) -> bool:
    kinds = ('function', 'builtin_function_or_method', 'method', 'type', 'partial', '_lru_cache_wrapper')
    return type(value).__name__.split('.')[-1] in kinds or hasattr(value, '__call__')  # type: ignore


def ascii(value: object) -> str:
    def escaped(code: int) -> str:
        return f'\\x{code:02x}' if code < 0x100 else f'\\u{code:04x}' if code < 0x10000 else f'\\U{code:08x}'

    return ''.join([character if ord(character) < 128 else escaped(ord(character)) for character in repr(value)])


IOError = OSError


class BufferError(Exception):
    pass


class EOFError(Exception):
    pass


class ConnectionError(OSError):
    pass
