"""The feed of 100 changed rows among 100,000 and among 10 million, against pylance's delta calls on the same files."""

import http.client
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import lance
import lancedb
import numpy as np
import pyarrow as pa

URL, KEY = os.environ["MONODON_URL"], os.environ["MONODON_KEY"]
SIZES = [100_000, 10_000_000]
CHANGED, BATCH_ROWS = 100, 100_000
FIRST_CALLS, WARM_UP_CALLS, ROUNDS, CALLS_A_ROUND = 100, 500, 7, 10

server = http.client.HTTPConnection(URL.removeprefix("http://"))


def send(method: str, route: str, body: Any = None, accept: str = "application/json") -> bytes:
    content = None if body is None else json.dumps(body)
    server.request(method, f"/api/v1/{route}", content, {"x-api-key": KEY, "accept": accept})
    reply = server.getresponse()
    answer = reply.read()
    assert reply.status < 300, answer
    return answer


def await_job(route: str, body: Any) -> None:
    job = json.loads(send("POST", route, body))
    while "ended" not in job:
        time.sleep(0.005)
        job = json.loads(send("GET", f"jobs/{job['id']}"))
    assert job["state"] == "done", job


def rows(first: int, count: int) -> pa.RecordBatch:
    ids = np.arange(first, first + count)
    text = pa.array(np.char.add("item ", (ids * 7919 % 100_003).astype(str)))
    return pa.record_batch({"id": ids, "price": np.random.default_rng(first).random(count), "text": text})


def batches(size: int) -> Iterator[pa.RecordBatch]:
    return (rows(first, BATCH_ROWS) for first in range(0, size, BATCH_ROWS))


def ours(name: str, begin: int, end: int) -> dict[str, list[int]]:
    body = {"from": begin, "to": end}
    stream = send("POST", f"tables/bench.{name}/changes", body, "application/vnd.apache.arrow.stream")
    feed = pa.ipc.open_stream(stream).read_all()
    pairs = list(zip(feed["_change_type"].to_pylist(), feed["id"].to_pylist(), strict=True))
    return {kind: sorted(id for each, id in pairs if each == kind) for kind in ("insert", "update_after", "delete")}


def theirs(dataset: lance.LanceDataset, begin: int, end: int) -> dict[str, list[int]]:
    """It gives neither the values before an update nor those of a deleted row, whose row id is its id here."""
    delta = dataset.delta(begin_version=begin, end_version=end)
    return {
        "insert": sorted(delta.get_inserted_rows().read_all()["id"].to_pylist()),
        "update_after": sorted(delta.get_updated_rows().read_all()["id"].to_pylist()),
        "delete": sorted(delta.get_deleted_row_ids().read_all()["_rowid"].to_pylist()),
    }


def check(feed: Any, delta: Any, case: str) -> None:
    """After a compaction, Lance may take older rows for updated too."""
    assert sum(map(len, feed.values())) == CHANGED, case
    assert all(set(feed[kind]) <= set(delta[kind]) for kind in feed) if "compacted" in case else feed == delta, case


def milliseconds(work: Callable[[], object], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) * 1000 / calls


def write_history(size: int) -> dict[str, tuple[Callable[[], object], Callable[[], object]]]:
    """For each case, our call and pylance's."""
    name = f"t{size}"
    db = lancedb.connect("db://bench", host_override=URL, api_key=KEY)
    table = db.create_table(name, pa.Table.from_batches(batches(size)))
    send("PUT", f"entries/bench.{name}/policy", {"enabled": False})
    spread = size // CHANGED

    def update_and_compact() -> None:
        table.update(where=f"id % {spread} = 3 AND id < {size}", values={"text": "again"})
        await_job(f"entries/bench.{name}/maintain", {"steps": ["compact"], "policy": {"target_rows": size // 40}})

    writes: dict[str, Callable[[], object]] = {
        "appended": lambda: table.add(pa.Table.from_batches([rows(size, CHANGED)])),
        "neighbours updated": lambda: table.update(where=f"id >= 500 AND id < {500 + CHANGED}", values={"text": "new"}),
        "scattered updated": lambda: table.update(where=f"id % {spread} = 1 AND id < {size}", values={"text": "new"}),
        "scattered deleted": lambda: table.delete(f"id % {spread} = 2 AND id < {size}"),
        "updated, then compacted": update_and_compact,
    }
    location = json.loads(send("GET", f"entries/bench.{name}"))["location"]
    cases: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {}
    for case, write in writes.items():
        begin = lance.dataset(location).version
        write()
        dataset = lance.dataset(location)
        cases[case] = partial(ours, name, begin, dataset.version), partial(theirs, dataset, begin, dataset.version)
    return cases


def main(words: list[str]) -> None:
    histories = [write_history(size) for size in SIZES]
    print("| 100 rows | Of 100,000 | Of 10 million | Growth | pylance: 100,000 | 10 million | Ratios | First calls |")
    print("|---" * 8 + "|")
    for case in histories[0]:
        if words and not any(word in case for word in words):
            continue
        mine, peers = zip(*(history[case] for history in histories), strict=True)
        first = [milliseconds(work, FIRST_CALLS) for work in mine]
        for work, peer in zip(mine, peers, strict=True):
            check(work(), peer(), case)
            milliseconds(work, WARM_UP_CALLS)
            milliseconds(peer, 2)
        rounds = [
            [*(milliseconds(work, CALLS_A_ROUND) for work in mine), *(milliseconds(peer, 1) for peer in peers)]
            for _ in range(ROUNDS)
        ]
        small, large, peer_small, peer_large = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(
            f"| {case} | {small:.3g} | {large:.3g} | {large / small:.1f}x | {peer_small:.3g} | {peer_large:.3g}"
            f" | {peer_small / small:.1f}x, {peer_large / large:.1f}x | {first[0]:.3g}, {first[1]:.3g} |",
            flush=True,
        )


main(sys.argv[1:])
