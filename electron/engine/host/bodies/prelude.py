# The program that the host worker runs, on Monty. It waits in `__request__`, so a call to a body is one round trip and
# compiles nothing. Each stub file has a globals dict of its own, which starts with the rewritten stubs' helpers.
from collections import namedtuple

spaces: dict[str, Namespace] = {}
# Objects that a snippet holds, which must stay alive here.
pinned: list[Dynamic] = []


class Unbound:
    "A static or class method: Monty has neither decorator, but it does not bind a callable object."

    def __init__(self, function: Dynamic, *leading: Dynamic) -> None:
        self.function = function
        self.leading = leading

    def __call__(self, *args: Dynamic, **kwargs: Dynamic) -> Dynamic:
        return self.function(*self.leading, *args, **kwargs)


class StubError:
    "Monty cannot subclass an exception. These become their builtin base when raised, as they would on the wire."

    args = ()

    def __init__(self, *args: Dynamic) -> None:
        self.args = args

    def __str__(self) -> str:
        return str(self.args[0]) if len(self.args) == 1 else str(self.args) if self.args else ''


# The builtin exceptions that Monty lacks, by name. The inputs give each one's base, and its parent among them.
lacking: Namespace = {'StubError': StubError, **{name: eval(base, {}) for name, base in MISSING_EXCEPTIONS.items()}}
try:
    for name, parent in OWN_KIND_PARENTS.items():
        exec(f'class {name}({parent or "StubError"}): __builtin__ = {MISSING_EXCEPTIONS[name]}', lacking)
except NotImplementedError:
    pass  # An old Monty has no inheritance, so each stays another name for its base.

# An exception loses its identity when it is raised, so its repr leads back to the stub's own.
originals: dict[str, Dynamic] = {}
last_raised: dict[str, Dynamic] = {}


def raised(error: Dynamic) -> Dynamic:
    if type(error) is type(StubError):  # An old Monty's `type` is no class.
        error = error()
    if not isinstance(error, StubError):
        return error
    builtin = error.__builtin__(str(error))
    originals[repr(builtin)] = last_raised['error'] = error
    return builtin


def kind_raised(names: list[str], message: str) -> str | None:
    "Which of these lacking exceptions the last operation ended in."
    error = last_raised.pop('error', None)
    kinds = [name for name in names if isinstance(error, lacking[name]) and str(error) == message]
    return kinds[0] if kinds else None


def original(error: Dynamic) -> Dynamic:
    return originals.get(repr(error), error) if isinstance(error, BaseException) else error


def caught(kind: Dynamic) -> Dynamic:
    if isinstance(kind, tuple):
        return tuple([match for match in [caught(each) for each in kind] if match != ()])
    if not hasattr(kind, '__builtin__'):
        return kind
    try:
        raise
    except BaseException as error:
        return BaseException if isinstance(original(error), kind) else ()


def new_object(kind: Dynamic) -> Dynamic:
    try:
        return object.__new__(kind)
    except AttributeError:
        raise RuntimeError(
            'this Monty is too old to generate an object (it lacks object.__new__); give the stub a body'
        )


def materialize(classes: list[tuple[str, str]]) -> Dynamic:
    blanks = [new_object(spaces[module][name]) for module, name in classes]
    fills, value = __fill__(blanks)
    for blank, attributes in fills:
        if getattr(blank, '__init_takes__', None) is not None:
            try:
                type(blank).__init__(blank, **{name: attributes[name] for name in blank.__init_takes__})
            except Exception:
                pass  # It may well refuse made-up arguments. The declared attributes are set all the same.
        for name, attribute in attributes.items():
            setattr(blank, name, attribute)
    return value


def fake(name: str, is_async: bool, receivers: int) -> Dynamic:
    def call(*args: Dynamic, **kwargs: Dynamic) -> Dynamic:
        return materialize(__plan__(name, args[receivers:], kwargs))

    async def async_call(*args: Dynamic, **kwargs: Dynamic) -> Dynamic:
        return call(*args, **kwargs)

    return async_call if is_async else call


def fake_init(name: str) -> Dynamic:
    def init(self: Dynamic, *args: Dynamic, **kwargs: Dynamic) -> None:
        for field, value in materialize(__plan__(name, args, kwargs)).items():
            setattr(self, field, value)

    return init


