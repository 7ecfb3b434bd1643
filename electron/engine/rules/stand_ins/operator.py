from typing import Any, Callable


def itemgetter(*keys: Any) -> Callable[[Any], Any]:
    return lambda value: value[keys[0]] if len(keys) == 1 else tuple([value[key] for key in keys])


def attrgetter(*paths: str) -> Callable[[Any], Any]:
    def follow(value: Any, path: str) -> Any:
        for name in path.split('.'):
            value = getattr(value, name)  # type: ignore
        return value

    return lambda value: follow(value, paths[0]) if len(paths) == 1 else tuple([follow(value, each) for each in paths])


def methodcaller(name: str, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
    # On Monty a builtin type's method cannot be read, only called.
    call = eval(f'lambda value, args, kwargs: value.{name}(*args, **kwargs)')
    return lambda value: getattr(value, name)(*args, **kwargs) if hasattr(value, name) else call(value, args, kwargs)  # type: ignore


def operator_abs(a: Any) -> Any:
    return abs(a)


def setitem(a: Any, b: Any, c: Any) -> None:
    a[b] = c


def iadd(a: Any, b: Any) -> Any:
    a += b
    return a


def add(a: Any, b: Any) -> Any:
    return a + b


def sub(a: Any, b: Any) -> Any:
    return a - b


def mul(a: Any, b: Any) -> Any:
    return a * b


def truediv(a: Any, b: Any) -> Any:
    return a / b


def floordiv(a: Any, b: Any) -> Any:
    return a // b


def mod(a: Any, b: Any) -> Any:
    return a % b


def operator_pow(a: Any, b: Any) -> Any:
    return a**b


def and_(a: Any, b: Any) -> Any:
    return a & b


def or_(a: Any, b: Any) -> Any:
    return a | b


def xor(a: Any, b: Any) -> Any:
    return a ^ b


def lshift(a: Any, b: Any) -> Any:
    return a << b


def rshift(a: Any, b: Any) -> Any:
    return a >> b


def concat(a: Any, b: Any) -> Any:
    return a + b


def eq(a: Any, b: Any) -> Any:
    return a == b


def ne(a: Any, b: Any) -> Any:
    return a != b


def lt(a: Any, b: Any) -> Any:
    return a < b


def le(a: Any, b: Any) -> Any:
    return a <= b


def gt(a: Any, b: Any) -> Any:
    return a > b


def ge(a: Any, b: Any) -> Any:
    return a >= b


def is_(a: Any, b: Any) -> Any:
    return a is b


def is_not(a: Any, b: Any) -> Any:
    return a is not b


def contains(a: Any, b: Any) -> bool:
    return b in a


def getitem(a: Any, b: Any) -> Any:
    return a[b]


def neg(a: Any) -> Any:
    return -a


def pos(a: Any) -> Any:
    return +a


def invert(a: Any) -> Any:
    return ~a


def not_(a: Any) -> Any:
    return not a


def truth(a: Any) -> Any:
    return bool(a)
