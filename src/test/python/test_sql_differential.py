"""Generated queries give the same on Lance and Iceberg tables as in DuckDB on the same rows in memory."""

import datetime as dt
import random
from decimal import Decimal

import duckdb
import lancedb
import pyarrow as pa
import pytest
import requests

from catalogs import iceberg_catalog
from places import URL, Place

ROWS = 600
QUERIES = 250
NAN, INFINITY = float("nan"), float("inf")
REALS = [0.0, -0.0, 0.1, -1.5, 2.0, 1e30, 1e-30, NAN, -NAN, INFINITY, -INFINITY]
WORDS = ["", "a", "A", "ab", "it's", "100%", "a_b", "back\\slash", "größe", "鯨", "😀", "\uffff", "x" * 40]
BYTES = [b"", b"\x00", b"\xff\x01", b"abc"]
DAYS = [dt.date(1, 1, 1), dt.date(1969, 12, 31), dt.date(2024, 2, 29), dt.date(9999, 12, 31)]
# Two of these fall in the hour that New York has twice.
CLOCKS = [dt.datetime(1969, 12, 31, 23, 59, 59), dt.datetime(2024, 11, 3, 5, 30), dt.datetime(2024, 11, 3, 6, 30)]
FINE_CLOCKS = [*CLOCKS, dt.datetime(2024, 11, 3, 5, 30, 0, 1), dt.datetime(2024, 11, 3, 5, 30, 0, 500_000)]
PRICES = [Decimal(text) for text in ["0.00", "-0.01", "1.50", "99.99", "-99.99"]]


def integers(bits: int, signed: bool) -> list[int]:
    return [-(2 ** (bits - 1)), -1, 0, 1, 7, 2 ** (bits - 1) - 1] if signed else [0, 1, 7, 2 ** (bits - 1), 2**bits - 1]


POINT = pa.struct({"x": pa.int32(), "Name": pa.string()})
SHARED = {
    "flag": (pa.bool_(), [True, False]),
    "i32": (pa.int32(), integers(32, True)),
    "i64": (pa.int64(), [*integers(64, True), 2**53 + 1]),
    "f32": (pa.float32(), REALS),
    "f64": (pa.float64(), REALS),
    "d4": (pa.decimal128(4, 2), PRICES),
    "d15": (pa.decimal128(15, 2), [*PRICES, Decimal("-9999999999999.99")]),
    "d38": (pa.decimal128(38, 2), [*PRICES, Decimal("1" + "0" * 30)]),
    "odd `name'": (pa.string(), WORDS),
    "bytes": (pa.binary(), BYTES),
    "fixed": (pa.binary(2), [b"\x00\x00", b"ab"]),
    "day": (pa.date32(), DAYS),
    "clock": (pa.time64("us"), [dt.time(0), dt.time(23, 59, 59, 999_999)]),
    "us": (pa.timestamp("us"), FINE_CLOCKS),
    "utc": (pa.timestamp("us", "UTC"), FINE_CLOCKS),
    "tags": (pa.list_(pa.string()), [[], ["a"], ["a", None], ["b", "it's"]]),
    "point": (POINT, [{"x": 1, "Name": "a"}, {"x": None, "Name": "ab"}, {"x": 7, "Name": None}]),
    "points": (pa.list_(POINT), [[], [None], [{"x": 1, "Name": "a"}, {"x": 2, "Name": ""}]]),
    "map": (pa.map_(pa.string(), pa.int32()), [[], [("a", 1)], [("a", None), ("b", 2)]]),
}
LANCE_ONLY = {
    "nothing": (pa.null(), [None]),
    "i8": (pa.int8(), integers(8, True)),
    "i16": (pa.int16(), integers(16, True)),
    "u8": (pa.uint8(), integers(8, False)),
    "u16": (pa.uint16(), integers(16, False)),
    "u32": (pa.uint32(), integers(32, False)),
    "u64": (pa.uint64(), integers(64, False)),
    "f16": (pa.float16(), [0.0, 0.5, -2.0, NAN]),
    "d256": (pa.decimal256(20, 2), PRICES),
    "large": (pa.large_string(), WORDS),
    "large_bytes": (pa.large_binary(), BYTES),
    "coded": (pa.dictionary(pa.int8(), pa.string()), WORDS),
    "day64": (pa.date64(), DAYS),
    "clock32": (pa.time32("ms"), [dt.time(0), dt.time(12, 0, 0, 5000)]),
    "s": (pa.timestamp("s"), CLOCKS),
    "ms": (pa.timestamp("ms"), CLOCKS),
    "ns": (pa.timestamp("ns"), FINE_CLOCKS),
    "new_york": (pa.timestamp("us", "America/New_York"), FINE_CLOCKS),
    "india": (pa.timestamp("ms", "+05:30"), CLOCKS),
    "span": (pa.duration("ms"), [dt.timedelta(0), dt.timedelta(days=40, seconds=1), dt.timedelta(seconds=-1)]),
    "vector": (pa.list_(pa.float32(), 2), [[0.0, 1.0], [0.5, -2.0]]),
    "halves": (pa.list_(pa.float16(), 2), [[0.0, 1.0], [0.5, -2.0]]),
    "large_list": (pa.large_list(pa.int32()), [[], [1, None], [2]]),
}
# The types that DuckDB lacks, as SQL shows them.
WIDENED = {"f16": pa.float32(), "d256": pa.decimal128(20, 2), "halves": pa.list_(pa.float32(), 2)}
INDEXES = {"i64": "BTREE", "f32": "BTREE", "f64": "BTREE", "d15": "BTREE", "new_york": "BTREE", "ns": "BTREE"}
INDEXES |= {"u64": "BTREE", "large": "BTREE", "day": "BITMAP", "flag": "BITMAP", "tags": "LABEL_LIST"}


