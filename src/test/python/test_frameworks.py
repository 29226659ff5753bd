"""The LanceDB stores of LangChain and LlamaIndex.

Neither takes a server's address, and given a db:// URI each would call LanceDB's cloud. So a store starts on an empty
database in memory, and is then handed the connection.
"""

import lancedb
import pytest
from langchain_community.vectorstores import LanceDB
from langchain_core.embeddings import Embeddings
from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.vector_stores import FilterOperator, MetadataFilter, MetadataFilters, VectorStoreQuery
from llama_index.vector_stores.lancedb import LanceDBVectorStore

from places import URL

ANIMALS = {
    "narwhal": ("white whale with a tusk", "whale", 4),
    "beluga": ("white whale", "whale", 5),
    "walrus": ("brown seal with a tusk", "seal", 3),
    "harp": ("white seal", "seal", 2),
}


def embed(text: str) -> list[float]:
    return [weight * (word in text) for word, weight in {"white": 1.0, "whale": 2.0, "seal": 2.5, "tusk": 4.0}.items()]


class Keywords(Embeddings):
    def embed_documents(self, texts):
        return [embed(text) for text in texts]

    def embed_query(self, text):
        return embed(text)


@pytest.fixture
def db(place):
    return lancedb.connect(f"db://{place.namespace}", api_key=place.key, host_override=URL)


def test_langchain(db):
    store = LanceDB(uri="memory://", embedding=Keywords(), table_name="animals", mode="append")
    store._connection = db
    for name, (text, kind, _) in ANIMALS.items():
        store.add_texts([text], [{"name": name, "kind": kind}], ids=[name])
    assert db.open_table("animals").count_rows() == 4

    def search(text, **options):
        return [document.metadata["name"] for document in store.similarity_search(text, **options)]

    assert search("whale tusk", k=2) == ["narwhal", "walrus"]
    assert search("whale tusk", filter={"metadata.kind": "seal"}) == ["walrus", "harp"]
    assert search("whale tusk", k=1, filter="metadata.name LIKE 'b%'", prefilter=True) == ["beluga"]
    assert store.similarity_search_with_score("white seal", k=1)[0][1] == 0
    store.delete(ids=["narwhal"])
    store.delete(filter="metadata.name = 'harp'")
    assert search("whale tusk") == ["walrus", "beluga"]


def test_llama_index(db):
    store = LanceDBVectorStore(uri="memory://", table_name="animals")
    store._connection = db
    for name, (text, kind, metres) in ANIMALS.items():
        source = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id=f"{kind}s")}
        metadata = {"kind": kind, "metres": metres}
        store.add([TextNode(id_=name, text=text, embedding=embed(text), metadata=metadata, relationships=source)])

    # A store takes an existing table as it is.
    store = LanceDBVectorStore(uri="memory://", table=db.open_table("animals"))

    def search(*filters):
        query = VectorStoreQuery(
            query_embedding=embed("whale tusk"),
            similarity_top_k=3,
            filters=MetadataFilters(filters=list(filters)) if filters else None,
        )
        return [node.node_id for node in store.query(query).nodes]

    assert search() == ["narwhal", "walrus", "beluga"]
    assert search(MetadataFilter(key="kind", value="seal")) == ["walrus", "harp"]
    assert search(MetadataFilter(key="metres", value=[2, 5], operator=FilterOperator.IN)) == ["beluga", "harp"]

    # The store puts ids in double quotes, which LanceDB rewrites as column names. That fails on an embedded table too.
    with pytest.raises(Exception, match="no column 'whales'"):
        store.delete("whales")
    store.table.delete("doc_id = 'whales'")
    assert search() == ["walrus", "harp"]
    store.table.delete("id IN ('walrus')")
    assert search() == ["harp"]
