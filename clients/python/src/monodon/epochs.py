"""Shuffled passes over a Lance table, as Arrow batches."""

import time
from collections.abc import Generator
from contextlib import closing
from typing import Any

import pyarrow as pa
import urllib3

from monodon._transport import UNAVAILABLE, Transport
from monodon.errors import MonodonError

_PAST_THE_END = 2**62
_PIECE_BYTES = 1 << 20
_PAUSES = (0, 1, 2, 4, 8, 16, 32)


class Epochs:
    """One version of a table, in orders that follow from `fields` and the epoch's number alone."""

    def __init__(self, transport: Transport, table: str, fields: dict[str, Any]) -> None:
        self._transport = transport
        self.table = table
        self.fields = fields
        # A tag may move while the run goes on.
        version = int(self._headers()["x-monodon-version"])
        self.fields = {name: value for name, value in fields.items() if name != "tag"} | {"version": version}

    def count(self, rank: int = 0, world_size: int = 1) -> int:
        """How many batches a rank gets in each epoch."""
        return int(self._headers(rank=rank, world_size=world_size)["x-monodon-batches"])

    def batches(
        self, epoch: int = 0, rank: int = 0, world_size: int = 1, start_batch: int = 0
    ) -> Generator[pa.RecordBatch, None, None]:
        """A rank's share of an epoch. If the stream breaks, it goes on from the same batch."""
        pauses = iter(_PAUSES)
        while True:
            fields = self.fields | {"epoch": epoch, "rank": rank, "world_size": world_size, "start_batch": start_batch}
            try:
                with closing(self._stream(fields)) as stream:
                    for batch in stream:
                        start_batch += 1
                        pauses = iter(_PAUSES)
                        yield batch
                return
            except MonodonError as error:
                pause = next(pauses, None)
                if pause is None or error.code not in (UNAVAILABLE, "overloaded"):
                    raise
                time.sleep(pause)

    def _stream(self, fields: dict[str, Any]) -> Generator[pa.RecordBatch, None, None]:
        with closing(self._transport.read(["tables", self.table, "epoch"], fields, stream=True)) as reply:
            try:
                reader = pa.ipc.open_stream(_Body(reply))
                for _ in range(fields["start_batch"], int(reply.headers["x-monodon-batches"])):
                    yield reader.read_next_batch()
            except (OSError, StopIteration, pa.ArrowInvalid, urllib3.exceptions.HTTPError) as error:
                raise MonodonError(f"The epoch of {self.table} was cut short: {error}", UNAVAILABLE) from error

    def _headers(self, **fields: int) -> urllib3.HTTPHeaderDict:
        body = self.fields | fields | {"start_batch": _PAST_THE_END}
        return self._transport.read(["tables", self.table, "epoch"], body).headers


class _Body:
    """A reply as a file that reads into Arrow's memory pool. Its own `read` copies more, and into fresh pages."""

    closed = False

    def __init__(self, reply: urllib3.BaseHTTPResponse) -> None:
        self._reply = reply

    def read(self, size: int) -> pa.Buffer:
        buffer = pa.allocate_buffer(size)
        room = memoryview(buffer).cast("B")
        while room and (piece := self._reply.read1(min(len(room), _PIECE_BYTES), decode_content=False)):
            room[: len(piece)] = piece
            room = room[len(piece) :]
        return buffer.slice(0, size - len(room))