def dataclass(cls: Dynamic, compared: list[str], shown: list[str]) -> None:
    def values(self: Dynamic) -> tuple[Dynamic, ...]:
        return tuple([getattr(self, name) for name in compared])

    cls.__eq__ = lambda self, other: type(self) is type(other) and values(self) == values(other)
    cls.__hash__ = lambda self: hash(values(self))
    cls.__repr__ = lambda self: (
        type(self).__name__ + '(' + ', '.join([f'{n}={getattr(self, n)!r}' for n in shown]) + ')'
    )


class Module:
    "A stub file, as another one imports it."

    __module_name__ = ''


modules: dict[str, Module] = {}


def read(target: Dynamic, name: str) -> Dynamic:
    if isinstance(target, Module):
        return space(target.__module_name__).get(name, getattr(target, name))
    kind = getattr(type(target), '__property_' + name, None)
    if kind is None:
        return getattr(target, name)
    if not hasattr(target, '__cached_' + name):
        value = getattr(type(target), name)(target)
        if kind != 'cached':
            return value
        setattr(target, '__cached_' + name, value)
    return getattr(target, '__cached_' + name)


def assign(target: Dynamic, name: str, change: str | None, value: Dynamic) -> None:
    if change is not None:
        # A real augmented assignment, so that a list changes in place.
        names = {'old': read(target, name), 'new': value}
        exec('old ' + change + ' new', names)
        value = names['old']
    kind = getattr(type(target), '__property_' + name, None)
    if isinstance(target, Module):
        space(target.__module_name__)[name] = value
    elif hasattr(type(target), '__setter_' + name):
        getattr(target, '__setter_' + name)(value)
    elif kind == 'plain':
        raise AttributeError(f"property '{name}' of '{type(target).__name__}' object has no setter")
    else:
        setattr(target, '__cached_' + name if kind else name, value)


def module_object(name: str) -> Module:
    module = modules.setdefault(name, Module())
    module.__module_name__ = name
    for key, value in space(name).items():
        if not key.startswith('__'):
            setattr(module, key, value)
    for other in list(spaces):
        if other.startswith(name + '.'):
            child = other[len(name) + 1 :].split('.')[0]
            setattr(module, child, module_object(name + '.' + child))
    return module


def space(module: str) -> Namespace:
    if module not in spaces:
        spaces[module] = {
            '__name__': module or '__main__',
            '__Unbound__': Unbound,
            '__StubError__': StubError,
            '__raised__': raised,
            '__caught__': caught,
            '__fake__': fake,
            '__fake_init__': fake_init,
            '__dataclass__': dataclass,
            '__namedtuple__': namedtuple,
            '__module__': module_object,
            '__original__': original,
            '__read__': read,
            '__assign__': assign,
            '__space__': space,
            '__isinstance__': lambda error, kind: isinstance(error, kind) or isinstance(original(error), kind),
            **{name: lacking[name] for name in MISSING_EXCEPTIONS},
        }
    return spaces[module]


# What an expression of the user's, such as an input, may use without an import.
at_hand: Namespace = {}
for statement in (
    'import datetime',
    'from datetime import date, timedelta, timezone',
    'from decimal import Decimal',
    'from pathlib import Path',
):
    try:
        exec(statement, at_hand)
    except ImportError:
        pass  # An old Monty lacks some.


def reach(holder: Dynamic, path: list[str]) -> Dynamic:
    target = spaces[holder][path[0]] if isinstance(holder, str) else getattr(holder, path[0])
    for name in path[1:]:
        target = getattr(target, name)
    return target


async def serve() -> None:
    reply = None
    while True:
        operation, holder, subject, args, kwargs = __request__(reply)
        originals.clear()
        if operation == 'call':
            reply = reach(holder, subject)(*args, **kwargs)
        elif operation == 'await':
            reply = await reach(holder, subject)(*args, **kwargs)
        elif operation == 'get':
            reply = reach(holder, subject)
        elif operation == 'exec':
            reply = exec(subject, space(holder))
        elif operation == 'eval':
            reply = eval(subject, {**at_hand, **space(holder)})
        elif operation == 'kind raised':
            reply = kind_raised(subject, holder)
        elif operation == 'materialize':
            reply = materialize(subject)
        else:
            reply = pinned.extend(subject)
