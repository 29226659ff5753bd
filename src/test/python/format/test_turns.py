"""The server and pylance take turns on one table, and both are checked against a model after each turn."""

import os
import random
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pytest
from shared_table import SharedTable

from places import Place

SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "number": pa.int64(),
        "kind": pa.string(),
        "tags": pa.list_(pa.string()),
        "code": pa.string(),
        "zone": pa.string(),
        "score": pa.float64(),
        "key": pa.int64(),
        "text": pa.string(),
        "vector": pa.list_(pa.float32(), 8),
    }
)
INDEXES = {
    "id": "BTREE",
    "number": "BTREE",
    "kind": "BITMAP",
    "tags": "LABEL_LIST",
    "code": "NGRAM",
    "zone": "ZONEMAP",
    "score": "ZONEMAP",
    "key": "BLOOMFILTER",
    "text": "FTS",
    "vector": "IVF_FLAT",
}
FILTERS = {
    "number BETWEEN 3 AND 5": lambda row: 3 <= row["number"] <= 5,
    "kind = 'k3'": lambda row: row["kind"] == "k3",
    "kind IS NULL": lambda row: row["kind"] is None,
    "array_has_any(tags, ['t3'])": lambda row: "t3" in row["tags"],
    "contains(code, 'abc3x')": lambda row: "abc3x" in row["code"],
    "zone = 'z3'": lambda row: row["zone"] == "z3",
    "score < 4": lambda row: row["score"] < 4,
    "key = 3": lambda row: row["key"] == 3,
}
OPERATIONS = ["append", "update", "delete", "upsert", "index", "extend", "compact", "clean"]
SIDES = ["server", "pylance"]


def values(n: int) -> dict:
    return {
        "number": n,
        "kind": f"k{n}" if n else None,
        "tags": [f"t{n}", "all"],
        "code": f"abc{n}x",
        "zone": f"z{n}",
        "score": float(n) if n else float("inf"),
        "key": n,
        "text": f"running word{n}" + (" won" if n == 4 else ""),
    }


class Turns:
    def __init__(self, place, seed: int, rows: int, stable: bool):
        self.random = random.Random(seed)
        self.rows = {}
        self.row_ids = {}
        self.next_id = 0
        self.stable = stable
        self.table = SharedTable.create(place, self.new_rows(rows), enable_stable_row_ids=stable)

    def new_rows(self, count: int, again=()) -> pa.Table:
        ids = [*again, *range(self.next_id, self.next_id + count)]
        self.next_id += count
        for key in ids:
            vector = [self.random.random() for _ in range(8)]
            self.rows[key] = {"id": key, **values(self.random.randrange(20)), "vector": vector}
        return pa.Table.from_pylist([self.rows[key] for key in ids], SCHEMA)

    def some(self) -> tuple[list[int], str]:
        ids = self.random.sample(sorted(self.rows), 25)
        return ids, f"id IN ({', '.join(map(str, ids))})"

    def append(self, ours: bool):
        rows = self.new_rows(60)
        self.table.upload("insert", rows) if ours else self.table.native.insert(rows)

    def update(self, ours: bool):
        ids, where = self.some()
        column = self.random.choice(["number", "kind", "code", "zone", "key", "text"])
        value = values(3)[column]
        for key in ids:
            self.rows[key][column] = value
        if ours:
            self.table.call("update", updates=[[column, repr(value)]], predicate=where)
        else:
            self.table.native.update({column: repr(value)}, where)

    def delete(self, ours: bool):
        ids, where = self.some()
        for key in ids:
            del self.rows[key]
        self.table.call("delete", predicate=where) if ours else self.table.native.delete(where)

    def upsert(self, ours: bool):
        rows = self.new_rows(10, self.some()[0])
        if ours:
            self.table.upload("merge_insert?on=id&when_matched_update_all=true&when_not_matched_insert_all=true", rows)
        else:
            self.table.native.merge_insert("id").when_matched_update_all().when_not_matched_insert_all().execute(rows)

    def index(self, ours: bool, columns=None):
        for column in columns or self.random.sample(sorted(INDEXES), 3):
            parameters = {"num_partitions": 2} if column == "vector" else {}
            (self.table.index if ours else self.table.native_index)(column, INDEXES[column], **parameters)

    def extend(self, ours: bool):
        self.table.maintain("update_indexes") if ours else self.table.native.optimize.optimize_indices()

    def compact(self, ours: bool):
        self.table.maintain("compact") if ours else self.table.native.optimize.compact_files()

    def clean(self, ours: bool):
        self.table.maintain("expire_versions") if ours else self.table.native.cleanup_old_versions(timedelta(0))

    def check(self, after: str):
        table, native = self.table, self.table.native

        def both(what, expected, ours: pa.Table, theirs: pa.Table):
            assert sorted(ours["id"].to_pylist()) == sorted(expected), f"the server, {what}, after {after}"
            assert sorted(theirs["id"].to_pylist()) == sorted(expected), f"pylance, {what}, after {after}"

        for where, keeps in FILTERS.items():
            expected = [key for key, row in self.rows.items() if keeps(row)]
            both(where, expected, table.query(columns=["id"], filter=where), native.to_table(["id"], filter=where))
            assert table.call("count_rows", predicate=where) == len(expected), f"count of {where}, after {after}"
        for word in ("word3", "won"):
            expected = [key for key, row in self.rows.items() if word in row["text"].split()]
            ours = table.query(columns=["id"], k=10_000, full_text_query={"query": word, "columns": ["text"]})
            both(word, expected, ours, native.to_table(["id", "_score"], full_text_query=word))

        near = self.rows[max(self.rows)]["vector"]
        distances = np.linalg.norm(np.array([row["vector"] for row in self.rows.values()]) - near, axis=1)
        both(
            "nearest",
            np.array(list(self.rows))[distances.argsort()[:5]].tolist(),
            table.query(columns=["id"], vector=near, k=5, nprobes=100),
            native.to_table(["id", "_distance"], nearest={"column": "vector", "q": near, "k": 5, "nprobes": 100}),
        )

        ours = table.query(with_row_id=True).sort_by("id")
        assert ours.to_pydict() == native.to_table(with_row_id=True).sort_by("id").to_pydict(), after
        assert ours.select(SCHEMA.names).equals(pa.Table.from_pylist(list(self.rows.values()), SCHEMA)), after
        if self.stable:
            for key, row_id in zip(ours["id"].to_pylist(), ours["_rowid"].to_pylist(), strict=True):
                assert self.row_ids.setdefault(key, row_id) == row_id, f"the id of row {key}, after {after}"


