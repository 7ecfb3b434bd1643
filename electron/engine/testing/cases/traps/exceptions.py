# Exception classes, and exceptions with other arguments than one string.

# %% a builtin exception with the same text is not taken for the program's own
class Missing(KeyError):
    pass
class Plain(Exception):
    pass
def attempt(action):
    try:
        action()
    except Missing:
        print('missing')
    except KeyError:
        print('key')
    except Plain:
        print('plain')
    except:
        print('other')
def fail(error):
    raise error
attempt(lambda: fail(Missing('k')))
attempt(lambda: {}['k'])
try:
    raise Plain('x')
except Exception:
    pass
attempt(lambda: fail(Exception('x')))
def again(_):
    try:
        raise Plain('x')
    except Plain:
        raise
attempt(lambda: sorted([1], key=again))

# %% causes, several bases, and a __str__ that is called only when asked
class AppError(Exception):
    def __str__(self):
        print('str')
        return 'app'
class BadValue(AppError, ValueError):
    pass
class Either(KeyError, TypeError):
    pass
class Halt(BaseException):
    pass
try:
    try:
        raise BadValue(1, 2)
    except ValueError as error:
        raise RuntimeError('outer') from error
except RuntimeError as error:
    print(type(error.__cause__).__name__, error.__cause__.args, error.__cause__, error.__class__.__name__)
try:
    try:
        raise Either('k')
    except TypeError as error:
        print(error, isinstance(error, LookupError), issubclass(Either, KeyError))
        raise Halt
    except Exception:
        print('wrong')
except Exception:
    print('wrong')
except Halt as error:
    print(repr(error), repr(error.__context__))

# %% __exit__ and a generator are told of the program's own exception
import asyncio
from contextlib import contextmanager, suppress
class Stop(Exception):
    pass
class Guard:
    def __enter__(self):
        return self
    def __exit__(self, kind, error, traceback):
        print(kind is Stop, repr(error))
        return True
@contextmanager
def forgiving():
    try:
        yield
    except Stop as error:
        print('forgiven', error.args)
with Guard():
    raise Stop(1)
with forgiving():
    raise Stop(2)
with suppress(Stop):
    raise Stop
async def fail():
    raise Stop(3)
async def main():
    return await asyncio.gather(fail(), return_exceptions=True)
print(asyncio.run(main()))

# %% arguments that are looked at
def find(key):
    raise KeyError(key)
for action in [lambda: find(1), lambda: find('a'), lambda: find((1, 2))]:
    try:
        action()
    except LookupError as error:
        print(error, error.args, repr(error))
try:
    raise ValueError('bad', 7)
except ValueError as error:
    text, code = error.args
    print(text, code + 1, isinstance(error, ValueError))

# %% an exception as the argument of another
try:
    try:
        1 / 0
    except ZeroDivisionError as error:
        raise RuntimeError(error)
except RuntimeError as error:
    print(error)

# %% exceptions that Monty lacks
for kind in [ConnectionResetError, EOFError, IOError]:
    try:
        raise kind('down')
    except ConnectionError as error:
        print('connection', error)
    except OSError as error:
        print('os', error)
    except Exception as error:
        print(type(error).__name__)

# %% logging
import io, logging, sys
log = logging.getLogger('app.db')
log.warning('before %s', 'config')
logging.basicConfig(level='INFO', stream=sys.stdout, format='%(levelname)-8s %(name)s: %(message)s')
log.debug('hidden')
log.info('%(n)d rows', {'n': 3})
buffer = io.StringIO()
handler = logging.StreamHandler(buffer)
handler.setFormatter(logging.Formatter('{name} {user} {message}', style='{'))
handler.setLevel(logging.ERROR)
logging.getLogger('app').addHandler(handler)
log.error('100%', extra={'user': 'ada'})
logging.getLogger('app').propagate = False
log.warning('dropped')
logging.critical('root')
print(buffer.getvalue(), log, log.getEffectiveLevel(), logging.getLogger(__name__).name)

# %% a logged traceback, left: has no traceback
import logging
try:
    1 / 0
except Exception:
    logging.exception('failed')
print('on')

# %% logging's own functions, levels and filters
import logging, sys
logging.info('dropped, and it configures the root')
logging.warning('to %s', 'stderr')
logging.addLevelName(25, 'NOTICE')
logging.basicConfig(level=logging.NOTSET, stream=sys.stdout, force=True)
logging.debug('a')
logging.log(25, 'b')
quiet = logging.getLogger('quiet')
quiet.addHandler(logging.NullHandler())
logging.getLogger().handlers[0].addFilter(logging.Filter('quiet'))
quiet.error('passes')
logging.error('filtered')
logging.disable(logging.WARN)
quiet.warning('disabled')
quiet.log(logging.FATAL, 'still')
logging.disable(logging.NOTSET)

# %% the ancestors of exceptions that Monty lacks
for kind in [SystemError, ReferenceError, FloatingPointError, InterruptedError, BrokenPipeError, ConnectionRefusedError, UserWarning, DeprecationWarning, RuntimeWarning]:
    try:
        raise kind('text')
    except (Warning, ArithmeticError) as error:
        print('first', repr(error))
    except EnvironmentError as error:
        print('second', repr(error))
    except Exception as error:
        print('last', repr(error))
