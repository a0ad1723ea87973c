"""The processes that `accelerate launch` started, or the only one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from asrscore.normalizers.errors import InputError, import_extra

T = TypeVar("T")

# Where torchrun and the kinds of MPI say how many processes they started. accelerate reads the same.
_SIZE_VARIABLES = ("WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")


def is_one_of_several() -> bool:
    """Told without importing accelerate."""
    return any(os.environ.get(name, "") not in ("", "0", "1") for name in _SIZE_VARIABLES)


class Processes:
    def __init__(self, device: str | None, needs_device: bool) -> None:
        """A lone process that needs no device needs neither torch nor accelerate."""
        self._state = _accelerate_state(device) if needs_device or is_one_of_several() else None
        self.count: int = self._state.num_processes if self._state else 1
        self.index: int = self._state.process_index if self._state else 0
        self.is_main = self.index == 0
        self.device = device or (self._state and self._state.device)

    def gather(self, work: Callable[[], T]) -> list[T]:
        """What `work` gave in each process. If one meets bad input, all stop, and none is left waiting."""
        if self.count == 1:
            return [work()]
        outcome: Any
        try:
            outcome = work()
        except InputError as error:
            outcome = error
        outcomes: list[Any] = import_extra("accelerate.utils", "models").gather_object([outcome])
        for each in outcomes:
            if isinstance(each, InputError):
                raise each
        return outcomes

    @contextmanager
    def joined(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._state:
                self._state.destroy_process_group()


def _accelerate_state(device: str | None) -> Any:
    torch = import_extra("torch", "models")
    # Several processes without a GPU find each other only if accelerate is told so.
    accelerated = torch.cuda.is_available() or torch.backends.mps.is_available()
    return import_extra("accelerate", "models").PartialState(cpu=device == "cpu" or not (device or accelerated))
