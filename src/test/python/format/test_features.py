"""Tables with the features that a writer must ask for, and with features that the server does not know."""

import dataclasses
import os
import random
import time
from datetime import timedelta

import lance
import pyarrow as pa
import pytest
from shared_table import READER_FLAGS, RefusedError, SharedTable, encode

LINEAGE = ["id", "_rowid", "_row_created_at_version", "_row_last_updated_at_version"]
MAX_FIELD_ID, CLUSTERING, MAX_CLUSTERING_ID = 24, 25, 26


def numbered(start: int, end: int) -> pa.Table:
    return pa.table({"id": range(start, end), "name": [f"n{n}" for n in range(start, end)]})


def assert_same(table: SharedTable, columns: list[str]) -> None:
    theirs = table.native.to_table(columns).sort_by("id").to_pydict()
    assert table.query(columns=columns).sort_by("id").to_pydict() == theirs
    table.native.validate()


def make_old(table: SharedTable) -> None:
    for path in table.files():
        os.utime(path, (1e9, 1e9))


def clean_until_gone(table: SharedTable, strays: set) -> None:
    """Files are deleted only once all work that began before has ended."""
    make_old(table)
    deadline = time.monotonic() + 60
    while strays & table.files():
        assert time.monotonic() < deadline
        table.maintain("expire_versions", "remove_orphans")


def test_inline_deletions(local):
    table = SharedTable.create(local, numbered(0, 1000))
    table.native.update_config({"lance.deletions.inline_max_bytes": "100"})
    table.native.delete("id = 1")
    table.call("delete", predicate="id = 2")
    assert 19 in table.flags(READER_FLAGS)
    assert not list(table.folder.glob("_deletions/*"))
    for copy in (table, table.clone()):
        assert copy.ids(filter="id < 4") == copy.native_ids(filter="id < 4") == [0, 3]
        assert copy.job("check", deep=True)["problems"] == []

    table.call("delete", predicate="id % 3 = 0")
    assert 19 not in table.flags(READER_FLAGS)
    assert_same(table, ["id"])


def test_spilled_row_lineage(local):
    table = SharedTable.create(local, numbered(0, 300), enable_stable_row_ids=True, max_rows_per_file=100)
    table.native.update_config({"lance.row_lineage.spill": "true", "lance.row_lineage.inline_max_bytes": "0"})
    table.native.delete("id % 3 = 0")
    table.native.optimize.compact_files()
    table.native.update({"name": "'theirs'"}, "id < 50")
    assert_same(table, LINEAGE)
    assert_same(table.clone(), LINEAGE)
    assert table.ids(filter="_rowid IN (1, 3, 200)") == [1, 200]

    table.call("update", updates=[["name", "'ours'"]], predicate="id BETWEEN 40 AND 60")
    table.call("add_columns", new_columns=[{"name": "twice", "expression": "id * 2"}])
    table.call("drop_columns", columns=["name"])
    assert 11 in table.flags(READER_FLAGS)
    assert_same(table, [*LINEAGE, "twice"])
    assert table.job("check", deep=True)["problems"] == []

    before = table.native.to_table(LINEAGE).sort_by("id")
    assert before["_rowid"].to_pylist() == before["id"].to_pylist()
    table.maintain("compact")
    assert 11 not in table.flags(READER_FLAGS)
    assert table.native.to_table(LINEAGE).sort_by("id") == before


def test_field_ids_are_not_used_again(local):
    table = SharedTable.create(local, numbered(0, 3))
    table.commit_edited({MAX_FIELD_ID: 1}, write=15)
    table.native.add_columns({"theirs": "id + 1"})
    table.call("drop_columns", columns=["theirs"])
    table.call("add_columns", new_columns=[{"name": "ours", "expression": "id + 2"}])
    assert table.native.lance_schema.field("ours").id() == 3

    nested = pa.table({"id": [7], "point": [{"x": 1, "tags": ["a"]}]})
    table.upload("insert?mode=overwrite", nested)
    assert [field.id() for field in table.native.lance_schema.fields()] == [4, 5]
    assert table.native.to_table().to_pylist() == table.query().to_pylist() == nested.to_pylist()

    table.call("restore", version=1)
    table.native.add_columns({"last": "id"})
    assert table.native.lance_schema.field("last").id() == 9
    assert 15 in table.flags()
    assert_same(table, ["id", "name", "last"])


