"""A PyTorch dataset over training reads, and a loader that can resume it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any

import pyarrow as pa
import torch
import torch.distributed
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from monodon._cursor import Cursor, Position
from monodon.epochs import Epochs
from monodon.tensors import to_tensors

__all__ = ["EpochDataset", "EpochLoader", "to_tensors"]


class EpochDataset(IterableDataset[Any]):
    """Whole batches, so a plain `DataLoader` needs `batch_size=None`. All ranks and workers together get each row once.

    `rank` and `world_size` default to those of `torch.distributed`. A pass that ends moves on to the next epoch, except
    in a plain `DataLoader` with workers, which needs `set_epoch`.
    """

    def __init__(
        self,
        epochs: Epochs,
        transform: Callable[[pa.RecordBatch], Any] = to_tensors,
        rank: int | None = None,
        world_size: int | None = None,
    ) -> None:
        if (rank is None) != (world_size is None):
            raise ValueError("Give both rank and world_size, or neither")
        distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
        self.rank = rank if rank is not None else torch.distributed.get_rank() if distributed else 0
        self.world_size = (
            world_size if world_size is not None else torch.distributed.get_world_size() if distributed else 1
        )
        if not 0 <= self.rank < self.world_size:
            raise ValueError(f"The rank must be from 0 to {self.world_size - 1}, but it is {self.rank}")
        self._epochs = epochs
        self._transform = transform
        self._cursor = Cursor()
        self._has_workers = torch.zeros(1, dtype=torch.bool).share_memory_()

    @property
    def epoch(self) -> int:
        return self._cursor.position.epoch

    def set_epoch(self, epoch: int) -> None:
        """Setting the current epoch keeps a place that was loaded."""
        if epoch != self.epoch:
            self._move(Position(epoch))

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        number, parts = (worker.id, worker.num_workers) if worker else (0, 1)
        self._has_workers[0] = worker is not None
        start = self._cursor.begin_pass(parts)
        # A loader asks its workers in turn, from the first. So that one must read the part whose turn is next.
        done, part = divmod(start.batches + number, parts)
        batches = self._epochs.batches(start.epoch, self.rank * parts + part, self.world_size * parts, done)
        return self._transformed(batches, parts, last=worker is None)

    def _transformed(self, batches: Generator[pa.RecordBatch, None, None], step: int, last: bool) -> Iterator[Any]:
        with closing(batches):
            for batch in batches:
                item = self._transform(batch)
                self._cursor.advance(step)
                yield item
        if last:
            self.set_epoch(self.epoch + 1)

    def state_dict(self) -> dict[str, Any]:
        """The place after the last batch that was taken. At the same step it is the same on all ranks."""
        if get_worker_info() is None and self._has_workers[0]:
            raise RuntimeError(
                "A plain DataLoader does not tell which of its workers' batches were taken. "
                "Use monodon.torch.EpochLoader, and take the state from that"
            )
        return self._state()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Within an epoch, a run resumes only with the same number of ranks and workers."""
        order = self._order()
        for name in sorted(order.keys() | state["order"].keys()):
            saved, now = state["order"].get(name), order.get(name)
            if saved != now and (name != "world_size" or state["batches"] > 0):
                raise ValueError(f"The state was saved with {name}={saved!r}, but this dataset has {now!r}")
        self._move(Position(state["epoch"], state["batches"], state["parts"]))

    def _order(self) -> dict[str, Any]:
        return {"table": self._epochs.table, "world_size": self.world_size, **self._epochs.fields}

    def _state(self) -> dict[str, Any]:
        return {**self._cursor.position._asdict(), "order": self._order()}

    def _move(self, position: Position) -> None:
        self._cursor.move(position)
        if get_worker_info() is None:
            self._has_workers[0] = False


class EpochLoader(DataLoader[Any]):
    """A `DataLoader` that counts the batches that it has handed out. Each pass that ends moves on to the next epoch."""

    dataset: EpochDataset

    def __init__(self, dataset: EpochDataset, **options: Any) -> None:
        if "batch_size" in options or not options.get("in_order", True):
            raise ValueError("The batches come whole and in order. Give their size to Client.epochs")
        super().__init__(dataset, batch_size=None, **options)

    def __len__(self) -> int:
        """The batches of a whole epoch."""
        data, parts = self.dataset, max(1, self.num_workers)
        return sum(data._epochs.count(data.rank * parts + part, data.world_size * parts) for part in range(parts))

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        if self.num_workers == 0:
            yield from super().__iter__()
            return
        start = self.dataset._cursor.begin_pass(self.num_workers)
        for batch in super().__iter__():
            self.dataset._cursor.advance(1)
            yield batch
        self.dataset.set_epoch(start.epoch + 1)

    def state_dict(self) -> dict[str, Any]:
        return self.dataset._state()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.dataset.load_state_dict(state)
