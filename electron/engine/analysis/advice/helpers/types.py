from typing import Any

NoneType = type(None)


class SimpleNamespace:
    def __init__(self, **attributes: Any) -> None:
        self._names = list(attributes)
        for name, value in attributes.items():
            setattr(self, name, value)  # type: ignore

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and self._asdict() == other._asdict()

    def __repr__(self) -> str:
        return f'namespace({", ".join([f"{name}={value!r}" for name, value in self._asdict().items()])})'

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._names}  # type: ignore
