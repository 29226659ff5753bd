"""ADBC's Flight SQL driver."""

import threading
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import lancedb
import pyarrow as pa
import pytest
from adbc_driver_flightsql import DatabaseOptions, dbapi
from adbc_driver_manager import AdbcStatusCode, Error

from places import FLIGHT_URL, URL, call, new_key

ENDLESS = "SELECT count(*) FROM range(1000000000000) r(i) WHERE hash(i) = 0"


def connect(key: str, namespace: str = "$") -> dbapi.Connection:
    options = {
        DatabaseOptions.AUTHORIZATION_HEADER.value: f"Bearer {key}",
        f"{DatabaseOptions.RPC_CALL_HEADER_PREFIX.value}namespace": namespace,
    }
    return dbapi.connect(FLIGHT_URL, db_kwargs=options, autocommit=True)


@pytest.fixture
def sql(local):
    db = lancedb.connect(f"db://{local.namespace}", api_key=local.key, host_override=URL)
    db.create_table("birds", pa.table({"id": [1, 2, 3], "name": ["tern", "puffin", None]}))
    db.create_table("secret", pa.table({"code": [7]}))
    with connect(local.key, local.namespace) as connection, connection.cursor() as cursor:
        yield cursor


def rows(cursor, query: str, parameters=None) -> list[tuple]:
    cursor.execute(query, parameters)
    return cursor.fetchall()


def refusal(cursor, query: str) -> Error:
    with pytest.raises(Error) as raised:
        rows(cursor, query)
    return raised.value


def test_queries(sql, local):
    assert rows(sql, f"SELECT * FROM {local.namespace}.birds ORDER BY id") == [(1, "tern"), (2, "puffin"), (3, None)]
    assert rows(sql, "SELECT name FROM birds WHERE id > ? AND name LIKE ?", (1, "p%")) == [("puffin",)]
    assert rows(sql, "SELECT $2, $1", ("a", "b")) == [("b", "a")]
    assert rows(sql, "SELECT id FROM birds WHERE false") == []
    assert sql.adbc_execute_schema("FROM birds").names == ["id", "name"]
    mistake = refusal(sql, "SELECT\n  nothing FROM birds")
    assert mistake.status_code == AdbcStatusCode.INVALID_ARGUMENT
    assert "(line 2, column 3)" in str(mistake)


def test_parameters_keep_their_values(sql):
    values = [
        pa.scalar(-(2**63)),
        pa.scalar(2**64 - 1, pa.uint64()),
        pa.scalar(0.1, pa.float32()),
        pa.scalar(float("-inf")),
        pa.scalar(Decimal("12345678901234567890.123456789")),
        pa.scalar('it\'s \\ "é" $1 ?'),
        pa.scalar(b"\x00\xff"),
        pa.scalar(True),
        pa.scalar(date(1969, 12, 31)),
        pa.scalar(time(1, 2, 3, 4)),
        pa.scalar(datetime(2026, 1, 2, 3, 4, 5, 6)),
        pa.scalar(datetime(2026, 1, 2, 3, 4, 5, 6, UTC), pa.timestamp("us", "Asia/Tokyo")),
        pa.scalar(timedelta(days=-2, microseconds=7)),
        pa.scalar([0.5, 2], pa.list_(pa.float32(), 2)),
        pa.scalar(["a,b", None, "NULL"]),
        pa.scalar({"a b": 2**60, "c": [date(2020, 2, 29)]}),
        pa.scalar(None, pa.int32()),
    ]
    given = pa.record_batch([pa.array([value]) for value in values], names=[str(i) for i in range(len(values))])
    assert rows(sql, "SELECT " + ", ".join("?" * len(values)), given) == [tuple(value.as_py() for value in values)]


def test_a_result_is_cut_into_messages_that_clients_take(sql):
    sql.execute("SELECT i, repeat('x', 10000) AS text FROM range(5000) r(i)")
    batches = list(sql.fetch_record_batch())
    assert [i for batch in batches for i in batch["i"].to_pylist()] == list(range(5000))
    assert max(batch.nbytes for batch in batches) < 4 << 20


def test_cancel(sql):
    threading.Timer(0.5, sql.adbc_cancel).start()
    with pytest.raises(Exception, match=r"(?i)cancel"):
        rows(sql, ENDLESS)
    assert rows(sql, "SELECT 1") == [(1,)]


def test_writes(sql):
    sql.execute("INSERT INTO birds VALUES (?, ?)", (4, "auk"))
    sql.executemany("INSERT INTO birds VALUES (?, ?)", [(5, "skua"), (6, None)])
    assert sql.rowcount == 2
    assert rows(sql, "WITH gone AS (SELECT 2 AS id) DELETE FROM birds WHERE id IN (FROM gone)") == [(1,)]
    with pytest.raises(Error, match="first 1 rows of parameters have been applied"):
        sql.executemany("INSERT INTO birds (id) VALUES (?)", [("7",), ("eight",), ("9",)])
    assert rows(sql, "SELECT list(id ORDER BY id) FROM birds") == [([1, 3, 4, 5, 6, 7],)]


def test_tools_see_what_the_caller_may_describe(sql, local):
    with connect(new_key(f"{local.namespace}.birds", "describe")) as connection, connection.cursor() as cursor:
        assert connection.adbc_get_info()["vendor_name"] == "Monodon"
        assert connection.adbc_get_table_types() == ["MATERIALIZED VIEW", "TABLE", "VIEW"]
        found = [
            (
                schema["db_schema_name"],
                table["table_name"],
                [column["column_name"] for column in table["table_columns"]],
            )
            for catalog in connection.adbc_get_objects().read_all().to_pylist()
            for schema in catalog["catalog_db_schemas"]
            for table in schema["db_schema_tables"]
        ]
        assert found == [(local.namespace, "birds", ["id", "name"])]
        assert connection.adbc_get_table_schema("birds", db_schema_filter=local.namespace).types == [
            pa.int64(),
            pa.string(),
        ]
        for table in ("birds", "secret", "absent"):
            assert refusal(cursor, f"FROM {local.namespace}.{table}").status_code == AdbcStatusCode.UNAUTHORIZED


def test_keys(local):
    with dbapi.connect(FLIGHT_URL, db_kwargs={"username": "any", "password": local.key}, autocommit=True) as connection:
        assert connection.adbc_get_info()["vendor_name"] == "Monodon"
    with connect("wrong") as connection, connection.cursor() as cursor:
        assert refusal(cursor, "SELECT 1").status_code == AdbcStatusCode.UNAUTHENTICATED
    service = f"api/v1/subjects/service:{local.namespace}"
    call("PUT", service)
    key = call("POST", f"{service}/keys", {})
    with connect(key["secret"]) as connection:
        with connection.cursor() as cursor:
            assert rows(cursor, "SELECT 1") == [(1,)]
        call("DELETE", f"{service}/keys/{key['id']}")
        with connection.cursor() as cursor:
            assert refusal(cursor, "SELECT 1").status_code == AdbcStatusCode.UNAUTHENTICATED
        with pytest.raises(Error, match="revoked"):
            connection.adbc_get_table_types()
