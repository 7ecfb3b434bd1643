import hashlib
from typing import Any


class HMAC:
    def __init__(self, key: bytes, msg: bytes | None = None, digestmod: Any = '') -> None:
        if not isinstance(key, bytes):
            raise TypeError(f'key: expected bytes or bytearray, but got {type(key).__name__!r}')
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        self._hash: Any = (lambda data: hashlib.new(digestmod, data)) if isinstance(digestmod, str) else digestmod
        sample = self._hash(b'')
        self.name, self.digest_size, self.block_size = f'hmac-{sample.name}', sample.digest_size, sample.block_size
        self._key = (self._hash(key).digest() if len(key) > self.block_size else key).ljust(self.block_size, b'\0')
        self._inner = self._hash(bytes([byte ^ 0x36 for byte in self._key]) + (msg or b''))

    def update(self, msg: bytes) -> None:
        self._inner.update(msg)

    def copy(self) -> Any:
        made = HMAC(self._key, None, self._hash)
        made._inner = self._inner.copy()
        return made

    def digest(self) -> bytes:
        return self._hash(bytes([byte ^ 0x5C for byte in self._key]) + self._inner.digest()).digest()

    def hexdigest(self) -> str:
        return self.digest().hex()


def hmac_new(key: bytes, msg: bytes | None = None, digestmod: Any = '') -> HMAC:
    return HMAC(key, msg, digestmod)


def hmac_digest(key: bytes, msg: bytes, digest: Any) -> bytes:
    return HMAC(key, msg, digest).digest()


def compare_digest(a: Any, b: Any) -> bool:
    """It looks at every byte, wherever the first difference is."""
    if isinstance(a, str) != isinstance(b, str):
        raise TypeError("a bytes-like object is required, not 'str'")
    if isinstance(a, str) and not (a + b).isascii():
        raise TypeError('comparing strings with non-ASCII characters is not supported')
    one, other = (a.encode(), b.encode()) if isinstance(a, str) else (a, b)
    return sum([x ^ y for x, y in zip(one, other)]) == 0 and len(one) == len(other)
