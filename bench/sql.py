"""TPC-H against DuckDB and DataFusion, and small queries against the search API. With `spill`, TPC-H at scale 10."""

import http.client
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import datafusion  # type: ignore[import-not-found]
import duckdb
import lance
import lancedb
import numpy as np
import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog

URL, KEY = os.environ["MONODON_URL"], os.environ["MONODON_KEY"]
PEERS = Path(os.environ["PYTHONPATH"])
TABLES = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"]
ROUNDS = 3
FIRST_CALLS, WARM_UP_CALLS, TIMED_CALLS = 100, 2000, 300

server = http.client.HTTPConnection(URL.removeprefix("http://"))


def post(route: str, body: Any, accept: str = "application/json") -> bytes:
    content = body if isinstance(body, bytes) else json.dumps(body)
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    server.request("POST", route, content, {"x-api-key": KEY, "content-type": kind, "accept": accept})
    reply = server.getresponse()
    answer = reply.read()
    assert reply.status < 300, answer
    return answer


def ours(namespace: str, query: str) -> pa.Table:
    body = {"query": query, "namespace": namespace}
    return pa.ipc.open_stream(post("/api/v1/sql", body, "application/vnd.apache.arrow.stream")).read_all()


def tpch_queries() -> list[str]:
    """They come with DuckDB's extension, which is built for the tests' older DuckDB."""
    extension = next(PEERS.glob("duckdb_extension_tpch/**/*.duckdb_extension"))
    code = (
        "import duckdb, json, sys; duckdb.load_extension(sys.argv[1]);"
        "print(json.dumps([row[0] for row in duckdb.sql('SELECT query FROM tpch_queries()').fetchall()]))"
    )
    queries: list[str] = json.loads(subprocess.check_output([sys.executable, "-E", "-c", code, extension.resolve()]))
    return queries


def generate(folder: Path, scale: int) -> duckdb.DuckDBPyConnection:
    if not (folder / "lineitem.parquet").exists():
        subprocess.run([PEERS / "bin/tpchgen-cli", "parquet", "-s", str(scale), "--output-dir", folder], check=True)
    parquet = duckdb.connect()
    for name in TABLES:
        parquet.execute(f"CREATE VIEW {name} AS FROM '{folder / name}.parquet'")
    return parquet


def load_lance(parquet: duckdb.DuckDBPyConnection, namespace: str) -> None:
    db = lancedb.connect(f"db://{namespace}", host_override=URL, api_key=KEY)
    for name in sorted(set(TABLES) - set(db.list_tables().tables)):
        rows = parquet.sql(f"FROM {name}").to_arrow_reader(1 << 16)
        db.create_table(name, schema=rows.schema).add(rows)


def load_iceberg(parquet: duckdb.DuckDBPyConnection, folder: Path, namespace: str) -> None:
    """The tables get the very files that DuckDB reads."""
    catalog = RestCatalog("monodon", uri=f"{URL}/iceberg", token=KEY)
    catalog.create_namespace_if_not_exists(namespace)
    for name in TABLES:
        if not catalog.table_exists((namespace, name)):
            schema = parquet.sql(f"FROM {name} LIMIT 0").to_arrow_table().schema
            table = catalog.create_table((namespace, name), schema)
            file = Path(table.location().removeprefix("file:")) / "rows.parquet"
            file.hardlink_to(folder / f"{name}.parquet")
            table.add_files([str(file)])


def fusion_over_lance(namespace: str) -> datafusion.SessionContext:
    context = datafusion.SessionContext()
    for name in TABLES:
        location = json.loads(post(f"/v1/table/{namespace}${name}/describe", {}))["location"]
        context.register_table(name, lance.FFILanceTableProvider(lance.dataset(location)))
    return context


def check_alike(first: pa.Table, second: pa.Table, name: str) -> None:
    """DataFusion keeps fewer digits of a quotient of decimals."""
    assert first.shape == second.shape, name
    for left, right in zip(first.columns, second.columns, strict=True):
        for a, b in zip(left.to_pylist(), right.to_pylist(), strict=True):
            inexact = isinstance(a, float | Decimal) and b is not None
            assert math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6) if inexact else a == b, (name, a, b)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = work()
    return (time.perf_counter() - start) * 1000, answer


