"""Calls whose replies the clients read in their own ways."""

import lance.namespace
import lancedb
import numpy as np
import pyarrow as pa
import pytest
import requests
from lance_namespace import CountTableRowsRequest, MergeInsertIntoTableRequest
from lancedb.index import FTS, Bitmap, BTree, HnswSq, IvfPq, IvfRq
from lancedb.query import MatchQuery, PhraseQuery

from catalogs import lance_table
from places import URL, call

TEXTS = ["The whales were running", "A Café for whales and seals", "Seals run", None]


def connect(place, **options):
    return lancedb.connect(f"db://{place.namespace}", api_key=place.key, host_override=URL, **options)


def rows(count: int = 300) -> pa.Table:
    vectors = np.random.default_rng(1).normal(size=(count, 8)).tolist()
    return pa.table(
        {
            "id": range(count),
            "text": [TEXTS[i % 4] for i in range(count)],
            "vector": pa.array(vectors, pa.list_(pa.float32(), 8)),
        }
    )


def ids(query) -> list[int]:
    return query.to_arrow()["id"].to_pylist()


@pytest.mark.parametrize(
    "config", [FTS(), FTS(stem=False, ascii_folding=False, custom_stop_words=["whales"]), FTS(base_tokenizer="ngram")]
)
def test_tokenize_follows_the_index(local, tmp_path, config):
    tokens = []
    for db in connect(local), lancedb.connect(tmp_path):
        table = db.create_table("t", rows(4))
        table.create_index("text", config=config)
        table.wait_for_index(["text_idx"])
        tokens.append([(token.text, token.position) for token in table.tokenize(TEXTS[1], column="text")])
    assert tokens[0] == tokens[1]
    assert tokens[0]


@pytest.mark.parametrize(
    ("column", "config"),
    [
        ("id", BTree()),
        ("vector", IvfPq(distance_type="cosine", target_partition_size=300, num_sub_vectors=2, num_bits=4)),
        ("vector", IvfRq(target_partition_size=300, num_bits=1)),
        ("vector", HnswSq(target_partition_size=300, m=8, ef_construction=40)),
    ],
)
def test_an_index_lists_its_details(local, tmp_path, column, config):
    details = []
    for db in connect(local), lancedb.connect(tmp_path):
        table = db.create_table("t", rows())
        table.create_index(column, config=config)
        table.wait_for_index([f"{column}_idx"])
        [index] = table.list_indices()
        # Hints are each builder's own.
        details.append({key: value for key, value in index.index_details.items() if key != "runtime_hints"})
    assert details[0] == details[1]


def test_prewarming(place):
    table = connect(place).create_table("t", rows())
    table.create_index("id", config=BTree())
    table.create_index("text", config=FTS())
    table.create_index("text", config=Bitmap(), name="kinds")
    table.create_index("vector", config=HnswSq(num_partitions=2))
    names = ["id_idx", "text_idx", "kinds", "vector_idx"]
    table.wait_for_index(names)
    for name in names:
        table.prewarm_index(name)
    assert ids(table.search(rows()["vector"][5].as_py()).limit(1)) == [5]
    assert ids(table.search("cafe", query_type="fts").where("id < 8")) == [1, 5]
    with pytest.raises(Exception, match=r"missing.*not found"):
        table.prewarm_index("missing")


def test_text_search_without_an_index_finds_what_an_index_would(local):
    table = connect(local).create_table("t", rows(4))
    queries = [MatchQuery("Whale", "text"), MatchQuery("seel", "text", fuzziness=1), PhraseQuery("seals run", "text")]

    def search():
        return [table.search(query).select(["id", "_score"]).to_list() for query in queries]

    scanned = search()
    assert [sorted(row["id"] for row in found) for found in scanned] == [[0, 1], [1, 2], [2]]
    with pytest.raises(Exception, match="name the column"):
        table.search("whale", query_type="fts").to_list()
    with pytest.raises(Exception, match="needs strings"):
        table.search(MatchQuery("whale", "id")).to_list()
    table.create_index("text", config=FTS(with_position=True))
    table.wait_for_index(["text_idx"])
    assert search() == scanned


def test_a_tag_is_checked_out_only_on_its_branch(local):
    table = connect(local).create_table("t", [{"id": 1}])
    branch = table.branches.create("dev")
    branch.add([{"id": 2}])
    branch.tags.create("tried", branch.version)
    branch.add([{"id": 3}])
    table.add([{"id": 4}])
    table.tags.create("shipped", table.version)

    branch.checkout("tried")
    assert ids(branch.search()) == [1, 2]
    with pytest.raises(Exception, match="belongs to branch 'dev'"):
        table.checkout("tried")
    with pytest.raises(Exception, match="belongs to branch 'main'"):
        branch.checkout("shipped")
    for agent in "LanceDB-Python-Client/0.41.0", "unknown":
        older = connect(local, client_config={"user_agent": agent}).open_table("t")
        with pytest.raises(Exception, match="is on branch 'dev'"):
            older.checkout("tried")


