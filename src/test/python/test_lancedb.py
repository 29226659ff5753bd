"""LanceDB over db:// and as a namespace. Most tests do the same to an embedded table, and compare."""

import asyncio
import zlib
from datetime import datetime
from functools import partial

import lancedb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from lancedb.embeddings import TextEmbeddingFunction, get_registry, register
from lancedb.index import FTS, BTree, IvfFlat
from lancedb.permutation import Permutation, permutation_builder
from lancedb.pydantic import LanceModel, Vector
from lancedb.query import BooleanQuery, MatchQuery, Occur, PhraseQuery
from lancedb.rerankers import LinearCombinationReranker, MRRReranker, Reranker, RRFReranker

from places import S3_ENDPOINT, URL

WORDS = ["whale", "seal", "otter", "puffin", "walrus", "krill", "squid"]
NEAR = [0.3, -0.2, 0.9, 0.1]
CONNECTIONS = ["remote", "namespace"]


def remote(place) -> dict:
    return {"uri": f"db://{place.namespace}", "api_key": place.key, "host_override": URL}


def namespace(place) -> dict:
    return {
        "namespace_client_impl": "rest",
        "namespace_client_properties": {"uri": URL, "header.x-api-key": place.key},
        "storage_options": {"aws_endpoint": S3_ENDPOINT, "aws_region": "us-east-1"},
    }


@pytest.fixture(params=CONNECTIONS)
def create(request, place):
    """Makes a table on the server."""
    if request.param == "remote":
        return partial(lancedb.connect(**remote(place)).create_table, "t")
    return partial(lancedb.connect_namespace(**namespace(place)).create_table, "t", namespace_path=[place.namespace])


@pytest.fixture
def agree(create, tmp_path):
    """Runs a scenario on the server and embedded, and returns what both gave."""

    def run(scenario):
        ours = scenario(create)
        assert ours == scenario(partial(lancedb.connect(tmp_path).create_table, "t"))
        return ours

    return run


@pytest.fixture(params=CONNECTIONS)
def agree_async(request, place, tmp_path):
    async def run(scenario):
        if request.param == "remote":
            create = partial((await lancedb.connect_async(**remote(place))).create_table, "t")
        else:
            db = lancedb.connect_namespace_async(**namespace(place))
            create = partial(db.create_table, "t", namespace_path=[place.namespace])
        ours = await scenario(create)
        assert ours == await scenario(partial((await lancedb.connect_async(tmp_path)).create_table, "t"))
        return ours

    return lambda scenario: asyncio.run(run(scenario))


def animals(count: int = 40) -> pa.Table:
    """Each text has a length of its own, so that no two scores tie."""
    random = np.random.default_rng(1)
    vector = pa.list_(pa.float32(), 4)
    return pa.table(
        {
            "id": range(count),
            "text": [f"{WORDS[i % 7]} {WORDS[i % 3]}" + " ice" * i for i in range(count)],
            "vector": pa.array(random.normal(size=(count, 4)).tolist(), vector),
            "patches": pa.array(random.normal(size=(count, 3, 4)).tolist(), pa.list_(vector)),
        }
    )


class Ranking:
    """The ids of a result in order, and their scores up to rounding."""

    def __init__(self, rows: pa.Table, score: str):
        assert rows.num_rows > 0
        self.ids, self.scores = rows["id"].to_pylist(), rows[score].to_pylist()

    def __eq__(self, other):
        return self.ids == other.ids and self.scores == pytest.approx(other.scores, abs=1e-4)

    def __repr__(self):
        return repr(list(zip(self.ids, self.scores, strict=True)))


def by_id(rows: pa.Table) -> list[dict]:
    return rows.sort_by("id").to_pylist()


class Spot(LanceModel):
    sea: str
    depth: float | None


class Sighting(LanceModel):
    id: int
    seen: datetime
    tags: list[str]
    spot: Spot
    vector: Vector(2)


def sighting(number: int) -> Sighting:
    spot = Spot(sea="Barents ø", depth=None if number % 2 else 1.5)
    return Sighting(id=number, seen=datetime(2026, 1, number), tags=["a"] * number, spot=spot, vector=[number, 0])


def each_kind_of_rows() -> list:
    rows = [[sighting(number).model_dump()] for number in range(1, 6)]
    arrow = [pa.Table.from_pylist(one, Sighting.to_arrow_schema()) for one in rows]
    return [rows[0], pd.DataFrame(rows[1]), pl.from_arrow(arrow[2]), arrow[3], arrow[4].to_reader(), [sighting(6)]]


SIGHTINGS = [sighting(number) for number in range(1, 7)]


