"""Runs a kernel in place on any array that speaks DLPack."""

from typing import Any

class View:
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...

def scale(array: Any, factor: float, *, stream: int | None = None) -> View: ...
def view(array: Any) -> View: ...
def synchronize() -> None: ...