def test_the_gets_of_pylance_13(local):
    connect(local).create_table("t", rows(4)).tags.create("first", 1)
    table = f"v1/table/{local.namespace}%24t"
    assert call("GET", f"{table}/tags/list?delimiter=%24", key=local.key)["tags"]["first"]["version"] == 1
    # This is all that it sends, whatever predicate it was given.
    reply = requests.get(f"{URL}/{table}/count_rows?delimiter=%24", headers={"x-api-key": local.key}, timeout=60)
    assert reply.status_code == 406
    assert "without the caller's predicate" in reply.json()["error"]


def test_a_namespace_client_merges_on_several_columns(local):
    table = connect(local).create_table("t", [{"a": 1, "b": 1, "n": 0}, {"a": 1, "b": 2, "n": 0}])
    client = lance.namespace.RestNamespace(uri=URL, **{"header.x-api-key": local.key})
    name = [local.namespace, "t"]
    source = pa.table({"a": [1, 1], "b": [2, 3], "n": [7, 7]})
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, source.schema) as writer:
        writer.write_table(source)
    request = MergeInsertIntoTableRequest(
        id=name, on=["a", "b"], when_matched_update_all=True, when_not_matched_insert_all=True
    )
    done = client.merge_insert_into_table(request, stream.getvalue().to_pybytes())
    assert (done.num_updated_rows, done.num_inserted_rows) == (1, 1)
    assert {row["b"]: row["n"] for row in table.search().to_list()} == {1: 0, 2: 7, 3: 7}
    assert client.count_table_rows(CountTableRowsRequest(id=name, predicate="n = 7")).count == 2


def test_a_result_fetches_the_blobs_of_the_version_that_it_read(place):
    db = connect(place)
    schema = pa.schema([pa.field("id", pa.int64()), lancedb.blob("image")])
    table = db.create_table("t", schema=schema)
    table.add([{"id": 1, "image": b"first"}, {"id": 2, "image": b"second"}])
    assert table.search().to_pandas(blob_mode="bytes")["image"].tolist() == [b"first", b"second"]

    hits = table.search().where("id = 2").with_row_id(True).to_arrow()
    table.delete("id = 2")
    assert table.fetch_blobs("image", hits).to_pylist() == [b"second"]
    assert [file.read() for file in table.fetch_blob_files("image", hits)] == [b"second"]
    assert table.fetch_blob_ranges("image", [(0, 1, 2)]).to_pylist() == [b"ir"]

    db.drop_table("t")
    table = db.create_table("t", schema=schema)
    table.add([{"id": 1, "image": b"other"}, {"id": 2, "image": b"rows"}])
    with pytest.raises(Exception, match="query again"):
        table.fetch_blobs("image", hits)


def test_statistics_count_deleted_rows_and_index_files(local):
    table = connect(local).create_table("t", rows(40))
    table.delete("id < 2")
    before = table.stats()
    assert (before["num_rows"], before["num_deleted_rows"]) == (38, 2)
    table.create_index("id", config=BTree())
    table.wait_for_index(["id_idx"])
    assert table.stats()["total_bytes"] == before["total_bytes"] + table.list_indices()[0].size_bytes


def test_a_primary_key_is_set_once_and_lance_sees_it(local):
    required = pa.field("id", pa.int64(), nullable=False)
    columns = {"id": [1], "other": [2], "note": ["a"], "box": [{"id": 3}], "items": [[4]]}
    schema = pa.schema(
        [
            required,
            required.with_name("other"),
            ("note", pa.string()),
            ("box", pa.struct([required])),
            pa.field("items", pa.list_(required), nullable=False),
        ]
    )
    table = connect(local).create_table("t", pa.table(columns, schema))
    position = "lance-schema:unenforced-primary-key:position"

    def refusal(path: str, value: str | None = "1") -> str:
        edit = {"updates": [{"path": path, "metadata": {position: value}}]}
        route = f"{URL}/v1/table/{local.namespace}$t/update_field_metadata"
        reply = requests.post(route, json=edit, headers={"x-api-key": local.key}, timeout=120)
        assert reply.status_code == 400
        return reply.json()["error"]

    assert "'note' is nullable" in refusal("note")
    assert "'box' is nullable" in refusal("box.id")
    assert "it has members" in refusal("items")
    assert "in a list" in refusal("items.id")
    assert "not a number" in refusal("id", "first")

    table.set_unenforced_primary_key("id")
    assert "cannot change" in refusal("other")
    assert "cannot change" in refusal("id", None)
    table.update_field_metadata({"path": "id", "metadata": {"unit": "m"}, "replace": True})
    table.add(pa.table(columns | {"id": [5]}, schema))

    native = lance.dataset(**lance_table(local))
    assert [field.name() for field in native.lance_schema.fields() if field.is_unenforced_primary_key()] == ["id"]
    # Lance merges on the primary key when it is given no other.
    native.merge_insert().when_matched_update_all().execute(pa.table(columns | {"note": ["b"]}, schema))
    assert table.search().to_arrow().sort_by("id")["note"].to_pylist() == ["b", "a"]
