"""The calls that LanceDB's SDK sends over Flight SQL."""

import lancedb
import numpy as np
import pyarrow as pa
import pytest

from places import FLIGHT_URL, URL, call, new_key


def connect(namespace: str, key: str):
    # The SDK takes the next port unasked, so the server must hold that one.
    assert int(FLIGHT_URL.rsplit(":", 1)[1]) == int(URL.rsplit(":", 1)[1]) + 1
    return lancedb.connect(f"db://{namespace}", api_key=key, host_override=URL)


@pytest.fixture
def db(local):
    # Automatic maintenance would do the work that these tests ask for.
    call("PUT", f"api/v1/entries/{local.namespace}/policy", {"enabled": False})
    db = connect(local.namespace, local.key)
    vectors = pa.array([[0, 0], [1, 1], [5, 5]], pa.list_(pa.float32(), 2))
    db.create_table("t", pa.table({"id": [1, 2, 3], "vector": vectors}))
    return db


def ids(db, query: str, **options) -> list[int]:
    return db.execute_query(query, **options).read_all()["id"].to_pylist()


def test_queries(db, local):
    for name in ("t", "public.t", f'"{local.namespace}"."public"."t"'):
        assert ids(db, f"SELECT id FROM {name} ORDER BY id") == [1, 2, 3]
    assert ids(db, "SELECT id FROM t WHERE id = $2 - $1", parameters=[1, 3]) == [2]
    assert ids(db, "SELECT id FROM t WHERE id = $a - $b", parameters={"b": 1, "a": 3}) == [2]
    near = {"q": np.array([4, 4], np.float32)}
    assert ids(db, "SELECT id FROM t ORDER BY distance(vector, $q) LIMIT 2", parameters=near) == [3, 2]
    assert ids(db, "SELECT `id` FROM t WHERE '`a`' = chr(96) || 'a' || chr(96) AND id = 1") == [1]
    db.create_namespace(["a"])
    db.create_namespace(["a", "b"])
    db.create_table("t", pa.table({"id": [9]}), namespace_path=["a", "b"])
    assert ids(db, "FROM t", default_namespace_path=["a", "b"]) == ids(db, 'FROM "a$b".t') == [9]


def test_cancel(db):
    query = db.execute_query_async("SELECT count(*) FROM range(1000000000000) r(i) WHERE hash(i) = 0")
    query.cancel()
    assert query.describe().status == "cancelled"
    assert ids(db, "SELECT 1 AS id") == [1]


def test_upkeep(db):
    table = db.open_table("t")
    table.add([{"id": 4, "vector": [2, 2]}])
    compacted = table.compact_async().wait()
    assert (compacted.rows_succeeded, compacted.rows_failed) == (4, 0)
    assert (compacted.fragments_removed, compacted.fragments_added) == (2, 1)
    versions = len(table.list_versions())
    kept = table.cleanup_async().wait()
    assert (kept.min_age_seconds, kept.old_versions) == (7 * 24 * 3600, 0)
    cleaned = table.cleanup_async(min_age_seconds=0).wait()
    assert len(table.list_versions()) == 1
    assert cleaned.old_versions == versions - 1
    assert cleaned.bytes_removed > 0
    table.optimize(compaction_options={"target_rows_per_fragment": 100, "batch_size": 10})
    with pytest.raises(Exception, match="target_rows_per_fragment"):
        table.optimize(compaction_options={"max_source_rows": 5})
    table.prewarm_data(["id"], filter="id > 1", concurrency=2)
    assert table.prewarm_data_async(filter="id > $1", parameters=[1]).wait().table_version == table.version
    assert table.count_rows() == 4
    assert list(db.list_functions()) == []


def test_views(db, local):
    for name in ("a", "b'", "c"):
        db.execute_query(f'CREATE VIEW "{name}" AS FROM t').read_all()
    made = db.create_view("v", "SELECT id FROM public.t WHERE id > 1")
    assert (made.default_database, made.schema.names) == (local.namespace, ["id"])
    assert db.create_view("v", "SELECT 1", exist_ok=True).schema.names == ["id"]
    assert sorted(ids(db, "FROM v")) == [2, 3]
    assert list(db.list_views(page_limit=2)) == ["a", "b'", "c", "v"]
    db.drop_view("v")
    with pytest.raises(Exception, match="does not exist"):
        db.describe_view("v")


def test_materialized_views(db):
    view = db.create_materialized_view("m", "t", select=["id"], where="id > 1")
    db.create_materialized_view("n", query="SELECT count(*) AS id FROM t", auto_refresh_enabled=False)
    db.create_materialized_view("n", query="SELECT 1 AS id", exist_ok=True)
    assert ids(db, "FROM n") == [3]
    assert list(db.list_materialized_views(page_limit=1)) == ["m", "n"]
    assert "id > 1" in db.open_materialized_view("m").definition.query
    db.open_table("t").add([{"id": 4, "vector": [2, 2]}])
    view.refresh()
    db.open_materialized_view("n").refresh(full=True)
    assert (sorted(ids(db, "FROM m")), ids(db, "FROM n")) == ([2, 3, 4], [4])
    db.drop_materialized_view("m")
    assert list(db.list_materialized_views()) == ["n"]


def test_grants(db, local):
    table = connect(local.namespace, new_key(f"{local.namespace}.t", "read")).open_table("t")
    table.prewarm_data()
    for upkeep in (table.optimize, table.cleanup_async):
        with pytest.raises(Exception, match="needs the privilege WRITE"):
            upkeep()
    with pytest.raises(Exception, match="needs the privilege READ"):
        ids(connect(local.namespace, new_key(local.namespace, "describe")), "FROM t")
    with pytest.raises(Exception, match="valid key"):
        ids(connect(local.namespace, "wrong"), "SELECT 1 AS id")
