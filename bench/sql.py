"""TPC-H against DuckDB and DataFusion, and small queries against the search API.

Other words choose other cases: `spill` is TPC-H at scale 10, `writes` the statements that write,
`flight` Flight SQL beside HTTP, and `catalog` the listings of 100,000 tables.
"""

import http.client
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
from adbc_driver_flightsql import DatabaseOptions, dbapi
from pyiceberg.catalog.rest import RestCatalog

URL, KEY = os.environ["MONODON_URL"], os.environ["MONODON_KEY"]
PEERS = Path(os.environ["PYTHONPATH"])
TABLES = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"]
ROUNDS = 3
FIRST_CALLS, WARM_UP_CALLS, TIMED_CALLS = 100, 2000, 300

server = http.client.HTTPConnection(URL.removeprefix("http://"))


def post(
    route: str, body: Any, accept: str = "application/json", connection: http.client.HTTPConnection = server
) -> bytes:
    content = body if isinstance(body, bytes) else json.dumps(body)
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    connection.request("POST", route, content, {"x-api-key": KEY, "content-type": kind, "accept": accept})
    reply = connection.getresponse()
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


def stored_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in (folder / "server/warehouse").rglob("*") if file.is_file())


def writes(folder: Path) -> None:
    """The same statements on TPC-H's orders, in a table of each format and in a file of DuckDB's own."""
    load_lance(generate(folder / "tpch1", 1), "lance")
    own = duckdb.connect(folder / "own.duckdb")
    own.execute(f"CREATE TABLE orders AS FROM '{folder}/tpch1/orders.parquet'; CHECKPOINT")
    changed = "(SELECT * REPLACE (o_orderkey + 3000000 AS o_orderkey) FROM orders WHERE o_orderkey % 10 = 1)"
    statements = {
        "CREATE TABLE AS, 1.5 million rows": "CREATE OR REPLACE TABLE {0} {1} AS FROM orders",
        "INSERT, one row": "INSERT INTO {0} (o_orderkey) VALUES (0)",
        "UPDATE, one row": "UPDATE {0} SET o_comment = 'x' WHERE o_orderkey = 7",
        "UPDATE, a tenth": "UPDATE {0} SET o_totalprice = o_totalprice + 1 WHERE o_orderkey % 10 = 3",
        "MERGE, a tenth": f"MERGE INTO {{0}} USING {changed} s USING (o_orderkey)"
        " WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME",
        "DELETE, a tenth": "DELETE FROM {0} WHERE o_orderkey % 10 = 5",
    }
    runs: dict[str, list[list[float]]] = {name: [] for name in statements}
    for _ in range(1 + ROUNDS):
        for name, statement in statements.items():
            took, reply = timed(partial(own.execute, statement.format("copy", "")))
            count, figures = reply.fetchone()[0], []
            for table in ("lance", "iceberg"):
                before = stored_bytes(folder)
                millis, answer = timed(partial(ours, "lance", statement.format(table, f"WITH (format = '{table}')")))
                assert answer["count"][0].as_py() == count, name
                figures += [millis, (stored_bytes(folder) - before) / 2**20]
            runs[name].append([*figures, took])
    total = "SELECT count(*), sum(o_totalprice), sum(len(o_comment)) FROM "
    for table in ("lance", "iceberg"):
        check_alike(own.sql(total + "copy").to_arrow_table(), ours("lance", total + table), table)
    print("| Statement | Lance, ms | MiB | Iceberg, ms | MiB | DuckDB, ms |\n|---|---|---|---|---|---|")
    for name, rounds in runs.items():
        print(
            f"| {name} |", " | ".join(f"{statistics.median(each):.1f}" for each in zip(*rounds[1:], strict=True)), "|"
        )


def flight(folder: Path) -> None:
    load_lance(generate(folder / "tpch1", 1), "lance")
    address = f"grpc://{server.host}:{server.port + 1}"
    options = {DatabaseOptions.AUTHORIZATION_HEADER.value: f"Bearer {KEY}"}
    print("| Query, in ms | Flight SQL | HTTP | Flight's first 100 | HTTP's |\n|---|---|---|---|---|")
    with dbapi.connect(address, db_kwargs=options, autocommit=True) as connection, connection.cursor() as cursor:

        def by_flight(query: str) -> pa.Table:
            cursor.execute(query)
            return cursor.fetch_arrow_table()

        for query, count in [("FROM lance.nation WHERE n_nationkey = 7", 1000), ("FROM lance.orders", 6)]:
            assert by_flight(query).equals(ours("lance", query)), query
            calls = [
                [timed(partial(side, query))[0] for side in (by_flight, partial(ours, "lance"))] for _ in range(count)
            ]
            spans = (calls[count // 2 :], calls[:FIRST_CALLS])
            medians = [statistics.median(call[side] for call in span) for span in spans for side in (0, 1)]
            print(f"| `{query}` |", " | ".join(f"{each:.1f}" for each in medians), "|", flush=True)


def catalog() -> None:
    """The tables are only declared, but for one in each namespace."""
    namespaces, tables = 100, 1000

    def fill(namespace: int) -> None:
        db = lancedb.connect(f"db://n{namespace}", host_override=URL, api_key=KEY)
        db.create_table("t0", [{"id": 1}])
        own = http.client.HTTPConnection(server.host, server.port)
        for table in range(1, tables):
            post(f"/v1/table/n{namespace}$t{table}/declare", {}, connection=own)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(fill, range(namespaces)))
    server.close()
    print("| Query of `information_schema` | Rows | ms | The first time |\n|---|---|---|---|")
    for name, query, expected in [
        ("All tables", "tables WHERE table_schema LIKE 'n%'", namespaces * tables),
        ("The tables of a namespace", "tables WHERE table_schema = 'n7'", tables),
        ("The tables of one name", "tables WHERE table_name = 't7'", namespaces),
        ("The columns of a table", "columns WHERE table_schema = 'n7' AND table_name = 't0'", 1),
        ("The columns of a namespace", "columns WHERE table_schema = 'n7'", 1),
        ("All columns", "columns WHERE table_schema LIKE 'n%'", namespaces),
    ]:
        calls = [timed(partial(ours, "n0", f"FROM information_schema.{query}")) for _ in range(1 + ROUNDS)]
        assert all(len(answer) == expected for _, answer in calls), name
        warm = statistics.median(took for took, _ in calls[1:])
        print(f"| {name} | {expected:,} | {warm:,.0f} | {calls[0][0]:,.0f} |", flush=True)


if __name__ == "__main__":
    home, words = Path(sys.argv[1]), sys.argv[2:] or ["small", "tpch"]
    if "small" in words:
        small()
    if "tpch" in words:
        tpch(home / "tpch1")
    if "spill" in words:
        spill(home / "tpch10")
    if "writes" in words:
        writes(home)
    if "flight" in words:
        flight(home)
    if "catalog" in words:
        catalog()