def tpch(folder: Path) -> None:
    parquet = generate(folder, 1)
    load_lance(parquet, "lance")
    load_iceberg(parquet, folder, "iceberg")
    fusion = fusion_over_lance("lance")
    sides: dict[str, Callable[[str], pa.Table]] = {
        "Monodon on Lance": partial(ours, "lance"),
        "Monodon on Iceberg": partial(ours, "iceberg"),
        "DuckDB on Parquet": lambda query: parquet.sql(query).to_arrow_table(),
        "DataFusion over pylance": lambda query: fusion.sql(query).to_arrow_table(),
    }
    queries = tpch_queries()
    millis: dict[str, list[list[float]]] = {side: [[] for _ in queries] for side in sides}
    for _ in range(1 + ROUNDS):
        for number, query in enumerate(queries):
            results = {side: timed(partial(run, query)) for side, run in sides.items()}
            for side, (took, answer) in results.items():
                check_alike(results["DuckDB on Parquet"][1], answer, f"Q{number + 1} of {side}")
                millis[side][number].append(took)
    print("| Query, in ms |", " | ".join(sides), "|\n|---|" + "---|" * len(sides))
    warm = {side: [statistics.median(runs[1:]) for runs in each] for side, each in millis.items()}
    for number in range(len(queries)):
        print(f"| Q{number + 1} |", " | ".join(f"{each[number]:.0f}" for each in warm.values()), "|")
    first = [[runs[0] for runs in each] for each in millis.values()]
    for label, columns in [("Geometric mean", list(warm.values())), ("The same of the first round", first)]:
        print(f"| {label} |", " | ".join(f"{statistics.geometric_mean(each):.0f}" for each in columns), "|")


def spill(folder: Path) -> None:
    parquet = generate(folder, 10)
    load_lance(parquet, "large")
    for number, query in enumerate(tpch_queries()):
        took, answer = timed(partial(ours, "large", query))
        check_alike(parquet.sql(query).to_arrow_table(), answer, f"Q{number + 1}")
        print(f"| Q{number + 1} | {took / 1000:.1f} s |", flush=True)


def small() -> None:
    count, width = 100_000, 384
    chance = np.random.default_rng(1)
    centres = chance.normal(size=(200, width))
    vectors = (centres[chance.integers(0, 200, count)] + chance.normal(size=(count, width))).astype(np.float32)
    db = lancedb.connect("db://small", host_override=URL, api_key=KEY)
    if "items" not in db.list_tables().tables:
        db.create_table("labels", [{"label": i, "name": f"label {i}"} for i in range(100)])
        ids = np.arange(count)
        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), width)
        items = db.create_table("items", pa.table({"id": ids, "label": ids % 100, "vector": column}))
        items.create_index("id", config=lancedb.index.BTree())
        items.create_index("vector", config=lancedb.index.IvfPq())
        items.wait_for_index(["id_idx", "vector_idx"])

    def ids_of(route: str, body: Any) -> list[int]:
        return [row["id"] for row in json.loads(post(route, body))["rows"]]

    search = partial(ids_of, "/api/v1/tables/small.items/search")

    def sql(query: str, value: Any) -> list[int]:
        return ids_of("/api/v1/sql", {"query": query, "parameters": [value], "namespace": "small"})

    def near(call: int) -> list[float]:
        return [round(item, 3) for item in vectors[call * 7].tolist()]

    def top(call: int) -> list[int]:
        return search({"columns": ["id", "label"], "vector": {"values": near(call)}})

    joined = "SELECT id, name FROM {} JOIN labels USING (label) ORDER BY _distance"
    nearest = "(SELECT id, label, distance(vector, $1) AS _distance FROM items ORDER BY _distance LIMIT 10)"
    cases: dict[str, tuple[Callable[[int], list[int]], Callable[[int], list[int]]]] = {
        "A row by its indexed id": (
            lambda call: sql("SELECT id, label FROM items WHERE id = ?", call * 7),
            lambda call: search({"columns": ["id", "label"], "filter": f"id = {call * 7}"}),
        ),
        "A top 10 by search(), joined": (lambda call: sql(joined.format("search(items, $1)"), near(call)), top),
        "A top 10 by ORDER BY, joined": (lambda call: sql(joined.format(nearest), near(call)), top),
    }
    print("| Work, in ms | SQL | Search API | SQL's first 100 | The search API's |\n|---|---|---|---|---|")
    for name, sides in cases.items():
        calls = [[timed(partial(side, call)) for side in sides] for call in range(WARM_UP_CALLS + TIMED_CALLS)]
        # A default search of an index may go deeper for the API's 100 rows than for SQL's 10.
        shared = sum(len(set(first[1]) & set(second[1])) for first, second in calls)
        assert shared >= 0.9 * sum(len(second[1]) for _, second in calls), name
        spans = (calls[WARM_UP_CALLS:], calls[:FIRST_CALLS])
        medians = [statistics.median(call[side][0] for call in span) for span in spans for side in (0, 1)]
        print(f"| {name} |", " | ".join(f"{each:.2f}" for each in medians), "|", flush=True)


if __name__ == "__main__":
    home, words = Path(sys.argv[1]), sys.argv[2:] or ["small", "tpch"]
    if "small" in words:
        small()
    if "tpch" in words:
        tpch(home / "tpch1")
    if "spill" in words:
        spill(home / "tpch10")
