"""Rows a second of shuffled batches of tensors: Monodon's loader against upstream's, each on a table of its own."""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
import urllib3
from lance.sampler import ShardedBatchSampler
from lancedb.permutation import Permutation, permutation_builder
from lancedb.streaming import StreamingDataset
from torch.utils.data import DataLoader

import monodon
from monodon.torch import EpochDataset, EpochLoader, to_tensors

BATCH = 256
EPOCHS = 4
# A loader that is slower than this is timed on the start of its epoch.
MOST_SECONDS = 4

Batches = Iterable[dict[str, Any]]


def small_rows(count: int) -> pa.Table:
    values = np.random.default_rng(1).random(count * 32, np.float32)
    return pa.table({"id": np.arange(count), "features": pa.FixedSizeListArray.from_arrays(values, 32)})


def images(count: int) -> pa.Table:
    """Random bytes, which compress as little as JPEG files do."""
    chance = np.random.default_rng(2)
    files = [chance.bytes(size) for size in chance.integers(16 << 10, 48 << 10, count)]
    return pa.table({"id": np.arange(count), "image": pa.array(files, pa.large_binary())})


def ours(name: str, version: int, epoch: int) -> Batches:
    dataset = EpochDataset(monodon.connect().epochs(name, version=version, batch_size=BATCH))
    dataset.set_epoch(epoch)
    return EpochLoader(dataset)


def permutation(table: lancedb.table.Table, epoch: int) -> Batches:
    order = permutation_builder(table).shuffle(seed=epoch).execute()
    return map(to_tensors, Permutation.from_tables(table, order).with_format("arrow").iter(BATCH))


def streaming(table: lancedb.table.Table, epoch: int) -> Batches:
    def rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
        columns = to_tensors(batch)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    return DataLoader(StreamingDataset(table, epoch=epoch, read_batch_size=BATCH, transform=rows), batch_size=BATCH)


def whole_batches(table: lancedb.table.Table, epoch: int) -> Batches:
    """This shuffles only the order of the batches, whose rows stay neighbours."""
    return map(to_tensors, ShardedBatchSampler(0, 1, randomize=True, seed=epoch)(table.to_lance(), batch_size=BATCH))


def rate(loader: Callable[[int], Batches], epoch: int, count: int) -> float:
    started, ids = time.perf_counter(), []
    for batch in loader(epoch):
        ids.append(batch["id"].numpy())
        if (seconds := time.perf_counter() - started) > MOST_SECONDS:
            break
    seen = np.concatenate(ids)
    assert len(np.unique(seen)) == len(seen)
    assert len(seen) == count or seconds > MOST_SECONDS
    return len(seen) / seconds


def main(folder: str, *words: str) -> None:
    url, key = os.environ["MONODON_URL"], os.environ["MONODON_KEY"]
    on_s3 = {"properties": {"storage-root": "s3"}}
    urllib3.request("POST", f"{url}/v1/namespace/s3/create", json=on_s3, headers={"x-api-key": key})
    print("| Rows a second | Monodon, first epoch | Later | Permutation | StreamingDataset | Ratio | Whole batches |")
    print("|---|---|---|---|---|---|---|")
    for place, location in {"local": f"{folder}/embedded", "s3": "s3://tables/embedded"}.items():
        for name, rows in {"small": small_rows(1_000_000), "images": images(10_000)}.items():
            if words and not any(word in f"{place} {name}" for word in words):
                continue
            db = lancedb.connect(f"db://{place}", host_override=url, api_key=key)
            version = db.create_table(name, schema=rows.schema).add(rows).version
            table = lancedb.connect(location).create_table(name, rows)
            loaders = [partial(ours, f"{place}.{name}", version), *(partial(peer, table) for peer in PEERS)]
            rates = [[rate(loader, epoch, len(rows)) for loader in loaders] for epoch in range(EPOCHS)]
            later, *peers, unmixed = (statistics.median(each) for each in zip(*rates[1:], strict=True))
            figures = " | ".join(f"{figure:,.0f}" for figure in (rates[0][0], later, *peers))
            print(f"| {place}: {name} | {figures} | {later / max(peers):.1f}x | {unmixed:,.0f} |", flush=True)


PEERS = (permutation, streaming, whole_batches)

if __name__ == "__main__":
    main(*sys.argv[1:])