def test_zone_seeds(local):
    table = SharedTable.create(local, numbered(0, 100))
    table.native_index("name", "ZONEMAP")
    table.commit_edited({}, read=16, write=16)
    table.native.insert(numbered(100, 200))
    table.upload("insert", numbered(200, 300))
    table.native.optimize.optimize_indices()
    where = "name IN ('n5', 'n150', 'n250')"
    assert table.ids(filter=where) == table.native_ids(filter=where) == [5, 150, 250]
    table.call("restore", version=1)
    for copy in (table, table.clone()):
        assert copy.flags() >= {16} <= copy.flags(READER_FLAGS)


def test_zone_maps_with_nans(local):
    scores = [1.0, float("nan"), float("nan"), float("nan"), None, 5.0]
    table = SharedTable.create(local, pa.table({"id": range(6), "score": scores}), max_rows_per_file=2)
    filters = ["score > 2", "score < 2", "score IS NULL", "score != 1"]
    scanned = [table.ids(filter=where) for where in filters]
    table.native_index("score", "ZONEMAP")
    assert "score_idx" in table.plan(filter=filters[0])
    assert [table.ids(filter=where) for where in filters] == scanned


def test_object_metadata(local):
    table = SharedTable.create(local, numbered(0, 10))
    clustering = encode({1: 1, 2: bytes([1]), 3: b"example", 4: 1})
    table.commit_edited({CLUSTERING: clustering, MAX_CLUSTERING_ID: 1}, write=17)
    fragment = lance.LanceFragment.create(table.folder, numbered(10, 20))
    noted = dataclasses.replace(fragment, clustering_id=1, metadata={"note": "kept"})
    lance.LanceDataset.commit(table.folder, lance.LanceOperation.Append([noted]), read_version=2)

    def notes():
        return [(each.metadata.clustering_id, each.metadata.metadata) for each in table.native.get_fragments()]

    table.call("delete", predicate="id = 15")
    table.call("add_columns", new_columns=[{"name": "twice", "expression": "id * 2"}])
    assert notes() == [(None, {}), (1, {"note": "kept"})]
    assert table.manifest()[CLUSTERING] == clustering

    table.call("drop_columns", columns=["name"])
    assert notes() == [(None, {}), (None, {"note": "kept"})]
    assert CLUSTERING not in table.manifest()
    table.call("restore", version=1)
    table.native.insert(numbered(20, 21))
    assert table.manifest()[MAX_CLUSTERING_ID] == 1
    assert 17 in table.flags()


def test_covering_indexes(local):
    def rows(start, end):
        vectors = pa.array([[n, 1.0] for n in range(start, end)], pa.list_(pa.float32(), 2))
        return pa.table({"id": range(start, end), "vector": vectors})

    table = SharedTable.create(local, rows(0, 4200))
    built = table.native.create_index_uncommitted(
        "vector", "IVF_FLAT", name="vector_idx", num_partitions=1, fragment_ids=[0]
    )
    covering = dataclasses.replace(built, fields=[1, 0], covering_fields=[0])
    lance.LanceDataset.commit(table.folder, lance.LanceOperation.CreateIndex([covering], []), read_version=1)
    table.upload("insert", rows(4200, 4210))
    table.maintain("update_indexes")
    assert 7 in table.flags(READER_FLAGS)
    assert table.native.stats.index_stats("vector_idx")["num_indices"] == 2
    assert "IndexSearch" in table.plan(vector=[4199.6, 1], k=2, nprobes=1)
    nearest = {"column": "vector", "q": [4199.6, 1], "k": 2}
    assert table.ids(vector=[4199.6, 1], k=2) == table.native_ids(nearest=nearest) == [4199, 4200]
    table.call("index/vector_idx/drop")
    assert 7 not in table.flags(READER_FLAGS)


def test_a_compaction_that_put_off_its_remapping(local):
    table = SharedTable.create(local, numbered(0, 300), max_rows_per_file=100)
    table.native_index("id", "BTREE")
    table.native.delete("id < 10")
    table.native.optimize.compact_files(defer_index_remap=True)
    assert table.ids(filter="id IN (5, 15, 250)") == [15, 250]
    table.upload("insert", numbered(300, 301))
    table.maintain("compact", "update_indexes")
    assert table.ids(filter="id IN (5, 15, 300)") == table.native_ids(filter="id IN (5, 15, 300)") == [15, 300]