def random_rows(columns: dict, chance: random.Random) -> pa.Table:
    def column(kind: pa.DataType, values: list) -> pa.Array:
        return pa.array([chance.choice([*values, None]) for _ in range(ROWS)], kind)

    return pa.table({"id": range(ROWS), **{name: column(*shape) for name, shape in columns.items()}})


def literal(value, kind: pa.DataType) -> str:
    match value:
        case bool() | int() | Decimal():
            return str(value)
        case float():
            return f"'{value}'::{'FLOAT' if kind != pa.float64() else 'DOUBLE'}"
        case bytes():
            return f"unhex('{value.hex()}')"
        case dt.datetime() if kind.tz:
            return f"TIMESTAMPTZ '{value.replace(tzinfo=dt.UTC).astimezone(dt.timezone(dt.timedelta(hours=-5)))}'"
        case dt.datetime():
            return f"TIMESTAMP '{value}'"
        case dt.timedelta():
            return f"INTERVAL '{value.total_seconds()} seconds'"
        case _:
            return "'" + str(value).replace("'", "''") + "'"


class Queries:
    def __init__(self, columns: dict, chance: random.Random):
        self.chance = chance
        self.all = [f'"{name}"' for name in columns]
        self.flat = {f'"{name}"': shape for name, shape in columns.items() if shape[0].num_fields == 0}
        self.flat.pop('"nothing"', None)
        self.flat |= {"point.x": (pa.int32(), [1, 7]), "point.name": (pa.string(), ["a", "ab"])}

    def term(self) -> str:
        name, (kind, values) = self.chance.choice(list(self.flat.items()))
        a, b = (literal(self.chance.choice(values), kind) for _ in range(2))
        operator = self.chance.choice(["=", "<>", "<", "<=", ">", ">="])
        forms = [f"{name} {operator} {a}", f"{a} {operator} {name}", f"{name} IN ({a}, {b})"]
        forms += [f"{name} NOT IN ({a}, {b})", f"{name} BETWEEN {a} AND {b}", f"({name} > {a} AND {name} < {b})"]
        forms += [f"{name} IS DISTINCT FROM {a}", f"{self.chance.choice(self.all)} IS NULL", f"{name} IS NOT NULL"]
        if isinstance(values[0], str):
            forms += [f"starts_with({name}, {a})", f"contains({name}, {a})", f"{name} LIKE '%b'", f"{name} LIKE 'a_%'"]
            forms += [f"{name} COLLATE NOCASE = {a}", f"list_contains(tags, {a})"]
        if isinstance(values[0], float | Decimal) or kind == pa.int32():
            forms += [f"{name} {operator} 0.1", f"{name} {operator} 1.5e0", f"{name} {operator} 2"]
        return self.chance.choice([*forms, "flag", "NOT flag"])

    def filter(self, depth: int = 2) -> str:
        if depth == 0 or self.chance.random() < 0.4:
            return self.term()
        left, right = self.filter(depth - 1), self.filter(depth - 1)
        return self.chance.choice([f"({left} AND {right})", f"({left} OR {right})", f"NOT ({left})"])

    def query(self) -> str:
        """Each value as text, so that NaN equals itself. A key is left out, since either zero may stand for both."""
        key, one, other = self.chance.choice(list(self.flat)), self.filter(), self.filter()
        shown = ", ".join(f"{name}::VARCHAR" for name in self.chance.sample(self.all, 4))
        return self.chance.choice(
            [
                f"SELECT id, {shown} FROM t WHERE {one} ORDER BY id",
                f"SELECT id FROM t WHERE {one} ORDER BY {key} DESC, id LIMIT 20 OFFSET 3",
                f"SELECT min(id) AS first, count(*), sum(i32) FROM t WHERE {one} GROUP BY {key} ORDER BY first",
                f"SELECT id, rank() OVER (ORDER BY {key}) FROM t WHERE {one} ORDER BY id",
                f"SELECT count(*), count(b.id) FROM (SELECT id, {key} AS k FROM t WHERE {one}) a"
                f" LEFT JOIN (SELECT id, {key} AS k FROM t WHERE {other}) b USING (k)",
                f"WITH w AS NOT MATERIALIZED (FROM t) SELECT id FROM w WHERE {one}"
                f" UNION ALL SELECT -id FROM w WHERE {other} ORDER BY 1",
                f"WITH w AS (FROM t) SELECT id FROM w WHERE {one}"
                f" AND id + 1 NOT IN (SELECT id FROM w WHERE {other}) ORDER BY id",
            ]
        )


