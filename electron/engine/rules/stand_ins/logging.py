import sys
from datetime import datetime
from typing import Any

from ..helpers.methods import print_to

NOTSET = 0
DEBUG = 10
INFO = 20
WARNING = 30
WARN = 30
ERROR = 40
CRITICAL = 50
FATAL = 50

_level_names = {0: 'NOTSET', 10: 'DEBUG', 20: 'INFO', 30: 'WARNING', 40: 'ERROR', 50: 'CRITICAL'}


def getLevelName(level: Any) -> Any:
    numbers = {'WARN': 30, 'FATAL': 50, **{name: number for number, name in _level_names.items()}}
    return _level_names.get(level, numbers.get(level, f'Level {level}'))


def addLevelName(level: int, levelName: str) -> None:
    _level_names[level] = levelName


class LogRecord:
    def __init__(self, name: str, level: int, msg: Any, args: Any, exc_info: Any, extra: Any) -> None:
        self.name, self.levelno, self.levelname = name, level, getLevelName(level)
        self.msg, self.exc_info = msg, exc_info
        self.args = args[0] if len(args) == 1 and isinstance(args[0], dict) and len(args[0]) > 0 else args
        for key, value in (extra or {}).items():
            setattr(self, key, value)  # type: ignore

    def getMessage(self) -> str:
        return str(self.msg) % self.args if len(self.args) > 0 else str(self.msg)


class Formatter:
    def __init__(self, fmt: str | None = None, datefmt: str | None = None, style: str = '%') -> None:
        self._fmt, self.datefmt, self._style = fmt or ('%(message)s' if style == '%' else '{message}'), datefmt, style

    def formatTime(self, record: Any, datefmt: str | None = None) -> str:
        now = datetime.now()
        return now.strftime(datefmt) if datefmt else f'{now:%Y-%m-%d %H:%M:%S},{now.microsecond // 1000:03}'

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if 'asctime' in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        words = ''.join([each if each.isalnum() or each == '_' else ' ' for each in self._fmt]).split()
        fields = {word: getattr(record, word) for word in words if hasattr(record, word)}  # type: ignore
        text = self._fmt % fields if self._style == '%' else self._fmt.format(**fields)
        error = record.exc_info
        return text if error is None else f'{text}\n{type(error).__name__}: {error}'


class Filter:
    def __init__(self, name: str = '') -> None:
        self.name = name

    def filter(self, record: Any) -> bool:
        return self.name == '' or f'{record.name}.'.startswith(f'{self.name}.')


class _Filtering:
    def __init__(self, level: Any = 0) -> None:
        self.filters: list[Any] = []
        self.setLevel(level)

    def setLevel(self, level: Any) -> None:
        self.level: Any = getLevelName(level) if isinstance(level, str) else level
        if isinstance(self.level, str):
            raise ValueError(f'Unknown level: {level!r}')

    def addFilter(self, test: Any) -> None:
        self.filters.append(test)

    def filter(self, record: Any) -> bool:
        for test in self.filters:
            if not (test.filter(record) if hasattr(test, 'filter') else test(record)):  # type: ignore
                return False
        return True


class Handler(_Filtering):
    formatter: Any = None

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> str:
        return (Formatter() if self.formatter is None else self.formatter).format(record)

    def handle(self, record: Any) -> None:
        if self.filter(record):
            self.emit(record)

    def emit(self, record: Any) -> None:
        raise NotImplementedError('emit must be implemented by Handler subclasses')

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


class NullHandler(Handler):
    def emit(self, record: Any) -> None:
        pass


class StreamHandler(Handler):
    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream = sys.stderr if stream is None else stream

    def emit(self, record: Any) -> None:
        print_to(self.format(record), file=self.stream)


class Logger(_Filtering):
    disabled_up_to = 0

    def __init__(self, name: str, level: Any = 0) -> None:
        _Filtering.__init__(self, level)
        self.name, self.propagate, self.disabled = name, True, False
        self.handlers: list[Any] = []

    def _chain(self) -> list[Any]:
        """Itself, and then the loggers above it."""
        parts = self.name.split('.')
        above = [_loggers.get('.'.join(parts[:count])) for count in range(len(parts) - 1, -1, -1)]
        return [self, *[each for each in above if each is not None and each is not self]]

    def _all_handlers(self) -> list[Any]:
        handlers = []
        for logger in self._chain():
            handlers += logger.handlers
            if not logger.propagate:
                break
        return handlers

    def getChild(self, suffix: str) -> Any:
        return getLogger(suffix if self.name == 'root' else f'{self.name}.{suffix}')

    def getEffectiveLevel(self) -> int:
        return [*[each.level for each in self._chain() if each.level != 0], 0][0]

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > Logger.disabled_up_to and level >= self.getEffectiveLevel()

    def addHandler(self, hdlr: Any) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Any) -> None:
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def hasHandlers(self) -> bool:
        return len(self._all_handlers()) > 0

    def log(self, level: int, msg: Any, *args: Any, exc_info: Any = None, extra: Any = None) -> None:
        if not self.isEnabledFor(level):
            return
        if exc_info is True:
            try:
                raise
            except BaseException as error:
                exc_info = error
        record = LogRecord(self.name, level, msg, args, exc_info or None, extra)
        if not self.filter(record):
            return
        if level >= WARNING and not self.hasHandlers():
            StreamHandler().handle(record)
        for handler in self._all_handlers():
            if level >= handler.level:
                handler.handle(record)

    def debug(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(DEBUG, msg, *args, **options)

    def info(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(INFO, msg, *args, **options)

    def warning(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(WARNING, msg, *args, **options)

    def error(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(ERROR, msg, *args, **options)

    def exception(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(ERROR, msg, *args, **{'exc_info': True, **options})

    def critical(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(CRITICAL, msg, *args, **options)

    def __repr__(self) -> str:
        return f'<{"Root" if self.name == "root" else ""}Logger {self.name} ({getLevelName(self.getEffectiveLevel())})>'


_loggers: dict[str, Any] = {}


def getLogger(name: str | None = None) -> Logger:
    _loggers.setdefault('', Logger('root', WARNING))
    key = '' if name is None or name == 'root' else name
    return _loggers.setdefault(key, Logger(key))


def basicConfig(
    *,
    level: Any = None,
    format: str | None = None,
    datefmt: str | None = None,
    style: str = '%',
    stream: Any = None,
    handlers: Any = None,
    force: bool = False,
) -> None:
    root = getLogger()
    if len(root.handlers) > 0 and not force:
        return
    root.handlers = [StreamHandler(stream)] if handlers is None else list(handlers)
    usual = '%(levelname)s:%(name)s:%(message)s' if style == '%' else '{levelname}:{name}:{message}'
    for handler in root.handlers:
        if handler.formatter is None:
            handler.setFormatter(Formatter(format or usual, datefmt, style))
    if level is not None:
        root.setLevel(level)


def logging_disable(level: int = 50) -> None:
    Logger.disabled_up_to = level


def logging_log(level: int, msg: Any, *args: Any, **options: Any) -> None:
    basicConfig()
    getLogger().log(level, msg, *args, **options)


def logging_debug(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(DEBUG, msg, *args, **options)


def logging_info(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(INFO, msg, *args, **options)


def logging_warning(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(WARNING, msg, *args, **options)


def logging_error(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(ERROR, msg, *args, **options)


def logging_exception(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(ERROR, msg, *args, **{'exc_info': True, **options})


def logging_critical(msg: Any, *args: Any, **options: Any) -> None:
    logging_log(CRITICAL, msg, *args, **options)