def test_managed_blobs(local):
    blobs = [random.Random(n).randbytes(100_000) for n in range(6)]

    def rows(*ids):
        schema = pa.schema([pa.field("id", pa.int64()), lance.blob_field("blob")])
        return pa.table([pa.array(ids), lance.blob_array([blobs[n] for n in ids])], schema=schema)

    def assert_blobs(copy, ids):
        row_ids = copy.query(columns=["id"], with_row_id=True).sort_by("id")["_rowid"].to_pylist()
        expected = [blobs[n] for n in ids]
        assert copy.read("fetch_blobs", column="blob", row_ids=row_ids)[0].to_pylist() == expected
        assert [blob.read() for blob in copy.native.take_blobs("blob", ids=row_ids)] == expected

    table = SharedTable.create(local, rows(0, 1), enable_stable_row_ids=True)
    assert table.job("check", deep=True)["problems"] == []
    (adopted,) = table.folder.glob("data/*/*.blob")
    table.native.update_schema_metadata({"lance.blob.managed": "true"})
    table.native.insert(rows(2, 3))
    table.native.delete("id = 2")
    table.native.optimize.compact_files()
    (managed,) = table.folder.glob("_blobs/*.blob")
    table.upload("insert", rows(4, 5))
    assert 14 in table.flags(READER_FLAGS)
    assert table.job("check", deep=True)["problems"] == []

    table.native.cleanup_old_versions(timedelta(0))
    stray = table.folder / "_blobs/stray.blob"
    stray.write_bytes(b"stray")
    clean_until_gone(table, {stray})
    assert adopted.exists()
    assert_blobs(table, [0, 1, 3, 4, 5])
    clone = table.clone()
    assert_blobs(clone, [0, 1, 3, 4, 5])

    hidden = managed.rename(managed.with_suffix(".hidden"))
    assert [problem["file"].endswith(managed.name) for problem in table.job("check")["problems"]] == [True]
    hidden.rename(managed)

    table.job("erase", filter="id IN (2, 4)")
    assert_blobs(table, [0, 1, 3, 5])
    assert not any(blobs[n][:64] in path.read_bytes() for path in table.files() for n in (2, 4))


@pytest.mark.parametrize(
    ("read", "write", "name"),
    [(None, 40, "flag bit 40"), (40, 40, "flag bit 40"), (10, 10, "tagged fragment reuse"), (12, 12, "fragment trees")],
)
def test_no_file_of_a_table_with_an_unsupported_feature_is_deleted(local, read, write, name):
    table = SharedTable.create(local, numbered(0, 10))
    table.upload("insert?mode=overwrite", numbered(10, 20))
    (table.folder / "data/unlisted.lance").write_bytes(b"named by the feature")
    table.commit_edited({}, read=read, write=write)
    make_old(table)
    before = table.files()
    for attempt in (
        lambda: table.maintain("expire_versions"),
        lambda: table.maintain("remove_orphans"),
        lambda: table.job("erase", filter="id = 10"),
        lambda: table.call("version/delete", ranges=[{"start_version": 1, "end_version": 2}]),
        lambda: table.upload("insert", numbered(20, 21)),
        table.clone,
    ):
        with pytest.raises(RefusedError, match=name):
            attempt()
    if read in (None, 10):
        assert table.ids() == list(range(10, 20))
        assert table.job("check", deep=True)["problems"] == []
    else:
        with pytest.raises(RefusedError, match=name):
            table.job("check")
    assert table.files() == before


def test_unknown_folders_are_left_alone(local):
    table = SharedTable.create(local, numbered(0, 10))
    table.call("branches/create", name="dev")
    unknown = {
        table.folder / branch / path
        for branch in ("", "tree/dev")
        for path in ("_new/x.lance", "_new/a/data/x.lance", "_new/_indices/a/b", "_fri/a/b.lance", "data/x.new")
    }
    strays = {table.folder / "data/stray.lance", table.folder / "tree/dev/data/stray.lance"}
    for path in unknown | strays:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x")
    table.upload("insert", numbered(10, 20))
    table.maintain("compact")
    clean_until_gone(table, strays)
    table.job("erase", filter="id = 15")
    assert table.job("check")["problems"] == []
    assert unknown <= table.files()
