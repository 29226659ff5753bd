"""Where a dataset stands, in the main process and in a loader's workers."""

from typing import NamedTuple

import torch
from torch.utils.data import get_worker_info


class Position(NamedTuple):
    """After some batches of an epoch, for which a rank's share is cut into a part for each worker."""

    epoch: int
    batches: int = 0
    parts: int = 0


class Cursor:
    """Each process has its own position. A worker begins a pass at the main process's, unless it has been moved."""

    def __init__(self) -> None:
        self.position = Position(0)
        self._moved_in_worker = False
        # Workers may outlive a pass, so they are told through shared memory.
        self._told = torch.tensor(self.position).share_memory_()

    def move(self, position: Position) -> None:
        self.position = position
        if get_worker_info() is None:
            self._told.copy_(torch.tensor(position))
        else:
            self._moved_in_worker = True

    def begin_pass(self, parts: int) -> Position:
        """A pass that was left early is taken up again, as it would be from a saved state."""
        if get_worker_info() is None:
            self.move(self.position)
        start = self.position if self._moved_in_worker else Position(*self._told.tolist())
        self._moved_in_worker = False
        if start.batches > 0 and start.parts != parts:
            raise ValueError(f"The state was saved within an epoch with {start.parts} workers, but there are {parts}")
        self.position = start._replace(parts=parts)
        return start

    def advance(self, batches: int) -> None:
        self.position = self.position._replace(batches=self.position.batches + batches)