def served(place: Place, query: str) -> pa.Table:
    reply = requests.post(
        f"{URL}/api/v1/sql",
        json={"query": query, "namespace": place.namespace},
        headers={"x-api-key": place.key, "accept": "application/vnd.apache.arrow.stream"},
        timeout=120,
    )
    assert reply.ok, f"{query}: {reply.text}"
    return pa.ipc.open_stream(reply.content).read_all()


def insert(place: Place, rows: pa.Table) -> None:
    """The SDK cannot add maps."""
    body = pa.BufferOutputStream()
    with pa.ipc.new_stream(body, rows.schema) as writer:
        writer.write_table(rows)
    route = f"{URL}/v1/table/{place.namespace}$t/insert"
    requests.post(route, body.getvalue().to_pybytes(), headers={"x-api-key": place.key}, timeout=120).raise_for_status()


def values_of(table: pa.Table) -> list[list]:
    return [column.to_pylist() for column in table.columns]


def compare(place: Place, columns: dict, rows: pa.Table, chance: random.Random) -> None:
    memory = duckdb.connect(config={"disabled_optimizers": "filter_pushdown,statistics_propagation"})
    memory.execute("SET TimeZone = 'UTC'")
    widened = pa.table({name: rows[name].cast(WIDENED.get(name, rows[name].type)) for name in rows.column_names})
    memory.from_arrow(widened).create("t")
    whole = served(place, "FROM t ORDER BY id")
    for name in rows.column_names:
        assert str(whole[name].cast(widened[name].type).to_pylist()) == str(widened[name].to_pylist()), name
    queries = Queries(columns, chance)
    found = 0
    for _ in range(QUERIES):
        query = queries.query()
        expected = memory.execute(query).to_arrow_table()
        assert values_of(served(place, query)) == values_of(expected), query
        found += expected.num_rows > 1
    assert found > QUERIES / 2


@pytest.mark.parametrize(("seed", "indexed"), [(1, False), (2, True)])
def test_lance(local, seed, indexed):
    chance = random.Random(seed)
    rows = random_rows(SHARED | LANCE_ONLY, chance)
    db = lancedb.connect(f"db://{local.namespace}", host_override=URL, api_key=local.key)
    table = db.create_table("t", schema=rows.schema)
    insert(local, rows.slice(0, ROWS - 50))
    for column, kind in INDEXES.items() if indexed else []:
        config = {"BTREE": lancedb.index.BTree, "BITMAP": lancedb.index.Bitmap, "LABEL_LIST": lancedb.index.LabelList}
        table.create_index(column, config=config[kind](), wait_timeout=dt.timedelta(seconds=60))
    insert(local, rows.slice(ROWS - 50))
    table.delete("id % 11 = 3")
    compare(local, SHARED | LANCE_ONLY, rows.filter([i % 11 != 3 for i in range(ROWS)]), chance)


def test_iceberg(local):
    chance = random.Random(3)
    rows = random_rows(SHARED, chance)
    table = iceberg_catalog(local.key).create_table((local.namespace, "t"), rows.schema)
    # Files with narrow ranges, so that their statistics rule some out.
    ordered = rows.sort_by([("i32", "ascending"), ("day", "ascending")])
    for start in range(0, ROWS, 75):
        table.append(ordered.slice(start, 75))
    # PyIceberg writes a null list of structs as an empty one.
    points = table.scan().to_arrow().sort_by("id")["points"].cast(rows["points"].type)
    compare(local, SHARED, rows.set_column(rows.column_names.index("points"), "points", points), chance)


def test_a_duration_is_never_cut(local):
    db = lancedb.connect(f"db://{local.namespace}", host_override=URL, api_key=local.key)
    table = db.create_table("t", pa.table({"id": [1], "span": pa.array([2000], pa.duration("ns"))}))
    assert values_of(served(local, "SELECT span FROM t")) == [[dt.timedelta(microseconds=2)]]
    table.add(pa.table({"id": [2], "span": pa.array([2001], pa.duration("ns"))}))
    with pytest.raises(AssertionError, match="'span' has a duration finer"):
        served(local, "UPDATE t SET span = span")
    assert values_of(served(local, "SELECT sum(id) FROM t")) == [[3]]