@register("word-counts")
class WordCounts(TextEmbeddingFunction):
    """Counts a text's words in a few buckets."""

    buckets: int = 16

    def ndims(self):
        return self.buckets

    def generate_embeddings(self, texts):
        return [
            np.bincount([zlib.crc32(word.encode()) % self.buckets for word in text.split()], minlength=self.buckets)
            for text in texts
        ]


def note_schema():
    counts = get_registry().get("word-counts").create(buckets=32)

    class Note(LanceModel):
        text: str = counts.SourceField()
        vector: Vector(32) = counts.VectorField()

    return Note


class HighestIdFirst(Reranker):
    def rerank_vector(self, query, vector_results):
        rows = vector_results.sort_by([("id", "descending")])
        return rows.append_column("_relevance_score", rows["id"].cast(pa.float32()))

    def rerank_hybrid(self, query, vector_results, fts_results):
        return self.rerank_vector(query, self.merge_results(vector_results, fts_results))


def test_rows_of_each_library(create):
    table = create(schema=Sighting)
    for rows in each_kind_of_rows():
        table.add(rows)
    assert table.schema == Sighting.to_arrow_schema()
    nearest = table.search([0, 0]).limit(10)
    assert nearest.to_pydantic(Sighting) == SIGHTINGS
    assert nearest.to_pandas()["seen"].tolist() == [row.seen for row in SIGHTINGS]
    assert nearest.to_polars()["tags"].to_list() == [row.tags for row in SIGHTINGS]
    assert by_id(table.search().to_arrow()) == [row.model_dump() for row in SIGHTINGS]


def test_each_kind_of_search(agree):
    def scenario(create):
        table = create(animals())
        table.create_index("text", config=FTS(with_position=True))
        table.create_index("id", config=BTree())
        table.wait_for_index(["text_idx", "id_idx"])
        near = partial(table.search, NEAR, vector_column_name="vector")
        both = BooleanQuery([(Occur.MUST, MatchQuery("whale", "text")), (Occur.MUST_NOT, MatchQuery("seal", "text"))])
        vectors = [
            near(),
            near().distance_type("cosine").where("id % 2 = 0").offset(2).limit(5),
            near().distance_type("dot").where("id < 20", prefilter=False),
            near().distance_range(1.0, 3.0),
            table.search([NEAR, NEAR[::-1]], vector_column_name="patches").distance_type("cosine"),
        ]
        texts = [
            table.search("whales", query_type="fts"),
            table.search("otter krill", query_type="fts").where("id > 10"),
            table.search(PhraseQuery("seal otter", "text")),
            table.search(MatchQuery("sqid", "text", fuzziness=1)),
            table.search(both),
        ]
        found = [Ranking(query.to_arrow(), "_distance") for query in vectors]
        found += [Ranking(query.to_arrow(), "_score") for query in texts]
        table.create_index("vector", config=IvfFlat(num_partitions=2))
        table.wait_for_index(["vector_idx"])
        assert Ranking(near().nprobes(2).to_arrow(), "_distance") == found[0]
        filtered = table.search().where("id BETWEEN 3 AND 9 AND text LIKE '%otter%'").select({"id": "id * 2"})
        return found, by_id(filtered.to_arrow())

    assert agree(scenario)[1] == [{"id": 10}, {"id": 16}, {"id": 18}]


def test_hybrid_search_and_rerankers(agree):
    def scenario(create):
        table = create(animals())
        table.create_index("text", config=FTS())
        table.wait_for_index(["text_idx"])
        found = []
        for reranker in [RRFReranker(), MRRReranker(), LinearCombinationReranker(), HighestIdFirst()]:
            query = table.search(query_type="hybrid", vector_column_name="vector").vector(NEAR).text("krill")
            rows = query.where("id > 2").rerank(reranker).limit(8).to_arrow()
            found.append(Ranking(rows, "_relevance_score"))
        query = table.search(NEAR, vector_column_name="vector").rerank(HighestIdFirst(), query_string="krill")
        return [*found, Ranking(query.to_arrow(), "_relevance_score")]

    ids = agree(scenario)[-1].ids
    assert ids == sorted(ids, reverse=True)


def test_an_embedding_function_travels_with_its_table(create, place):
    create(schema=note_schema()).add([{"text": "blue whale"}, {"text": "grey seal"}])
    table = lancedb.connect(**remote(place)).open_table("t")
    assert table.embedding_functions["vector"].function.buckets == 32
    table.merge_insert("text").when_not_matched_insert_all().execute([{"text": "sea otter"}])
    for text in ["grey seal", "sea otter"]:
        [best] = table.search(" ".join(reversed(text.split()))).limit(1).to_list()
        assert (best["text"], best["_distance"]) == (text, 0)


