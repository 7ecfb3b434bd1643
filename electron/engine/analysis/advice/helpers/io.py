from typing import Any, Iterable, Iterator


class StringIO:
    def __init__(self, initial_value: str = '', newline: str = '\n') -> None:
        self.text = initial_value
        self.place = 0

    def getvalue(self) -> str:
        return self.text

    def write(self, text: str) -> int:
        if text:
            self.text = self.text[: self.place].ljust(self.place, '\0') + text + self.text[self.place + len(text) :]
        self.place += len(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write(''.join(lines))

    def read(self, size: int = -1) -> str:
        text = self.text[self.place : self.place + size if size >= 0 else None]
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

    def close(self) -> None:
        pass

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if self.place >= len(self.text):
            raise StopIteration
        return self.readline()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        pass