@pytest.mark.parametrize(
    ("seed", "root", "stable", "first", "config"),
    [
        (1, "default", True, "pylance", {}),
        (2, "default", True, "server", {}),
        (3, "default", False, "pylance", {}),
        (4, "default", False, "server", {"lance.deletions.inline_max_bytes": "100"}),
        (5, "default", True, "pylance", {"lance.row_lineage.spill": "true", "lance.row_lineage.inline_max_bytes": "0"}),
        (6, "vended", True, "pylance", {}),
    ],
)
def test_both_agree_with_the_model_after_every_turn(seed, root, stable, first, config):
    turns = Turns(Place.create(root), seed + int(os.environ.get("TEST_SEED", "0")), 400, stable)
    if config:
        turns.table.native.update_config(config)
    turns.index(first == "server", INDEXES)
    steps = [(side, operation) for side in SIDES for operation in OPERATIONS] * (2 if root == "default" else 1)
    turns.random.shuffle(steps)
    for number, (side, operation) in enumerate(steps):
        getattr(turns, operation)(side == "server")
        turns.check(str(steps[: number + 1]))
    turns.table.native.validate()
    assert turns.table.job("check", deep=True)["problems"] == []


@pytest.mark.parametrize("first", SIDES)
def test_each_uses_and_extends_the_segments_of_the_other(local, first):
    """There are enough rows for the server to add a segment, and not to rebuild the index."""
    turns = Turns(local, 0, 4200, stable=True)
    table = turns.table
    turns.index(first == "server", INDEXES)
    for ours in (first != "server", first == "server"):
        turns.append(ours)
        turns.extend(ours)
        turns.check(f"an extension by {'the server' if ours else 'pylance'}")
        native = table.native
        for where in FILTERS:
            assert "_idx" in table.plan(filter=where), where
            assert "ScalarIndexQuery" in native.scanner(filter=where).explain_plan(), where
        for column in INDEXES:
            assert native.stats.index_stats(f"{column}_idx")["num_unindexed_rows"] == 0, column
        if ours and first == "pylance":
            assert native.stats.index_stats("number_idx")["num_indices"] == 2
            assert 18 in table.flags()


def test_the_server_sets_no_flag_that_shuts_out_older_writers(local):
    turns = Turns(local, 0, 100, stable=True)
    turns.index(False, ["number"])
    assert turns.table.flags() == {1, 18}
    turns.index(True, ["number", "zone"])
    assert turns.table.flags() == {1}


@pytest.mark.parametrize("first", SIDES)
def test_every_vector_kind_is_searched_and_extended_by_the_other(local, first):
    kinds = ["IVF_FLAT", "IVF_SQ", "IVF_PQ", "IVF_RQ", "IVF_HNSW_FLAT", "IVF_HNSW_SQ", "IVF_HNSW_PQ"]
    vectors = np.random.default_rng(1).random((500, 16), dtype=np.float32)
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), 16)
    rows = pa.table({"id": range(500), **{kind.lower(): column for kind in kinds}})
    table = SharedTable.create(local, rows[:400], enable_stable_row_ids=True)
    for kind in kinds:
        parameters = {"num_partitions": 2, **({"num_sub_vectors": 4} if "PQ" in kind else {})}
        (table.index if first == "server" else table.native_index)(kind.lower(), kind, **parameters)
    table.upload("insert", rows[400:])
    table.native.optimize.optimize_indices() if first == "server" else table.maintain("update_indexes")

    near = vectors[450].tolist()
    exact = set(np.linalg.norm(vectors - near, axis=1).argsort()[:20].tolist())
    for name in map(str.lower, kinds):
        assert table.native.stats.index_stats(f"{name}_idx")["num_unindexed_rows"] == 0
        wide = {"k": 20, "nprobes": 2, "refine_factor": 10, "ef": 400}
        query = {"vector": near, "vector_column": name, **wide}
        assert "IndexSearch" in table.plan(**query), name
        assert len(exact & set(table.ids(**query))) >= 17, name
        assert len(exact & set(table.native_ids(nearest={"column": name, "q": near, **wide}))) >= 17, name