def test_upserts_updates_and_deletes(agree):
    def scenario(create):
        table = create([{"id": i, "part": i % 2, "n": 0} for i in range(6)])
        merges = [
            table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all(),
            table.merge_insert(["id", "part"]).when_matched_update_all(where="target.id > 4"),
            table.merge_insert("id").when_not_matched_insert_all().when_not_matched_by_source_delete("id < 2"),
        ]
        counts = []
        for n, merge in enumerate(merges, 1):
            done = merge.execute([{"id": i, "part": 1, "n": n} for i in range(4, 6 + n)])
            counts.append((done.num_inserted_rows, done.num_updated_rows, done.num_deleted_rows))
        assert table.update(where="id = 2", values_sql={"n": "n + 9"}).rows_updated == 1
        table.delete("id = 3")
        return counts, by_id(table.search().to_arrow())

    counts, rows = agree(scenario)
    assert counts == [(1, 2, 0), (0, 2, 0), (2, 0, 2)]
    assert {row["id"]: row["n"] for row in rows} == {2: 9, 4: 1, 5: 2, 6: 2, 7: 3, 8: 3}


def test_versions_tags_and_restoring(agree):
    def scenario(create):
        table = create([{"id": 1}, {"id": 2}])
        table.tags.create("first", table.version)
        table.add([{"id": 3}])
        table.delete("id = 1")
        table.checkout("first")
        tagged = by_id(table.search().to_arrow())
        table.checkout(2)
        table.restore()
        # The sizes of files are each writer's own.
        history = [(v["version"], v["metadata"] | {"total_files_size": None}) for v in table.list_versions()]
        return tagged, by_id(table.search().to_arrow()), history

    tagged, restored, history = agree(scenario)
    assert (len(tagged), len(restored)) == (2, 3)
    assert [totals["total_rows"] for _, totals in history] == ["2", "3", "2", "3"]


def test_permutations(create):
    table = create(animals())
    table.delete("id = 7")
    builder = permutation_builder(table).filter("id < 21").split_random(ratios=[0.75, 0.25], seed=1)
    splits = builder.shuffle(seed=2).execute()
    train, test = (Permutation.from_tables(table, splits, split).with_format("arrow") for split in (0, 1))
    seen = [[i for batch in split.iter(4) for i in batch["id"].to_pylist()] for split in (train, test)]
    assert [len(ids) for ids in seen] == [15, 5]
    assert sorted(seen[0] + seen[1]) == [i for i in range(21) if i != 7]
    assert seen[0] != sorted(seen[0])
    assert train.take_offsets([9, 2])["id"].to_pylist() == [seen[0][9], seen[0][2]]


def test_async_rows_upserts_and_versions(agree_async):
    async def scenario(create):
        table = await create(schema=Sighting)
        for rows in each_kind_of_rows():
            await table.add(rows)
        assert by_id(await table.query().to_arrow()) == [row.model_dump() for row in SIGHTINGS]
        await table.tags.create("six", await table.version())
        merge = table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all()
        done = await merge.execute([sighting(6), sighting(7)])
        await table.delete("id < 3")
        latest = sorted((await table.query().to_pandas())["id"])
        await table.checkout("six")
        return done.num_updated_rows, latest, sorted((await table.query().to_polars())["id"])

    assert agree_async(scenario) == (1, [3, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6])


def test_async_searches(agree_async):
    async def scenario(create):
        table = await create(animals())
        await table.create_index("text", config=FTS())
        await table.wait_for_index(["text_idx"])

        def near():
            return table.query().nearest_to(NEAR).column("vector")

        patches = table.query().nearest_to([NEAR, NEAR[::-1]]).column("patches").distance_type("cosine")
        hybrid = near().nearest_to_text("krill").rerank(HighestIdFirst()).limit(6)
        return (
            Ranking(await near().where("id > 5").to_arrow(), "_distance"),
            Ranking(await patches.to_arrow(), "_distance"),
            Ranking(await table.query().nearest_to_text("squid").to_arrow(), "_score"),
            Ranking(await hybrid.to_arrow(), "_relevance_score"),
            by_id(await table.query().where("id IN (1, 2)").select(["id"]).to_arrow()),
        )

    assert agree_async(scenario)[2].ids == [6, 13, 20, 27, 34]


def test_async_embedding_function(agree_async):
    async def scenario(create):
        table = await create(schema=note_schema())
        await table.add([{"text": "blue whale"}, {"text": "grey seal"}])
        return [row["text"] for row in await (await table.search("seal grey")).to_list()]

    assert agree_async(scenario) == ["grey seal", "blue whale"]
