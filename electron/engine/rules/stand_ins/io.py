from typing import Any, Iterable, Iterator


class StringIO:
    def __init__(self, initial_value: str = '', newline: str | None = '\n') -> None:
        if newline not in ('\n', ''):
            raise NotImplementedError('this StringIO does not translate line ends')
        self.closed = False
        self.text = initial_value
        self.place = 0

    def _open_text(self) -> str:
        if self.closed:
            raise ValueError('I/O operation on closed file')
        return self.text

    def getvalue(self) -> str:
        return self._open_text()

    def write(self, text: str) -> int:
        self._open_text()
        if not isinstance(text, str):
            raise TypeError(f'string argument expected, got {type(text).__name__!r}')
        if text:
            self.text = self.text[: self.place].ljust(self.place, '\0') + text + self.text[self.place + len(text) :]
        self.place += len(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write(''.join(lines))

    def read(self, size: int = -1) -> str:
        text = self._open_text()[self.place : self.place + size if size >= 0 else None]
        self.place += len(text)
        return text

    def readline(self) -> str:
        end = self.text.find('\n', self.place)
        return self.read(end + 1 - self.place if end >= 0 else -1)

    def readlines(self) -> list[str]:
        return list(self)

    def tell(self) -> int:
        return self.place

    def seek(self, place: int, whence: int = 0) -> int:
        self.place = [place, self.place, len(self.text)][whence]
        return self.place

    def truncate(self, size: int | None = None) -> int:
        size = self.place if size is None else size
        self.text = self.text[:size]
        return size

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self.closed = True

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if self.place >= len(self.text):
            raise StopIteration
        return self.readline()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
